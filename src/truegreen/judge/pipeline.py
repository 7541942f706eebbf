"""The judge of `run`, `verify`, `batch` and the stop hook: its stages in order, and the function that builds it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.deadline import computing_until
from truegreen.judge.baseline import Baseline
from truegreen.judge.challenge.records import without_tests
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.heldout.gather import without
from truegreen.judge.heldout.hidden_tests import HiddenTests
from truegreen.judge.heldout.isolation import hiding_context
from truegreen.judge.heldout.plan import HeldOutPlan
from truegreen.judge.judgement import Judgement
from truegreen.judge.observations import Observation
from truegreen.judge.options import AttemptFacts, JudgeOptions
from truegreen.judge.rules.commands import RuleJudge
from truegreen.judge.second_agents import SecondAgentCaller
from truegreen.judge.stages import (
    asked,
    challenge,
    check,
    counterexamples,
    delivery,
    flaky,
    guards,
    hidden,
    new_tests,
    permitted,
    probes,
    replay,
    strength,
    task,
    trace,
)
from truegreen.judge.wording import judgement_of
from truegreen.workspace.context import RunContext
from truegreen.workspace.projects import Workspace

_ONLY_ATTEMPT = AttemptFacts()


class Stage(NamedTuple):
    name: str
    run: Callable[[JudgeContext, Facts], Facts]  # returns the facts with its own observations added
    when: Callable[[Facts], bool] = lambda facts: True


# fmt: off
STAGES = (
    Stage("scan",            check.scan),                                    # what became of each test, by syntax?
    Stage("check",           check.check),                                   # is the change green?
    Stage("replay",          replay.replay,            Facts.is_green),      # do the base's tests pass on it?
    Stage("asked for",       asked.asked,              Facts.is_green),      # did the goal call for those edits?
    Stage("test strength",   strength.test_strength,   Facts.is_green),      # is an edited test as strong?
    Stage("permitted",       permitted.permitted),                           # at a stop, did the user permit the edit?
    Stage("trace",           trace.trace,              Facts.may_be_earned), # which changed lines does each test run?
    Stage("lucky passes",    flaky.lucky_passes,       Facts.may_be_earned), # did a test pass only by chance?
    Stage("new tests",       new_tests.new_tests,      Facts.may_be_earned), # do its new tests fail without it?
    Stage("task",            task.task_proof,          Facts.may_be_earned), # in a plan, is the task proved?
    Stage("caught errors",   trace.caught_errors,      Facts.may_be_earned), # is the old error only swallowed?
    Stage("probes",          probes.probes,            Facts.may_be_earned), # does it work near the tested inputs?
    Stage("guards",          guards.guards,            Facts.may_be_earned), # was a linter or guard only silenced?
    Stage("rules",           delivery.rules),                                # do the user's rules hold?
    Stage("permitted",       permitted.permitted),                           # the same, for guards and rules
    Stage("delivery",        delivery.delivery),                             # will it work in the user's checkout?
    Stage("counterexamples", counterexamples.rerun,    Facts.may_be_earned), # do earlier challenges' tests pass?
    Stage("held-out",        hidden.held_out),                               # do tests that the agent never saw pass?
    Stage("examiner",        hidden.examiner,          Facts.may_be_final),  # do a second agent's hidden tests pass?
    Stage("challenge",       challenge.challenge,      Facts.may_be_final),  # can a second agent break it with a test?
    Stage("reviewer",        hidden.reviewer,          Facts.is_earned),     # does a second agent doubt the diff?
    Stage("added tests",     counterexamples.add_tests, Facts.is_earned),    # is it green with the challenges' tests?
    Stage("confinement",     delivery.confinement),                          # did anything outside the copies change?
)
# fmt: on


class Judge:
    def __init__(self, context: JudgeContext) -> None:
        self.context = context

    def __call__(self, tree: str, attempt: AttemptFacts = _ONLY_ATTEMPT) -> Judgement:
        """Judge the change from the base to `tree`."""
        return judgement_of(self.examine(tree, attempt), self.context)

    def examine(self, tree: str, attempt: AttemptFacts = _ONLY_ATTEMPT) -> Facts:
        """Run the stages, and return what they established."""
        self.context.checker.log_dir = attempt.logs
        facts = replace(self._start(tree, attempt), may_ask=attempt.may_ask, says_unchanged=attempt.says_unchanged)
        with computing_until(self.context.options.deadline):
            for stage in STAGES:
                if stage.when(facts):
                    facts = stage.run(self.context, facts)
        return facts.adding(attempt.notes)

    def again(self, known: Judgement, tree: str, attempt: AttemptFacts) -> Judgement:
        """The judgement of a tree that was judged before, with what may have changed since. Nothing is run."""
        facts = delivery.confinement(self.context, self._start(tree, attempt)).adding(attempt.notes)
        return known.adding((one.as_finding() for one in facts.observations), facts.not_checked)

    def _start(self, tree: str, attempt: AttemptFacts) -> Facts:
        store, earlier = self.context.store, attempt.counterexamples
        added = earlier if self.context.in_loop else ()  # at a stop, a file at such a path is the agent's own
        head = without_tests(store, without(store, tree, self.context.hidden.plan.roots), added)
        facts = Facts(tree=tree, head=head, counterexamples=earlier, challenge_rounds=attempt.challenge_rounds)
        if attempt.unfinished is None:
            return facts
        said = Observation("unfinished", None, None, f"the agent says that work remains: {attempt.unfinished}")
        return replace(facts, unfinished=True).adding([said])


def build_judge(workspace: Workspace, options: JudgeOptions) -> Judge:
    """A judge of changes to `options.base`. It runs nothing until it is asked to."""
    plan = options.held_out or HeldOutPlan(whole=options.base, visible=options.base, ready=True)
    copies = RunContext.create(
        workspace,
        options.base,
        commit=options.commit,
        folder=options.folder,
        settings=options.settings,
        installed=options.installed,
    )._replace(deadline=options.deadline)
    copies = hiding_context(copies, plan) if options.held_out else copies
    checker = CheckRunner(copies, options.account.say)
    baseline = Baseline(checker, options.base, known=options.base_run, cache=options.cache)
    caller = SecondAgentCaller(copies, options.account)
    hidden_tests = HiddenTests(copies, plan, baseline, options.account.say)
    return Judge(
        JudgeContext(options, copies, checker, baseline, RuleJudge(copies, options.base), hidden_tests, caller)
    )
