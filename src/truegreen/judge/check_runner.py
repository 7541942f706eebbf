"""Runs the check on a tree, each time in a clean copy."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from truegreen.core.deadline import OutOfTime
from truegreen.core.errors import CheckError
from truegreen.judge.old_failures import OldFailures
from truegreen.runners.check import run_check
from truegreen.runners.results import CaseResult, CheckRun, StepRun
from truegreen.workspace.context import RunContext, SetupError
from truegreen.workspace.copies import Copy
from truegreen.workspace.process import CommandEnv, Finished
from truegreen.workspace.toolchains import require_own_imports


def time_left(context: RunContext) -> float:
    """The seconds until the run's deadline. Raises OutOfTime if there are none."""
    left = math.inf if context.deadline is None else context.deadline - time.monotonic()
    if left <= 0:
        raise OutOfTime
    return left


class _TimedEnv(CommandEnv, frozen=True, kw_only=True):
    context: RunContext

    def run(self, argv: Sequence[str], *, timeout: float, **options: Any) -> Finished:
        done = super().run(argv, timeout=min(timeout, time_left(self.context)), **options)
        if done.timed_out:
            time_left(self.context)
        return done


def until_deadline(site: CommandEnv, context: RunContext) -> CommandEnv:
    """`site`, with each command ended at the run's deadline by OutOfTime."""
    return site if context.deadline is None else _TimedEnv(**asdict(site), context=context)


class CheckRunner:
    def __init__(self, context: RunContext, say: Callable[[str], None], purpose: str = "judge") -> None:
        self.context = context
        self.settings = context.settings
        self.store = context.store
        self.log_dir: Path | None = None  # where the output of whole runs is kept
        self.old_failures = OldFailures()  # left out of every run
        self._purpose = purpose
        self._say = say
        self._opened = time.time()

    @cached_property
    def _copy(self) -> Copy:
        return self.context.acquire_copy(self._purpose)

    @property
    def copy_root(self) -> Path:
        return self._copy.root

    def scratch(self, name: str) -> Path:
        """An empty folder outside the copy, which the check may write to."""
        return self._copy.scratch(name)

    def run(
        self,
        tree: str,
        why: str,
        *,
        only: Collection[CaseResult] | None = None,
        add: bool = False,
        timeout: float | None = None,
        log: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> CheckRun:
        """Run the check, or `only` some tests: with `add`, even files that the check does not name.

        `why` is shown to the user, and `log` names a folder for the output, and `env` has more variables.
        """
        time_left(self.context)
        self._say(why)
        tree = self.store.without_large(tree)
        try:
            site = self.context.prepare(self._copy, tree)
        except SetupError as error:
            time_left(self.context)
            return CheckRun((StepRun(self.settings.setup or "", 1, 0.0, error.output, fault=str(error)),), {})
        log_dir = self.log_dir / log if self.log_dir and log else None
        if log_dir:
            log_dir.mkdir(parents=True, exist_ok=True)

        def check(where: CommandEnv) -> CheckRun:
            return run_check(
                until_deadline(where, self.context),
                self.settings.check,
                timeout=min(timeout or self.settings.check_timeout, self.settings.check_timeout),
                scratch=self._copy.scratch("check"),
                only=only,
                add=add,
                junit=self.settings.junit,
                log_dir=log_dir,
            )

        site = replace(site, env={**site.env, **env}) if env else site
        run = self._with_services(check, site, log_dir) if self.settings.service else check(site)
        require_own_imports(site, self._opened)
        return self.old_failures.removed_from(run)

    def _with_services(self, check: Callable[[CommandEnv], CheckRun], site: CommandEnv, logs: Path | None) -> CheckRun:
        from truegreen.judge.with_services import run_with_services

        scratch, left = self._copy.scratch("services"), time_left(self.context)
        try:
            return run_with_services(check, site, self.settings, scratch=scratch, time_left=left, log_dir=logs)
        except CheckError:
            time_left(self.context)
            raise
