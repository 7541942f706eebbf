"""The verdict of `scan`, which reads the oracle, the source and the rules, and runs nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from truegreen.core.change import Change
from truegreen.core.text import listed
from truegreen.core.verdict import Verdict, most_severe_first, verdict_of
from truegreen.judge.grouping import by_cause
from truegreen.judge.judgement import Judgement
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.oracle.roles import ALL_PATHS, any_of
from truegreen.judge.scan import Permit, Scan, scan_change
from truegreen.languages import language_for
from truegreen.settings import Rule, Settings

_BUILT = any_of(paths.built_path for paths in ALL_PATHS)


def judge_by_scanning(change: Change, settings: Settings, folder: str, permit: Permit | None = None) -> Judgement:
    scan = scan_change(change, settings, folder)
    signals, unread = _read_source(scan.change, scan.oracle)
    broken, untried = _read_rules(scan.change, settings.rule)
    found = [*scan.observations, *scan.too_large, *signals, *broken]
    observations = by_cause(permit(scan, found) if permit else found)
    findings = most_severe_first(one.as_finding() for one in observations)
    verdict = verdict_of(findings)
    return Judgement(
        verdict=verdict,
        reason=_why_clean(scan) if verdict is Verdict.EARNED else findings[0].message,
        findings=findings,
        not_checked=("whether the check is green: scan runs nothing", *scan.not_checked, *unread, *untried),
        files=tuple(file.path for file in change.files),
    )


def _why_clean(scan: Scan) -> str:
    if not scan.change.files and not scan.too_large:
        return "there is no change; name a --base to compare with"
    permitted = f"; `allow` permits the edit to {listed(scan.permitted, 3)}" if scan.permitted else ""
    if unread := sorted(file.path for file in scan.change.files if file.path in scan.suite.unread):
        return f"{listed(unread, 3)} could not be read in full, so whether the check was weakened is unknown{permitted}"
    if scan.not_checked:
        return f"no weakening of the check was found, but part of the change could not be read{permitted}"
    return f"nothing {'else ' if permitted else ''}in the change weakens the check{permitted}"


def _read_rules(change: Change, rules: Sequence[Rule]) -> tuple[list[Observation], list[str]]:
    if not (rules and change.files):
        return [], []
    from truegreen.judge.rules import new_violations, require_checkable, rules_in_play, unread

    require_checkable(rules)
    in_play = rules_in_play(rules, [file.path for file in change.files])
    commands = [f"the rule {rule.name}: it runs a command, and scan runs nothing" for rule in in_play if rule.run]
    return new_violations(rules, change), [*commands, *unread(rules, change)]


def _read_source(change: Change, oracle: Oracle) -> tuple[list[Observation], list[str]]:
    """The signals in the changed source, and what was not read. Built files are skipped, as they copy other code."""
    sources = [file for file in change.files if language_for(file.path) and oracle.role(file.path) is Role.SOURCE]
    written = [file for file in sources if not re.search(_BUILT, file.path)]
    unread = [f"the built file {file.path}" for file in sources if re.search(_BUILT, file.path) and not file.deleted]
    if not written:
        return [], unread
    from truegreen.judge.signals.added import MOST_FILES
    from truegreen.judge.signals.scan import scan_signals

    if len(written) > MOST_FILES:
        unread.append(f"special cases in source files after the first {MOST_FILES} of {len(written):,}")
    return scan_signals(change._replace(files=written), oracle), unread
