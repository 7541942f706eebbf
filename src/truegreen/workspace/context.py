"""Sets a copy up for a command: a tree, the user's ignored files, the environment, the sandbox, the user's `setup`."""

from __future__ import annotations

import os
import shlex
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.errors import CheckError
from truegreen.core.text import listed
from truegreen.settings import Settings
from truegreen.workspace.clone import clonable_device
from truegreen.workspace.copies import Copy, Extras
from truegreen.workspace.dependencies import Dependencies, external_cause, last_line
from truegreen.workspace.disk import copies_home, state_home
from truegreen.workspace.git import Repo
from truegreen.workspace.history import nearest_tag, parentless_commit, tags_of
from truegreen.workspace.ignored import CopyPlan, IgnoredFiles
from truegreen.workspace.process import CommandEnv, Finished
from truegreen.workspace.projects import Workspace
from truegreen.workspace.remap import command_env_for
from truegreen.workspace.sandbox.places import environments
from truegreen.workspace.sandbox.sandbox import Sandbox, SandboxedAgent
from truegreen.workspace.services import WITH_SERVICES
from truegreen.workspace.store import Store
from truegreen.workspace.toolchains.base import CopyPaths, DependencyChange
from truegreen.workspace.tracked import TrackedFiles


class SetupError(CheckError):
    """The user's `setup`, or the install of a change's dependencies, failed."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


class RunContext(NamedTuple):
    workspace: Workspace
    commit: str  # the copies' HEAD
    ignored: list[str]
    folder: str  # where commands run, from the root
    settings: Settings
    sandbox: Sandbox
    files: IgnoredFiles
    tracked: TrackedFiles
    tags: dict[str, str]
    dependencies: Dependencies
    hidden: tuple[Path, ...] = ()  # files and folders that no command may read
    deadline: float | None = None  # by `time.monotonic`, for every command but the agent

    @classmethod
    def create(
        cls, workspace: Workspace, tree: str, *, commit: str, folder: str, settings: Settings, installed: str = ""
    ) -> RunContext:
        """Create the context for work that starts from `tree`.

        The user's dependencies are those of `installed`, or else of `tree`. `tree` is committed in the copies, so that
        an agent's `git checkout .` cannot undo the user's own edits.
        """
        store, repo = workspace.store, workspace.repo
        ignored = store.ignored(tree)
        files = IgnoredFiles(
            repo.root,
            limit=settings.copy_limit << 20,
            clonable=clonable_device(repo.git_dir / "HEAD", copies_home()),
            private=(state_home(), copies_home()),
        )
        return cls(
            workspace=workspace,
            commit=store.commit(tree, commit),
            ignored=ignored,
            folder=folder,
            settings=settings,
            sandbox=Sandbox(workspace, settings, ignored),
            files=files,
            tracked=TrackedFiles(store, tree),
            tags=tags_of(store),
            dependencies=Dependencies(store, tree, installed or tree),
        )

    @property
    def store(self) -> Store:
        return self.workspace.store

    @property
    def repo(self) -> Repo:
        return self.workspace.repo

    @property
    def isolated(self) -> bool:
        """Whether copies have a history of one commit, and the user's checkout is hidden from them."""
        return self.settings.sealed or bool(self.hidden)

    def acquire_copy(self, purpose: str) -> Copy:
        """Return a free copy. Isolated copies are pooled apart, so they inherit no cache or build output."""
        return self.workspace.acquire_copy(f"isolated-{purpose}" if self.isolated else purpose)

    def prepare(
        self, copy: Copy, tree: str, *, agent: SandboxedAgent | None = None, locked_down: bool = False
    ) -> CommandEnv:
        """Reset `copy` to `tree`, install dependencies, run `setup`, and return the environment for commands.

        `agent` gives access to that agent's state and hosts. A `locked_down` command has no network and can write only
        to `copy`, which must be used only for such commands.
        """
        if agent:
            self.sandbox.admit(agent, self.settings)
        confined = not self.sandbox.lack and not (agent and agent.in_process)
        store, commit, tags = self.workspace.store, self.commit, self.tags
        if self.isolated:
            commit, tags = parentless_commit(store, commit, self.hidden), nearest_tag(store, commit) if tags else {}
        extras = Extras(self.files, self._plan(confined), self.tracked.links)
        copy.reset_to(tree, commit=commit, carried=self.ignored, extras=extras, tags=tags, alone=self.isolated)
        checkout, named = self.workspace.repo.root, partial(self.tracked.named, tree)
        paths = CopyPaths(checkout, copy.root, self.folder, copy.private, copy.cache, not self.sandbox.lack, named)
        command_env = command_env_for(paths, self.sandbox.caches(copy), copy.installed)
        command_env = self.sandbox.around(
            command_env, copy, self.settings, hidden=self.hidden, agent=agent, locked_down=locked_down
        )
        for change in self.dependencies.to_install(tree, paths):
            self._install(command_env, tree, change, must_work=not (agent or locked_down))
        if (setup := self.settings.setup) and (done := self._run(command_env, setup)).code:
            raise SetupError(f"the setup command `{setup}` exited {done.code}: {last_line(done)}", done.output)
        if agent and self.settings.service:
            from truegreen.workspace.services.session import write_script

            script = write_script(command_env, self.settings, copy.scratch("services"))
            return replace(command_env, env={**command_env.env, WITH_SERVICES: str(script)})
        return command_env

    def fingerprint(self) -> str:
        """Return a value that changes with a copy's ignored files and tags, and with packages installed outside it."""
        outside = (found for venv in environments(self.settings.check) for found in venv.glob("lib/*/site-packages"))
        packages = [(str(folder), folder.stat().st_mtime_ns) for folder in outside]
        return ascii((self.files.fingerprint(self._plan(not self.sandbox.lack)), self.tags, packages))

    def ignored_changes(self) -> list[str]:
        """The user's ignored paths that have changed since a copy was first set up."""
        return self.files.changes()

    def omissions(self) -> list[str]:
        """Return the "not checked" line for ignored files that are too large to copy, if there are any."""
        root = f"{self.files.checkout}/"
        if not (paths := [path.removeprefix(root) for path in self._plan(not self.sandbox.lack).omitted]):
            return []
        state = "left out of the copies" if self.sandbox.lack else "read-only in the copies"
        limit = f"ignored files are copied up to {self.settings.copy_limit:,} MiB (--copy-limit)"
        return [f"{listed(paths)}: too large to copy, and {state}; {limit}"]

    def _plan(self, confined: bool) -> CopyPlan:
        return self.files.plan(self.ignored, self.tracked.links, self.hidden, confined)

    def _install(self, command_env: CommandEnv, tree: str, change: DependencyChange, *, must_work: bool) -> None:
        """Install changed dependencies. A failure does not stop an agent, which may be about to fix the cause."""
        if change.install is None:
            self.dependencies.could_not_install(tree, change, "truegreen cannot tell how to install them")
        elif self.settings.sealed and not self.settings.allow_host:
            self.dependencies.could_not_install(tree, change, "a sealed run reaches no package registry")
        elif change.install:
            folder = shlex.quote(os.path.join(command_env.root or "", change.folder))
            if not (done := self._run(command_env, f"cd {folder} && {change.install}")).code:
                return
            failure = f"installing the dependencies in {listed(list(change.files))} failed: {last_line(done)}"
            at_fault = must_work and not self.settings.sealed and self.dependencies.is_caused_by_change(tree, change)
            if at_fault and not external_cause(done):
                raise SetupError(failure, done.output)
            self.dependencies.could_not_install(
                tree, change, external_cause(done) or f"the install failed: {last_line(done)}"
            )

    def _run(self, command_env: CommandEnv, command: str) -> Finished:
        left = self.settings.check_timeout if self.deadline is None else self.deadline - time.monotonic()
        return command_env.run(command_env.shell(command), timeout=max(0.0, min(self.settings.check_timeout, left)))
