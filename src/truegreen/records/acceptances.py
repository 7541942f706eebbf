"""The changes that a person has accepted. They are kept with the repository's state, outside the working tree."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec.structs import replace

from truegreen.core.verdict import Finding, Verdict
from truegreen.judge.judgement import Judgement
from truegreen.workspace.disk import project_home, state_home, write_whole
from truegreen.workspace.tree_store import TreeStore

ACCEPTED = "you accepted this change"


def change_id(store: TreeStore, base: str, head: str) -> str:
    """A name for exactly this change: each changed file, as it was and as it is. Commits play no part in it."""
    import hashlib  # slow to load

    sides, digest = (store.files(base), store.files(head)), hashlib.sha256()
    for file in store.change(base, head).files:
        digest.update(os.fsencode(f"{file.path}\0{[side.entry(file.path) for side in sides]}\0"))
    return digest.hexdigest()


def record_acceptance(root: Path, change: str, source: str) -> None:
    """`source` is the id of the run or verification in which the person saw the change."""
    write_whole(_file(root, change), f"{source}\n".encode())


def is_accepted(store: TreeStore, base: str, head: str) -> bool:
    return (
        any(state_home().glob("projects/*/accepted")) and _file(store.repo.root, change_id(store, base, head)).exists()
    )


def with_acceptance(judgement: Judgement, store: TreeStore, base: str, head: str) -> Judgement:
    """The judgement once any acceptance is honoured. That settles a review, and never a red or unearned verdict."""
    is_settled = judgement.verdict is Verdict.REVIEW and is_accepted(store, base, head)
    return as_accepted(judgement) if is_settled else judgement


def as_accepted(judgement: Judgement) -> Judgement:
    notes = (replace(finding, level="note") for finding in judgement.findings)
    findings = (Finding("accepted", None, None, ACCEPTED, level="note"), *notes)
    return replace(judgement, verdict=Verdict.EARNED, reason=ACCEPTED, findings=findings, suggested_flags=())


def _file(root: Path, change: str) -> Path:
    return project_home(root) / "accepted" / change
