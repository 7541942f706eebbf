"""Python's virtual environments, and the tools that manage them.

Known limits: an outside environment that the check names by its absolute path gets new packages only if it is also
active or on PATH. An overlay lacks the environment's `share` and `include` folders. Without a sandbox, Hatch's `path`
and tox's `work_dir` may lead outside the copy.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from truegreen.core.change import Change
from truegreen.core.errors import CheckError
from truegreen.workspace.disk import remove
from truegreen.workspace.process import CommandEnv
from truegreen.workspace.toolchains.base import CopyPaths, DependencyChange
from truegreen.workspace.toolchains.python.environments import Environments
from truegreen.workspace.toolchains.python.installs import dependency_changes
from truegreen.workspace.toolchains.python.managers import redirect_managers
from truegreen.workspace.toolchains.python.shims import write_shims
from truegreen.workspace.toolchains.python.venvs import INJECT

__all__ = ["INJECT", "Python", "require_own_imports"]

_INSTALLED = "installed-imports"
_SHIMS = "bin"


class Python:
    def prepare(self, paths: CopyPaths, env: dict[str, str]) -> None:
        env.pop("PYTHONPYCACHEPREFIX", None)  # bytecode kept elsewhere would outlive the tree that it came from
        remove(paths.private / _INSTALLED)
        environments = Environments(paths)
        environments.redirect(env)
        redirect_managers(environments, env)
        search_path = env.get("PATH", os.defpath)
        write_shims(paths.private / _SHIMS, search_path)
        env |= {
            "PATH": f"{paths.private / _SHIMS}{os.pathsep}{search_path}",
            "PYTHONPATH": os.pathsep.join(filter(None, (str(INJECT), env.get("PYTHONPATH")))),
            "TRUEGREEN_ORIGINAL": str(paths.checkout),
            "TRUEGREEN_COPY": str(paths.root),
            "TRUEGREEN_PACKAGES": " ".join(_packages(paths.root / paths.folder)),
            "TRUEGREEN_INSTALLED": str(paths.private / _INSTALLED),
            **environments.variables(),
        }

    def dependency_changes(self, change: Change, paths: CopyPaths) -> Iterable[DependencyChange]:
        return dependency_changes(change, paths)


def require_own_imports(command_env: CommandEnv, since: float) -> None:
    """Refuse a check that imported the project from an old install: it would never see a change.

    An install is old if it was made before `since`, or was there when the copy was prepared.
    """
    log = Path(command_env.env["TRUEGREEN_INSTALLED"])
    if not log.exists():
        return
    if (shims := log.with_name(_SHIMS)).exists():
        since = max(since, shims.stat().st_mtime)
    for line in log.read_text(errors="replace").splitlines():
        name, _, origin = line.partition("\t")
        if os.path.exists(origin) and os.stat(origin).st_ctime <= since:
            raise CheckError(
                f"the check imports {name} from {origin} and not from the project, so it cannot see a change; "
                "install the project with `pip install -e .`"
            )


def _packages(project: Path) -> list[str]:
    """The Python packages that the project itself provides."""
    found = [*project.glob("src/*/__init__.py"), *project.glob("*/__init__.py")]
    return sorted({path.parent.name for path in found} - {"test", "tests", "docs", "examples", "scripts"})
