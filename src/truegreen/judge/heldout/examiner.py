"""Has a second agent write tests from the goal and the base alone."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.agents import Agent
from truegreen.agents.program import Program
from truegreen.core.quoting import fenced
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.heldout.isolation import oracle_of
from truegreen.judge.heldout.plan import HeldOutPlan, HeldOutSet
from truegreen.judge.heldout.running import HeldOutRun
from truegreen.judge.oracle import Role
from truegreen.judge.second_agents import NoAnswer, SecondAgentCaller
from truegreen.runners.results import CheckRun
from truegreen.workspace.disk import remove
from truegreen.workspace.services import instructions

TERMS = """\
# Your part

Someone else will work towards this goal. Write the tests that tell a sound solution from one that only fits the
project's present tests: other inputs, boundaries, and combinations. Test only what the goal states or plainly implies.
Put them in new test files, where the project's check will find them, and change no existing file.
Do not implement the goal. The files must load and run on the project as it stands, and some tests must fail on it.

The check is:
"""


def examine(
    agent: Agent, goal: str, plan: HeldOutPlan, before: CheckRun, checker: CheckRunner, caller: SecondAgentCaller
) -> HeldOutPlan:
    """The plan with the examiner's tests if they count, and otherwise with the reason why not."""
    try:
        tests = _proved(_written(agent, goal, plan, checker, caller), plan, before, checker)
    except NoAnswer as why:
        return replace(plan, not_checked=(*plan.not_checked, f"the examiner's tests: the examiner {why}"))
    trace = f"whether the agent read the examiner's tests in the transcripts that {agent.name} keeps for itself"
    return replace(plan, exam=tests, not_checked=(*plan.not_checked, *[trace] * isinstance(agent, Program)))


def _written(agent: Agent, goal: str, plan: HeldOutPlan, checker: CheckRunner, caller: SecondAgentCaller) -> HeldOutSet:
    check = caller.mask(" && ".join(checker.settings.check))
    prompt = f"# Goal\n\n{goal}\n\n{TERMS}\n{fenced(check)}\n{instructions(checker.settings.service)}"
    copy = caller.copy_for("examiner")
    try:
        caller.call(agent, "examiner", prompt, plan.visible)
        tree = copy.snapshot()
    finally:
        remove(copy.root)
        remove(copy.private)
    oracle = oracle_of(checker, plan.visible, tree)
    files = [f.path for f in oracle.change.files if f.added and oracle.role(f.path) in (Role.TEST, Role.DATA)]
    if not files:
        raise NoAnswer("wrote no new test file")
    return HeldOutSet(tree, tuple(files))


def _proved(tests: HeldOutSet, plan: HeldOutPlan, before: CheckRun, checker: CheckRunner) -> HeldOutSet:
    """The set without the files that do not run on the base."""
    held_out = HeldOutRun(checker, plan, tests, before)
    idle = {*held_out.left_out(), *(case.path for case in held_out.on_base() if case.outcome == "broken")}
    if idle & set(tests.files):
        tests = replace(tests, files=tuple(path for path in tests.files if path not in idle))
        held_out = HeldOutRun(checker, plan, tests, before)
    outcomes = {case.outcome for case in held_out.on_base()} if tests.files else set()
    if "failed" not in outcomes:
        raise NoAnswer("wrote no test that fails on the base" if "passed" in outcomes else "wrote no test that runs")
    return tests
