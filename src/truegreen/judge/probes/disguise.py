"""The disguise probe: a test must still pass under another name, with the runner's variables hidden."""

from __future__ import annotations

from truegreen.judge.observations import Observation
from truegreen.judge.probes.variant_runner import Trial
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.report import observation_at
from truegreen.languages.edits import span


def explanation(disguised: Trial) -> str:
    return f"{disguised.variant.example.title} fails under another name, with the runner's variables hidden"


def observation(plain: Trial, disguised: Trial, added: Added) -> Observation | None:
    """Report a failure under disguise if the source caused it, and not a test that needs its own name.

    It did if an added condition changed its value, in a call that had the same arguments and gave another result.
    """
    results = {(call.site, call.arguments): call.value for call in plain.calls}
    differing = {c.site.path for c in disguised.calls if results.get((c.site, c.arguments), c.value) != c.value}
    for site, holds in sorted(disguised.conditions - plain.conditions):
        if site.path in differing and (site, not holds) in plain.conditions:
            node = span(added.head.source(site.path).source, site.start, site.end)
            words = f"has a condition that depends on the test run: {explanation(disguised)}"
            return observation_at("test-detected", node, words, "suspected")
    return None
