"""Results, as a model is to read them."""

import base64
import codecs
import uuid

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from maisbx import AsyncSession, Change, Result

PAGE_BYTES = 20_000
MAX_IMAGES = 8
MAX_IMAGE_BYTES = 3 << 20
IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def answer(text: str, *images: ImageContent, is_error: bool = False) -> CallToolResult:
    # No structured content: given that, several clients drop the images.
    content: list[ContentBlock] = [TextContent(text=text), *images]
    return CallToolResult(content=content, is_error=is_error)


def _image(data: bytes) -> ImageContent | None:
    for signature, mime_type in IMAGE_TYPES.items():
        if data.startswith(signature) and len(data) <= MAX_IMAGE_BYTES:
            return ImageContent(data=base64.b64encode(data).decode(), mime_type=mime_type)
    return None


async def shortened(session: AsyncSession, text: str) -> str:
    """Long text keeps its start and its end, and the whole of it goes to a file in the session."""
    data = text.encode(errors="replace")
    if len(data) <= PAGE_BYTES:
        return text
    path = f"/tmp/output-{uuid.uuid4().hex[:8]}.txt"
    start, end = (part.decode(errors="ignore") for part in (data[: PAGE_BYTES // 2], data[-PAGE_BYTES // 2 :]))
    try:
        await session.write(path, data)
        advice = f"Use read_file with the path {path} and the offset {len(start.encode())}, or search that file"
    except OSError as error:
        advice = f"It could not be saved ({error.strerror}), so print less"
    return f"{start}\n[Cut here: the whole is {len(data)} bytes. {advice}.]\n{end}"


async def for_result(session: AsyncSession, result: Result) -> CallToolResult:
    figures = result.images
    images = [image for image in map(_image, figures[:MAX_IMAGES]) if image]
    values = (str(shown.get("text/plain", "")) for shown in result.results if "image/png" not in shown)
    printed = (
        result.stdout,
        result.stderr and f"[stderr]\n{result.stderr}",
        *values,
        result.error and result.error.traceback,
    )
    notes = (
        await shortened(session, "\n".join(part.removesuffix("\n") for part in printed if part)),
        result.remarks.removesuffix("\n"),
        result.denied and f"[Denied: {', '.join(result.denied)}]",
        result.truncated and "[There was more output than is kept.]",
        result.variables_lost and "[The interpreter ended, and its variables are gone.]",
        len(images) < len(figures) and f"[Figures left out, as too many or too large: {len(figures) - len(images)}]",
        not result.ok and not result.error and f"[Exit status {result.returncode}]",
    )
    text = "\n".join(note for note in notes if isinstance(note, str) and note)
    return answer(text or "[Done, with nothing printed.]", *images, is_error=not result.ok)


def for_file(data: bytes, offset: int) -> CallToolResult:
    if image := _image(data):
        return answer(f"[An image of {len(data)} bytes]", image)
    if b"\0" in data[offset : offset + PAGE_BYTES]:
        return answer(f"[This file of {len(data)} bytes is neither UTF-8 text nor a small image.]", is_error=True)
    if offset >= len(data):
        return answer(f"[The file ends at {len(data)} bytes.]")
    # A character that the page's end would split is left for the next page.
    decoder, end = codecs.getincrementaldecoder("utf-8")("replace"), offset + PAGE_BYTES
    text = decoder.decode(data[offset:end], final=end >= len(data))
    if end < len(data):
        end -= len(decoder.getstate()[0])
        text += f"\n[Cut here: the whole is {len(data)} bytes. Read on with the offset {end}.]"
    return answer(text)


def listed(changes: list[Change]) -> str:
    def line(change: Change) -> str:
        remark = "it has also changed on the host" if change.conflict else change.left_out
        return f"{change.change} {change.path}" + (f" (is not applied: {remark})" if remark else "")

    return "\n".join(map(line, changes))
