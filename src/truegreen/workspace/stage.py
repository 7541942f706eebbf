"""Sets a copy up for a command: a tree, the user's ignored files, the environment, the user's `setup`."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from truegreen.errors import CheckError
from truegreen.settings import Settings
from truegreen.text import clip
from truegreen.workspace.copies import Copy
from truegreen.workspace.process import Site
from truegreen.workspace.projects import Workspace
from truegreen.workspace.remap import site_for


class SetupError(CheckError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


class Stage(NamedTuple):
    workspace: Workspace
    commit: str  # the copies' HEAD
    ignored: list[str]
    folder: str  # where commands run, from the root
    settings: Settings
    hidden: tuple[Path, ...] = ()  # files and folders that no command may read

    @classmethod
    def over(cls, workspace: Workspace, tree: str, *, commit: str, folder: str, settings: Settings) -> Stage:
        """A stage for work that starts from `tree`.

        That tree is committed in the copies, so that an agent's `git checkout .` cannot undo the user's own edits.
        """
        return cls(workspace, workspace.store.commit(tree, commit), workspace.store.ignored(tree), folder, settings)

    def set(self, copy: Copy, tree: str) -> Site:
        copy.show(tree, commit=self.commit, carried=self.ignored)
        site = site_for(self.workspace.repo.root, copy.root, self.folder, copy.private)
        if setup := self.settings.setup:
            done = site.run(site.shell(setup), timeout=self.settings.check_timeout)
            if done.code:
                last = clip(done.output.strip().rpartition("\n")[2], 300)
                raise SetupError(f"the setup command `{setup}` exited {done.code}: {last}", done.output)
        return site
