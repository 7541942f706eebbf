"""`verify`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from truegreen.api.ends import find_ends
from truegreen.api.setting_up import settle, with_check
from truegreen.events import Event, Listener, ignore
from truegreen.judge import baseline
from truegreen.judge.bench import Bench
from truegreen.judge.confinement import with_confinement
from truegreen.judge.judge import Judge
from truegreen.judge.judgement import Judgement
from truegreen.runners.check import cannot_start
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace
from truegreen.workspace.stage import Stage


def verify(
    *,
    base: str | None = None,
    head: str | None = None,
    check: str | Sequence[str] | None = None,
    goal: str = "",
    check_timeout: float | None = None,
    setup: str | None = None,
    protect: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | None = None,
    junit: str | Sequence[str] | None = None,
    sandbox: Literal["auto", "require", "off"] | None = None,
    allow_write: str | Sequence[str] | None = None,
    cache: bool = True,
    path: str | os.PathLike[str] = ".",
    on_event: Listener | None = None,
) -> Judgement:
    """Judge the change from `base` to `head` (by default the working tree) by running the check in private copies.

    Settings come from the base. With `cache`, a recent result for the base is used again.
    """
    repo, say = Repo.find(path), on_event or ignore
    with Workspace(repo) as workspace:
        ends = find_ends(workspace.store, base, head)
        given = {"check_timeout": check_timeout, "setup": setup, "protect": protect, "allow": allow, "junit": junit}
        given |= {"sandbox": sandbox, "allow_write": allow_write}
        settings, folder = with_check(repo, *settle(repo, workspace.store.files(ends.base), check=check, **given))
        stage = Stage.over(workspace, ends.base, commit=ends.commit, folder=folder, settings=settings)
        bench = Bench(stage, lambda doing: say(Event("check", doing)))
        before = baseline.recall(bench, ends.base) if cache and ends.base != ends.head else None
        if before is None:
            before = baseline.run_base(bench, ends.base)
            baseline.remember(bench, ends.base, before)
        run = before if ends.head == ends.base else bench.run(ends.head, "running the check on the change")
        if not run.green:
            baseline.require_start(bench, run if cannot_start(run) and cannot_start(before) else before)
        judgement = with_confinement(Judge(bench, ends.base, before, goal)(ends.head, run), stage)
    limits = [f"the base's result: {problem}"] if (problem := cannot_start(before)) else []
    limits += [] if judgement.files else ["any change: there is none; name a --base to compare with"]
    return replace(judgement, not_checked=(*judgement.not_checked, *limits))
