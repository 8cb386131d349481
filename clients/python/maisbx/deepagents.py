"""A backend for deepagents: `create_deep_agent(model, backend=MaisbxSandbox(session))`."""

from deepagents.backends.protocol import ExecuteResponse, FileDownloadResponse, FileUploadResponse
from deepagents.backends.sandbox import BaseSandbox

from maisbx import Result, Session

ERROR_CODES: dict[type[OSError], str] = {
    FileNotFoundError: "file_not_found",
    PermissionError: "permission_denied",
    IsADirectoryError: "is_directory",
    NotADirectoryError: "invalid_path",
}


def _response(result: Result) -> ExecuteResponse:
    return ExecuteResponse(result.stdout + result.stderr_with_message, result.returncode, result.truncated)


def _is_valid(path: str) -> bool:
    return path.startswith("/") and "\0" not in path


class MaisbxSandbox(BaseSandbox):  # type: ignore[misc, unused-ignore]
    """Closing the session is left to whoever made it."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @property
    def id(self) -> str:
        return self.session.id

    def execute(self, command: str, *, timeout: int | None = None) -> ExecuteResponse:
        return _response(self.session.exec(command, timeout=timeout or None))

    async def aexecute(self, command: str, *, timeout: int | None = None) -> ExecuteResponse:
        return _response(await self.session.as_async().exec(command, timeout=timeout or None))

    def upload_files(self, files: list[tuple[str, bytes]]) -> list[FileUploadResponse]:
        return [self._upload(path, content) for path, content in files]

    def download_files(self, paths: list[str]) -> list[FileDownloadResponse]:
        return [self._download(path) for path in paths]

    def _upload(self, path: str, content: bytes) -> FileUploadResponse:
        if not _is_valid(path):
            return FileUploadResponse(path, error="invalid_path")
        try:
            self.session.write(path, content)
        except OSError as error:
            return FileUploadResponse(path, error=ERROR_CODES.get(type(error), str(error)))
        return FileUploadResponse(path)

    def _download(self, path: str) -> FileDownloadResponse:
        if not _is_valid(path):
            return FileDownloadResponse(path, error="invalid_path")
        try:
            return FileDownloadResponse(path, self.session.read(path))
        except OSError as error:
            return FileDownloadResponse(path, error=ERROR_CODES.get(type(error), str(error)))
