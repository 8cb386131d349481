from maisbx.smolagents import MaisbxExecutor
from smolagents import ChatMessage, CodeAgent, LogLevel, Model, tool
from waiting import HOSTILE


class ScriptedModel(Model):
    def __init__(self, *steps):
        super().__init__()
        self.steps = iter(steps)

    def generate(self, messages, **keywords):
        return ChatMessage(role="assistant", content=f"<code>\n{next(self.steps)}\n</code>")


@tool
def double(number: int) -> int:
    """Doubles a number.

    Args:
        number: Which.
    """
    return 2 * number


def agent_in(box, *steps):
    return CodeAgent([double], ScriptedModel(*steps), executor=MaisbxExecutor(box), verbosity_level=LogLevel.OFF)


def test_an_agent_keeps_variables_over_three_steps_and_gives_a_final_answer(box):
    agent = agent_in(
        box,
        "import getpass\nx = start + 1\nprint(getpass.getuser())",
        "y = double(x)\ny",
        "z = y * 7",
        "final_answer({'answer': z, 'steps': (x, y)})",
    )
    assert agent.run("Work.", additional_args={"start": 2}) == {"answer": 42, "steps": (3, 6)}
    first, second = (step.observations for step in agent.memory.steps[1:3])
    assert "logs:\nsandbox\n" in first and "maisbx:" not in first
    assert second.endswith("\n6")


def test_an_agent_is_told_of_an_exception_and_a_refusal_and_goes_on(box):
    agent = agent_in(box, "x = 1\nx / 0", HOSTILE, "final_answer(x)")
    assert agent.run("Work.") == 1
    failed, refused = (str(step.error) for step in agent.memory.steps[1:3])
    assert "ZeroDivisionError" in failed
    assert "refused by the scan" in refused
