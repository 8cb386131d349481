"""Runs each argument as Python through AutoGen, and prints the replies and the file `answer`."""

import asyncio
import sys

from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock
from autogen_ext.code_executors.docker import DockerCommandLineCodeExecutor


async def main() -> None:
    async with DockerCommandLineCodeExecutor() as executor:
        for code in sys.argv[1:]:
            result = await executor.execute_code_blocks([CodeBlock(code, "python")], CancellationToken())
            print(result.exit_code, result.output.strip())
        print((executor.work_dir / "answer").read_text())


asyncio.run(main())
