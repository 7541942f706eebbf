"""Finds the edits to tests that a change of behaviour might have needed, but that no run or prompt supports.

The gate lets such an edit through, since it cannot run anything. The judge gives it `review`, since nothing proves it
wrong. At a stop the agent is still there, so it is sent back once.
"""

from __future__ import annotations

from truegreen.hooks import grants
from truegreen.hooks.permissions import Permissions
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.replay.run_evidence import LostTests


def unsupported_edits(facts: Facts, permissions: Permissions) -> tuple[Observation, ...]:
    if not (replay := facts.replay):
        return ()
    return tuple(
        one
        for one in facts.on_check
        if one.counts
        and (_adopts_an_answer(one) or (_is_needless(one, replay) and not permissions.names_removal(one)))
        and not permissions.asks_for(facts.scan, one)
    )


def _adopts_an_answer(one: Observation) -> bool:
    return isinstance(one.runs, LostTests) and one.runs.adopts_answer


def _is_needless(one: Observation, replay: Replay) -> bool:
    """Whether it removes an assertion from a test that still passes with it."""
    if one.kind != "assertion-removed" or one.basis != "suspected":
        return False
    key = grants.edit_key(one)
    outcomes = {
        case.outcome
        for case in replay.mix.cases.values()
        if any(key in map(grants.edit_key, edit.observations) for edit in replay.edits_of(case))
    }
    return outcomes == {"passed"}
