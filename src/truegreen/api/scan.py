"""`scan`."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from truegreen.api.ends import find_ends
from truegreen.api.setting_up import settle
from truegreen.judge.judgement import Judgement
from truegreen.judge.reading import read_change
from truegreen.judge.signals.scan import scan_signals
from truegreen.verdict import Verdict, gravest_first, verdict_of
from truegreen.workspace.git import Repo
from truegreen.workspace.store import Store


def scan(
    *,
    base: str | None = None,
    head: str | None = None,
    staged: bool = False,
    check: str | Sequence[str] | None = None,
    protect: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | None = None,
    path: str | os.PathLike[str] = ".",
) -> Judgement:
    """Read a change for signs that its tests or checks were weakened. None of its code is run.

    `check` only tells which scripts belong to the check. The verdict is never `red`.
    """
    repo = Repo.find(path)
    with tempfile.TemporaryDirectory() as folder, closing(Store(repo, Path(folder), flatten=False)) as store:
        ends = find_ends(store, base, head, staged=staged)
        change = store.change(ends.base, ends.head)
        settings, where = settle(repo, change.base, check=check, protect=protect, allow=allow)
        reading = read_change(change, settings, where)
        findings = gravest_first([*reading.findings, *scan_signals(change, reading.oracle)])
    verdict = verdict_of(findings)
    clean = (
        "nothing in the change weakens the check"
        if change.files
        else "there is no change; name a --base to compare with"
    )
    return Judgement(
        verdict=verdict,
        reason=clean if verdict is Verdict.EARNED else findings[0].message,
        findings=findings,
        not_checked=("whether the check is green: scan runs nothing", *reading.not_checked),
        files=tuple(file.path for file in change.files),
    )
