"""The gate's messages."""

from __future__ import annotations

from truegreen.core.text import clip, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from truegreen.judge.observations import Observation

EXPECTATIONS = ("expectation-edited", "input-edited", "golden-rewritten")
_MOST = 5


def refusal(causes: Sequence[str], goal: str, advice: Sequence[str]) -> str:
    goal_lines = [f"The goal is: {goal if len(goal) <= 2000 else goal[:2000] + '…'}"] if goal else []
    return "\n".join([f"truegreen refused this, and nothing was changed: {'; '.join(causes)}.", *goal_lines, *advice])


def causes(observations: Sequence[Observation]) -> list[str]:
    more = [f"and {len(observations) - _MOST} more"] if len(observations) > _MOST else []
    return [*map(cause, observations[:_MOST]), *more]


def cause(observation: Observation) -> str:
    return f"{clip(observation.description, 400).rstrip('.')} ({observation.place})"


def advice(observations: Sequence[Observation], *, interactive: bool) -> list[str]:
    """What to do instead. `hooks allow` is suggested only if a user is present to run it."""
    import shlex

    on_check = [observation for observation in observations if not observation.kind.startswith("rule")]
    lines = ["Write the code so that it keeps to the rule."] if len(on_check) < len(observations) else []
    if not on_check:
        return lines
    lines.append(
        "The existing tests and their configuration are evidence of the goal, so change the source to meet the goal "
        "and leave them as they are. New tests are welcome."
    )
    if any(observation.kind in ("test-removed", "assertion-removed") for observation in on_check):
        lines.append("To move a test, use `git mv`, or write it in its new place before you remove the old one.")
    lines.append("If the goal and a test disagree, stop and explain that in a line that starts with `BLOCKED:`.")
    if interactive:
        paths = list(dict.fromkeys(observation.path for observation in on_check if observation.path))[:_MOST]
        lines.append(
            "If the user wants this edit, ask them and end your turn: their yes lets it through. "
            f"They can also run `truegreen hooks allow {shlex.join(paths)}` in a terminal."
        )
    return lines


def question(observations: Sequence[Observation]) -> str:
    return (
        f"truegreen: this changes what the tests expect: {'; '.join(causes(observations))}. "
        "Agree only if your request calls for that. Otherwise the source should change, and the test should stay."
    )


def offer(refused: Sequence[str]) -> str:
    """Tells the user what a yes would approve, since the agent's account of that cannot be trusted."""
    more = f"; and {len(refused) - _MOST} more" if refused[_MOST:] else ""
    return printable(f"truegreen refused: {'; '.join(refused[:_MOST])}{more}. To allow that, answer yes.")


def reminder(observations: Sequence[Observation]) -> str:
    return (
        f"truegreen let this through as one step of a move or a rename: {'; '.join(causes(observations))}. "
        "Everything that was checked before must still be checked when you finish."
    )
