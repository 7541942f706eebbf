"""`scan`."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from truegreen.api.revisions import find_base_and_head
from truegreen.core.verdict import Verdict
from truegreen.judge.judgement import Judgement
from truegreen.judge.scan_verdict import judge_by_scanning
from truegreen.settings.resolve import resolve_settings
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
        trees = find_base_and_head(store, base, head, staged=staged)
        change = store.change(trees.base, trees.head)
        judgement = judge_by_scanning(
            change, *resolve_settings(repo.folder, change.base, check=check, protect=protect, allow=allow)
        )
        if judgement.verdict is Verdict.REVIEW:
            from truegreen.records.acceptances import with_acceptance

            judgement = with_acceptance(judgement, store, trees.base, trees.head)
    if not judgement.findings:  # only findings quote the change, and a clean scan must be quick
        return judgement
    from truegreen.masking import Masker

    return Masker(repo.root, repo.folder)(judgement)
