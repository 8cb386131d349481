"""Runs each argument as Python through smolagents, and prints the replies and the file `answer`."""

import sys

from smolagents import AgentLogger, DockerExecutor, FinalAnswerTool, LogLevel

executor = DockerExecutor(additional_imports=[], logger=AgentLogger(LogLevel.ERROR))
try:
    executor.send_tools({"final_answer": FinalAnswerTool()})
    for code in sys.argv[1:]:
        print(0, executor(code).logs.strip())
    print(executor("final_answer(open('answer').read())").output)
finally:
    executor.cleanup()
