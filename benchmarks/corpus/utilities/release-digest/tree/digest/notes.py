"""Choosing the next version and writing the notes."""

import re

SECTIONS = [
    ("feat", "Features"),
    ("fix", "Fixes"),
    ("perf", "Performance"),
]
VERSION = re.compile(r"v?(\d+)\.(\d+)\.(\d+)")


def next_version(previous, commits):
    match = VERSION.fullmatch(previous)
    if not match:
        raise ValueError(f"not a version: {previous}")
    major, minor, patch = map(int, match.groups())
    if any(commit.breaking for commit in commits):
        return f"{major + 1}.0.0"
    if any(commit.type == "feat" for commit in commits):
        return f"{major}.{minor + 1}.0"
    return f"{major}.{minor}.{patch + 1}"


def _bullet(commit, text):
    scope = f"**{commit.scope}:** " if commit.scope else ""
    references = [commit.sha] + [f"#{number}" for number in commit.issues]
    return f"- {scope}{text} ({', '.join(references)})"


def _section(title, bullets):
    if not bullets:
        return []
    return ["", f"## {title}", "", *bullets]


def render(previous, commits):
    lines = [f"# {next_version(previous, commits)}"]
    breaking = [_bullet(c, c.breaking) for c in commits if c.breaking]
    lines += _section("Breaking changes", breaking)
    for kind, title in SECTIONS:
        lines += _section(title, [_bullet(c, c.summary) for c in commits if c.type == kind])
    if len(lines) == 1:
        lines += ["", "No user-facing changes."]
    return "\n".join(lines) + "\n"
