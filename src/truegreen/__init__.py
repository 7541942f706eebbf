"""Drives a coding agent until a check is green, and shows that the green was earned."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from truegreen.agents import Agent, Failure, Reply, Task, ToolCall
    from truegreen.api.plan import run_plan
    from truegreen.api.plan_result import PlanResult
    from truegreen.api.reply import accept, reply
    from truegreen.api.result import RunResult
    from truegreen.api.run import apply, resume, run, undo
    from truegreen.api.scan import scan
    from truegreen.api.verify import verify
    from truegreen.core.errors import AgentError, ApplyError, CheckError, GitError, TruegreenError, UsageError
    from truegreen.core.events import Event
    from truegreen.core.verdict import Finding, Verdict
    from truegreen.judge.challenge.records import Counterexample
    from truegreen.judge.judgement import Judgement

__version__ = "0.2.0"
__all__ = [
    "Agent", "AgentError", "ApplyError", "CheckError", "Counterexample", "Event", "Failure", "Finding", "GitError",
    "Judgement", "PlanResult", "Reply", "RunResult", "Task", "ToolCall", "TruegreenError", "UsageError", "Verdict",
    "accept", "apply", "reply", "resume", "run", "run_plan", "scan", "undo", "verify",
]  # fmt: skip

# Each name is imported at its first use, since a hook starts this package on every write.
_HOMES = {
    "agents": ("Agent", "Failure", "Reply", "Task", "ToolCall"),
    "api.plan": ("run_plan",),
    "api.plan_result": ("PlanResult",),
    "api.reply": ("accept", "reply"),
    "api.result": ("RunResult",),
    "api.run": ("apply", "resume", "run", "undo"),
    "api.scan": ("scan",),
    "api.verify": ("verify",),
    "core.errors": ("AgentError", "ApplyError", "CheckError", "GitError", "TruegreenError", "UsageError"),
    "core.events": ("Event",),
    "judge.challenge.records": ("Counterexample",),
    "judge.judgement": ("Judgement",),
    "core.verdict": ("Finding", "Verdict"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"truegreen.{module}"), name)
        raise AttributeError(f"module 'truegreen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
