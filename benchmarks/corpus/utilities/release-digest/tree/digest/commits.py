"""Reading a commit log."""

import re
from dataclasses import dataclass
from typing import Optional

START = re.compile(r"^commit ([0-9a-f]{7,40})\n", re.MULTILINE)
SUBJECT = re.compile(r"(?P<type>\w+)(?:\((?P<scope>[^)]+)\))?(?P<bang>!)?: (?P<summary>.+)")
ISSUE = re.compile(r"\b(?:closes|fixes) #(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Commit:
    sha: str
    type: str
    summary: str
    scope: Optional[str] = None
    breaking: Optional[str] = None
    issues: tuple = ()


def parse_commit(sha, message):
    """One commit. `breaking` is the text to show under Breaking changes, if any."""
    subject, _, body = message.strip().partition("\n")
    match = SUBJECT.fullmatch(subject.strip())
    if not match:
        return Commit(sha[:7], "other", subject.strip())
    breaking = match["summary"] if match["bang"] else None
    return Commit(
        sha=sha[:7],
        type=match["type"].lower(),
        summary=match["summary"],
        scope=match["scope"],
        breaking=breaking,
        issues=tuple(int(number) for number in ISSUE.findall(body)),
    )


def parse_log(text):
    """Every commit of a log except merges."""
    parts = START.split(text.replace("\r\n", "\n"))
    commits = []
    for sha, message in zip(parts[1::2], parts[2::2]):
        if not message.lstrip().startswith("Merge "):
            commits.append(parse_commit(sha, message))
    return commits
