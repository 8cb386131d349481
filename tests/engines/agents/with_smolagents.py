"""Runs each argument as Python through smolagents, and prints the replies and the file `answer`."""

import sys

from smolagents import AgentLogger, DockerExecutor, FinalAnswerTool, LogLevel


def connect(tries: int) -> DockerExecutor:
    """The library gives its server ten seconds to start, which is too few on a loaded machine, under runc too."""
    try:
        return DockerExecutor(additional_imports=[], logger=AgentLogger(LogLevel.ERROR))
    except RuntimeError as error:
        if tries == 1 or "Connection" not in str(error):
            raise
        return connect(tries - 1)


executor = connect(tries=4)
try:
    executor.send_tools({"final_answer": FinalAnswerTool()})
    for code in sys.argv[1:]:
        print(0, executor(code).logs.strip())
    print(executor("final_answer(open('answer').read())").output)
finally:
    executor.cleanup()
