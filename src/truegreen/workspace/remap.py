"""The environment in which commands read a copy of the project and not the user's checkout."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from pathlib import Path

from truegreen.errors import CheckError
from truegreen.workspace.disk import remove
from truegreen.workspace.git import outside_git
from truegreen.workspace.ignored import INJECT
from truegreen.workspace.process import Site

_PYTHON_PROGRAMS = ("python", "python3", "pytest", "coverage", "uv", "poetry", "pdm", "hatch", "pipenv")
_INSTALLED = "installed-imports"

# Puts our folder back on PYTHONPATH, for a Makefile that says `PYTHONPATH=src pytest`, then runs the real program.
# It takes itself off PATH first, or a version manager that searches PATH in its turn would call it for ever.
_SHIM = """#!/bin/sh
inject={inject}
shims={shims}
case ":$PYTHONPATH:" in *":$inject:"*) ;; *) export PYTHONPATH="$inject${{PYTHONPATH:+:$PYTHONPATH}}" ;; esac
case "$PATH" in *"$shims:"*) PATH="${{PATH%%"$shims:"*}}${{PATH#*"$shims:"}}" ;; esac
exec {name} "$@"
"""


def site_for(original: Path, copy: Path, folder: str, private: Path) -> Site:
    """Where commands run in `copy`. `private` is a folder beside it for our own files."""
    mention = re.escape(str(original)) + r"(?![\w.-])"
    env = outside_git()
    for name, value in env.items():
        if (name.endswith("PATH") or name == "VIRTUAL_ENV") and str(original) in value:
            env[name] = os.pathsep.join(_moved(entry, original, copy) for entry in value.split(os.pathsep))
    env.pop("PYTHONPYCACHEPREFIX", None)  # bytecode kept elsewhere would outlive the tree that it came from
    if "CARGO_TARGET_DIR" in env:
        env["CARGO_TARGET_DIR"] = str(private / "target")
    remove(private / _INSTALLED)
    env |= {
        "PATH": f"{_shims(private / 'bin', env.get('PATH', os.defpath))}{os.pathsep}{env.get('PATH', os.defpath)}",
        "PYTHONPATH": os.pathsep.join(filter(None, (str(INJECT), env.get("PYTHONPATH")))),
        "TRUEGREEN_ORIGINAL": str(original),
        "TRUEGREEN_COPY": str(copy),
        "TRUEGREEN_PACKAGES": " ".join(_packages(copy / folder)),
        "TRUEGREEN_INSTALLED": str(private / _INSTALLED),
    }
    if (original / folder / ".venv").exists() or (original / ".venv").exists():
        env["UV_NO_SYNC"] = "1"  # `uv run` would reinstall the project through the linked packages
    rewrites = [(r"(?<![\w./-])" + mention, str(copy)), (r"\bPYTHONPATH=", f"PYTHONPATH={shlex.quote(str(INJECT))}:")]
    (copy / folder).mkdir(parents=True, exist_ok=True)
    return Site(copy / folder, env, root=copy, rewrites=rewrites)


def require_own_imports(site: Site, since: float) -> None:
    """Refuse a check that imported the project from an install made before `since`: it would never see a change."""
    log = Path(site.env["TRUEGREEN_INSTALLED"])
    for line in log.read_text(errors="replace").splitlines() if log.exists() else ():
        name, _, origin = line.partition("\t")
        if os.path.exists(origin) and os.stat(origin).st_ctime < since:
            raise CheckError(
                f"the check imports {name} from {origin} and not from the project, so it cannot see a change; "
                "install the project with `pip install -e .`"
            )


def _moved(entry: str, original: Path, copy: Path) -> str:
    path = Path(entry)
    return str(copy / path.relative_to(original)) if path.is_relative_to(original) else entry


def _shims(folder: Path, path: str) -> Path:
    remove(folder)
    folder.mkdir(parents=True)
    for name in _PYTHON_PROGRAMS:
        if shutil.which(name, path=path):
            shim = folder / name
            shim.write_text(_SHIM.format(inject=shlex.quote(str(INJECT)), shims=shlex.quote(str(folder)), name=name))
            shim.chmod(0o755)
    return folder


def _packages(project: Path) -> list[str]:
    """The Python packages that the project itself provides."""
    found = [*project.glob("src/*/__init__.py"), *project.glob("*/__init__.py")]
    return sorted({path.parent.name for path in found} - {"test", "tests", "docs", "examples", "scripts"})
