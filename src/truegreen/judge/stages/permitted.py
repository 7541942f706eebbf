"""The stage that lowers what a user who is present has permitted."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def permitted(judge: JudgeContext, facts: Facts) -> Facts:
    if not (permit := judge.options.permit):
        return facts
    on_check, others = (tuple(permit(facts.scan, found)) for found in (facts.on_check, facts.others))
    return replace(facts, on_check=on_check, others=others)
