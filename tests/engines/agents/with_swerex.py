"""Runs each argument as Python in a shell of SWE-ReX's, and prints the replies and the file `answer`."""

import asyncio
import logging
import sys

from swerex.deployment.docker import DockerDeployment
from swerex.runtime.abstract import BashAction, CreateBashSessionRequest, ReadFileRequest, WriteFileRequest


async def main() -> None:
    deployment = DockerDeployment()
    await deployment.start()
    try:
        runtime = deployment.runtime
        await runtime.create_session(CreateBashSessionRequest())
        for code in sys.argv[1:]:
            await runtime.write_file(WriteFileRequest(path="job.py", content=code))
            result = await runtime.run_in_session(BashAction(command="python job.py"))
            print(result.exit_code, result.output.strip())
        print((await runtime.read_file(ReadFileRequest(path="answer"))).content)
    finally:
        await deployment.stop()


logging.disable(logging.INFO)
asyncio.run(main())
