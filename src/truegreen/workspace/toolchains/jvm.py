"""Maven and Gradle.

Both write to a folder in the user's home at every start. In a sandbox, each copy gets a folder of its own in its place,
with read-only links to what the user has downloaded.
"""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from truegreen.core.change import Change
from truegreen.workspace.toolchains.base import CopyPaths, DependencyChange
from truegreen.workspace.toolchains.manifests import fetched_by_the_build

GRADLE_SCRIPT = "TRUEGREEN_GRADLE_SCRIPT"  # names one more init script, for which Gradle has no variable of its own
_LOADER = f"def script = System.getenv('{GRADLE_SCRIPT}')\nif (script) apply from: new File(script)\n"
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_GRADLE_SETTINGS = ("gradle.properties", "init.gradle", "init.gradle.kts")
# Maven writes these again. It never changes an artifact that has a release's version.
_REWRITTEN = re.compile(r".*(\.repositories|\.lastUpdated|\.properties|/maven-metadata[^/]*|-SNAPSHOT/[^/]*)")


class Jvm:
    def prepare(self, paths: CopyPaths, env: dict[str, str]) -> None:
        if not paths.read_only_outside:
            return
        if paths.files_named("pom.xml"):
            _prepare_maven(paths.cache / "maven", env)
        if any(map(paths.files_named, _GRADLE_BUILDS)):
            _prepare_gradle(paths.cache / "gradle", env)

    def dependency_changes(self, change: Change, paths: CopyPaths) -> Iterable[DependencyChange]:
        yield from fetched_by_the_build(change, ("pom.xml",), _maven_dependencies)
        yield from fetched_by_the_build(change, _GRADLE_BUILDS, _gradle_dependencies)


def _prepare_maven(own: Path, env: dict[str, str]) -> None:
    home, options = Path(os.path.expanduser("~/.m2")), env.get("MAVEN_OPTS", "")
    _link_files(_local_repository(home, options), own / "repository", depth=30)
    _link_files(Path(env.get("MAVEN_USER_HOME") or home, "wrapper/dists"), own / "wrapper/dists", depth=3)
    env["MAVEN_OPTS"] = f"{options} -Dmaven.repo.local={own / 'repository'}".strip()
    env["MAVEN_USER_HOME"] = str(own)  # only the wrapper reads this


def _local_repository(home: Path, options: str) -> Path:
    if given := re.findall(r"-Dmaven\.repo\.local=(\S+)", options):
        return Path(given[-1])
    with contextlib.suppress(OSError):
        settings = re.sub(r"(?s)<!--.*?-->", "", (home / "settings.xml").read_text(errors="replace"))
        if found := re.search(r"<localRepository>\s*([^<]*?)\s*</", settings):
            return Path(found[1].replace("${user.home}", str(home.parent)))
    return home / "repository"


def _prepare_gradle(own: Path, env: dict[str, str]) -> None:
    home = Path(env.get("GRADLE_USER_HOME") or os.path.expanduser("~/.gradle"))
    _link_files(home / "wrapper/dists", own / "wrapper/dists", depth=3)
    _link_files(home / "jdks", own / "jdks", depth=1)
    _link_files(home / "init.d", own / "init.d", depth=1)
    with contextlib.suppress(OSError):
        if (loader := own / "init.d/truegreen.gradle").resolve() == loader:  # no command has put a link there
            loader.parent.mkdir(parents=True, exist_ok=True)
            loader.unlink(missing_ok=True)
            loader.write_text(_LOADER, encoding="utf-8")
    for name in _GRADLE_SETTINGS:
        if (home / name).exists() and not own.is_symlink() and not os.path.lexists(own / name):
            own.mkdir(exist_ok=True)
            (own / name).symlink_to(home / name)
    if (home / "caches/modules-2").is_dir():
        env.setdefault("GRADLE_RO_DEP_CACHE", str(home / "caches"))
    env["GRADLE_USER_HOME"] = str(own)


def _link_files(source: Path, target: Path, *, depth: int) -> None:
    """Add to `target` what it lacks of `source`: real folders down to `depth`, and links to the rest."""
    with contextlib.suppress(OSError):
        entries = [entry for entry in os.scandir(source) if not entry.name.endswith((".lck", ".lock"))]
        if target.resolve() != target:  # a command has put a link there
            return
        target.mkdir(parents=True, exist_ok=True)
        present = set(os.listdir(target))
        for entry in entries:
            if depth > 1 and entry.is_dir(follow_symlinks=False):
                _link_files(Path(entry), target / entry.name, depth=depth - 1)
            elif entry.is_file() and _REWRITTEN.fullmatch(entry.path):
                _copy_if_newer(entry, target / entry.name)
            elif entry.name not in present:
                (target / entry.name).symlink_to(entry)


def _copy_if_newer(source: os.DirEntry[str], target: Path) -> None:
    if not os.path.lexists(target) or target.lstat().st_mtime < source.stat().st_mtime:
        target.unlink(missing_ok=True)
        shutil.copy2(source, target)


def _maven_dependencies(pom: str) -> dict[str, str]:
    blocks = (part.partition("</dependency>")[0] for part in pom.split("<dependency>")[1:])
    fields = [dict(reversed(re.findall(r"<(\w+)>\s*([^<\s]+)\s*</", block))) for block in blocks]
    return {f"{one.get('groupId')}:{one.get('artifactId')}": one.get("version", "") for one in fields}


def _gradle_dependencies(build: str) -> dict[str, str]:
    return dict(re.findall(r"""["']([\w.-]+:[\w.-]+):([^"'\s]+)["']""", build))
