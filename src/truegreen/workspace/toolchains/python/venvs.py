"""Overlay environments. One imports what the user's environment has, and installers write only to the overlay."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from truegreen.workspace.toolchains.base import CopyPaths
from truegreen.workspace.toolchains.python.uninstall import canonical, inherit, inherited

INJECT = Path(__file__).parents[2] / "inject"
_INTERPRETER = re.compile(r"(python|pypy)[\d.]*t?")
_SCRIPT_LIMIT = 1 << 16
_METADATA = ("METADATA", "WHEEL", "INSTALLER", "entry_points.txt", "direct_url.json", "top_level.txt")


class Interpreter(NamedTuple):
    executable: str
    prefix: Path
    name: str  # as in `lib/python3.12`
    version: str
    packages: list[str]  # its site-packages folders


def is_venv(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg") and os.path.exists(folder / "bin/python")


def site_packages(venv: Path) -> Path | None:
    return max(venv.glob("lib/*/site-packages"), default=None)


def is_overlay(venv: Path) -> bool:
    return bool((own := site_packages(venv)) and inherited(own))


def distributions(venv: Path) -> Iterator[Path]:
    """The metadata folder of each package that can be imported there."""
    if own := site_packages(venv):
        for folder in (own, *inherited(own)):
            yield from folder.glob("*.*-info")


def installed_names(venv: Path) -> set[str]:
    return {canonical(info.stem.partition("-")[0]) for info in distributions(venv)}


def write_script(path: Path, content: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755), "wb") as file:
        file.write(content)


def overlay_venv(source: Path, target: Path) -> None:
    """Make `target` an overlay on the virtual environment `source`."""
    packages = site_packages(source)
    _create(target, source / "bin/python", (source / "pyvenv.cfg").read_bytes(), source / "bin")
    if packages:
        _add_packages(target / packages.relative_to(source), [packages])
    for entry in os.scandir(source / "bin"):
        if entry.is_file() and not _INTERPRETER.fullmatch(entry.name):
            # Never a link: some installers write through one.
            forward = os.fsencode(f'#!/bin/sh\nexec {shlex.quote(entry.path)} "$@"\n')
            write_script(target / "bin" / entry.name, _moved_script(entry, source, target) or forward)


def overlay_interpreter(interpreter: Interpreter, target: Path) -> None:
    """Make `target` an overlay on a Python that is in no virtual environment, such as conda's or the system's."""
    executable, _, name, version, packages = interpreter
    python = Path(executable)
    config = f"home = {python.parent}\ninclude-system-site-packages = true\nversion = {version}\n"
    _create(target, python, os.fsencode(config), None)
    (target / "bin" / name).symlink_to("python")
    _add_packages(target / "lib" / name / "site-packages", [Path(folder) for folder in packages])
    if any(os.path.isdir(f"{folder}/pip") for folder in packages):
        for pip in ("pip", "pip3", name.replace("python", "pip")):
            write_script(target / "bin" / pip, os.fsencode(f'#!/bin/sh\nexec "{target}/bin/python" -m pip "$@"\n'))


def list_inherited(overlay: Path, paths: CopyPaths) -> None:
    """Give an overlay the metadata of the packages beneath it, for tools that look only in its own site-packages.

    Each RECORD names only that metadata, so an uninstall removes nothing else. An editable install of the checkout is
    listed as one of the copy, which is where it imports from.
    """
    checkout = re.escape(paths.checkout.as_uri().encode()) + rb'(?=["/])'
    own = site_packages(overlay)
    for info in list(distributions(overlay)):
        if own and info.suffix == ".dist-info" and not (own / info.name).exists():
            (own / info.name).mkdir()
            names = [name for name in _METADATA if (info / name).is_file()]
            for name in names:
                content = (info / name).read_bytes()
                if name == "direct_url.json" and re.search(rb'"editable":\s*true', content):
                    content = re.sub(checkout, paths.root.as_uri().encode(), content)
                (own / info.name / name).write_bytes(content)
            (own / info.name / "RECORD").write_text("".join(f"{info.name}/{name},,\n" for name in (*names, "RECORD")))


def _create(target: Path, python: Path, config: bytes, names_from: Path | None) -> None:
    (target / "bin").mkdir(parents=True)
    (target / "pyvenv.cfg").write_bytes(config)
    (target / ".gitignore").write_text("*\n")
    (target / "bin/python").symlink_to(os.path.realpath(python))
    for name in {"python3", *(os.listdir(names_from) if names_from else ())} - {"python"}:
        if _INTERPRETER.fullmatch(name):
            (target / "bin" / name).symlink_to("python")


def _add_packages(own: Path, beneath: list[Path]) -> None:
    own.mkdir(parents=True)
    (own.parents[2] / "lib64").symlink_to("lib")
    inherit(own, beneath)
    # This reaches Python even when a Makefile replaces PYTHONPATH.
    (own / "truegreen-copy.pth").write_text(f"import sys; sys.path.insert(0, {str(INJECT)!a})\n")


def _moved_script(entry: os.DirEntry[str], source: Path, target: Path) -> bytes | None:
    """The text of a script, with the overlay in place of the user's environment. None if it is no script."""
    if entry.stat().st_size > _SCRIPT_LIMIT or b"\0" in (text := Path(entry.path).read_bytes()):
        return None
    if entry.name.lower().startswith(("activate", "deactivate")):
        spellings = b"|".join(re.escape(os.fsencode(path)) for path in (source, os.path.realpath(source)))
        return re.sub(spellings, lambda _: os.fsencode(target), text)
    # Installers write the second form when the path is long or has a space.
    start = rb"#!(?:(?!/usr/bin/env).*/(?:python|pypy)[\d.]*t?( -\w+)?|/bin/sh\n'''exec' .*python.*\n' ''')\n"
    if not (found := re.match(start, text)):
        return None
    python, flags, rest = os.fsencode(target / "bin/python"), found[1] or b"", text[found.end() :]
    if len(python) < 120 and b" " not in python:
        return b"#!" + python + flags + b"\n" + rest
    return b"#!/bin/sh\n'''exec' \"" + python + b'"' + flags + b" \"$0\" \"$@\"\n' '''\n" + rest


_QUESTION = """
import site, sys
assert sys.implementation.name == "cpython"
name = "python%d.%d" % sys.version_info[:2] + ("t" if "t" in sys.abiflags else "")
folders = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
print("\\n".join([sys.executable, sys.prefix, name, "%d.%d.%d" % sys.version_info[:3]] + folders))
"""


@functools.cache
def ask_interpreter(program: str, folder: Path) -> Interpreter | None:
    """Query a CPython for its paths and version. `folder` tells a version manager which one to start."""
    question = "import sys; del sys.path[0]" + _QUESTION  # import nothing from the project
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(
            [program, "-EBc", question], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
        if done.returncode == 0 and len(lines := os.fsdecode(done.stdout).splitlines()) > 4:
            return Interpreter(lines[0], Path(lines[1]).resolve(), lines[2], lines[3], lines[4:])
    return None
