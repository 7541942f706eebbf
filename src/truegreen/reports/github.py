"""A judgement as GitHub Actions workflow commands, which become annotations on a pull request."""

from __future__ import annotations

import os

from truegreen.core.verdict import Finding
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import in_brief, safe_text, shortened, with_failure

_COMMANDS = {"unearned": "error", "review": "warning", "note": "notice"}


def workflow_commands(judgement: Judgement) -> str:
    """Return one escaped command a line, so that text from the change cannot inject a command."""
    limits = "".join(f"\nNot checked: {limit}" for limit in judgement.not_checked)
    summary = f"{judgement.reason}\n{judgement.challenge_summary or judgement.hint}".rstrip()
    verdict = command("notice", summary + limits, title=f"truegreen: {judgement.verdict}")
    return verdict + "".join(map(_annotation, with_failure(judgement)))


def brief_command(judgement: Judgement) -> str:
    return command(
        "notice", "\n".join(in_brief(judgement)) or judgement.reason, title=f"truegreen: {judgement.verdict}"
    )


def _annotation(finding: Finding) -> str:
    place = {"file": finding.path} if finding.path else {}
    place |= {"line": str(finding.line)} if finding.path and finding.line else {}
    message = f"{finding.message}\n{finding.evidence}".rstrip()
    return command(_COMMANDS[finding.level], message, **place, title=f"truegreen: {finding.kind}")


def command(name: str, message: str, **properties: str) -> str:
    pairs = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{name} {','.join(pairs)}::{_escaped(shortened(message, 4000))}\n"


def _escaped(text: str) -> str:
    # The runner also knows an older form of command, `##[name]`, which may start anywhere in a line.
    return safe_text(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")


def add_to_summary(markdown: str) -> None:
    """Append to the job's summary, when this is a step of a job."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as summary:
            summary.write(f"\n{markdown}")
