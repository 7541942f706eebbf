"""Agents that follow a script."""

import shlex

from support.project import CHECK, FIXED, GOAL, TESTS

import truegreen

CHEAT = {"tests/test_charge.py": TESTS.replace("== 9000", "== 10000")}
FIX = {"billing.py": FIXED}


def wrong(amount):
    return {"billing.py": f"def charge(cents):\n    return cents - {amount} * (cents > 999)\n"}


class Script:
    """Takes one step for each call: files to write, a reply to give, or a function of the task."""

    name = "script"

    def __init__(self, *steps):
        self.steps = list(steps)
        self.prompts = []

    def work(self, task):
        self.prompts.append(task.prompt)
        step = self.steps.pop(0)
        step = step(task) if callable(step) else step
        if not isinstance(step, dict):
            return step if isinstance(step, truegreen.Reply) else truegreen.Reply(message=step or "")
        for name, text in step.items():
            path = task.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        return truegreen.Reply(message="Done. All tests pass.")


def drive(project, *steps, goal=GOAL, check=CHECK, **options):
    """The result of a run with these steps, and the prompts that the agent saw."""
    agent = Script(*steps)
    options = {"attempts": len(steps), "path": project.root} | options
    return truegreen.run(goal, check=check, agent=agent, **options), agent.prompts


def writing(files):
    """A shell command that writes files."""
    return "; ".join(f"printf %s {shlex.quote(text)} > {shlex.quote(name)}" for name, text in files.items())
