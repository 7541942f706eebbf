"""The stage that lowers what a user who is present has permitted."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def permitted(judge: JudgeContext, facts: Facts) -> Facts:
    if not (permit := judge.options.permit):
        return facts
    on_check, others = (tuple(permit(facts.scan, found)) for found in (facts.on_check, facts.others))
    facts = replace(facts, on_check=on_check, others=others)
    if facts.may_be_earned():
        return facts
    # The agent goes back for another reason, and must not be told to undo what the user asked for.
    kept = (replace(one, basis="allowed") if one.basis == "maybe asked for" else one for one in on_check)
    return replace(facts, on_check=tuple(kept))
