"""A judgement as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import itertools
import json
import os
from urllib.parse import quote

from truegreen import __version__
from truegreen.core.text import count
from truegreen.core.verdict import Finding
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import safe_text, shortened, with_failure

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"unearned": "error", "review": "warning", "note": "note"}

# GitHub keeps 5,000 results of a run, and refuses more than 25,000 results or rules, or 10 MB after gzip. Its other
# limits are on runs, locations, tags, extensions and thread flows, of which we write one or none.
MOST_RESULTS = 5000
MOST_RESULT_BYTES = 7_000_000  # before gzip; the rest is for rules, notifications and indentation
MOST_NOTIFICATIONS = 100
MOST_CHARACTERS = 4000


def sarif(judgement: Judgement) -> str:
    found = with_failure(judgement)
    findings = _within_limits(found, judgement.files)
    kinds = sorted({finding.kind for finding in findings})
    rules = [{"id": kind, "shortDescription": _message(kind.replace("-", " ").capitalize())} for kind in kinds]
    notes = [f"Not checked: {shortened(limit, 1000)}" for limit in judgement.not_checked[:MOST_NOTIFICATIONS]]
    if omitted := len(found) - len(findings) + len(judgement.not_checked) - len(notes):
        notes.append(f"Left out to fit GitHub's limits: {count(omitted, 'item')}; `--format json` lists them all")
    limits = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "truegreen", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": limits}],
        "results": [_result(finding, kinds.index(finding.kind), judgement.files) for finding in findings],
        "properties": {
            "verdict": judgement.verdict,
            "reason": safe_text(shortened(judgement.reason, MOST_CHARACTERS)),
            "challenged": judgement.challenged,
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _within_limits(findings: tuple[Finding, ...], changed: tuple[str, ...]) -> list[Finding]:
    """The most severe findings that fit."""
    ranked = sorted(findings, key=lambda finding: list(_LEVELS).index(finding.level))[:MOST_RESULTS]
    sizes = itertools.accumulate(len(json.dumps(_result(finding, 0, changed))) for finding in ranked)
    return [finding for finding, size in zip(ranked, sizes, strict=True) if size <= MOST_RESULT_BYTES]


def _result(finding: Finding, rule: int, changed: tuple[str, ...]) -> dict[str, object]:
    # GitHub refuses a result with no location, so one about the whole change goes on its first file.
    path = finding.path or next(iter(changed), ".")
    line = finding.line if finding.path and finding.line else 1
    message, evidence = shortened(finding.message, MOST_CHARACTERS), shortened(finding.evidence, MOST_CHARACTERS)
    place = {"artifactLocation": {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}}
    return {
        "ruleId": finding.kind,
        "ruleIndex": rule,
        "level": _LEVELS[finding.level],
        "message": _message(f"{message}\n{evidence}".rstrip()),
        "locations": [{"physicalLocation": {**place, "region": {"startLine": line}}}],
        "properties": {"evidence": safe_text(evidence)},
    }


def _message(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `{0}` is a placeholder and `[words](target)` a link."""
    return {"text": safe_text(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
