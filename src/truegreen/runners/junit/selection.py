"""Narrows a run of Maven or Gradle to the wanted test classes, through the environment.

The other classes are excluded, so a wanted one still runs only where the build would have run it.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from truegreen.runners.base import Step
from truegreen.workspace.toolchains.jvm import GRADLE_SCRIPT

_TEST_SOURCE = re.compile(r"(?:.*/)?src/test/\w+/([\w/]+)\.(?:java|kt|groovy|scala)")
_FOR_FAILSAFE = re.compile(r"IT.*|.*IT(Case)?")
_GRADLE = """\
def skipped = new File(System.getenv('TRUEGREEN_SKIPPED_CLASSES')).readLines()
def patterns = skipped.collectMany { [it + '.class', it + '$*.class'] }
allprojects { tasks.withType(Test).configureEach { exclude(patterns) } }
"""


def narrow(step: Step, modules: tuple[str, ...], env: dict[str, str]) -> None:
    """Does nothing unless each wanted test is in the usual layout. `modules` are globs for the build's folders."""
    matches = [_TEST_SOURCE.fullmatch(case.path or "") for case in step.only or ()]
    if not matches or not all(matches):
        return
    wanted = {match[1] for match in matches if match}
    skipped = sorted(set(_plain_classes(step.site.folder, modules)) - wanted)
    _narrow_maven(step, wanted, skipped, env)
    env["TRUEGREEN_SKIPPED_CLASSES"] = _written(step.reports / "skipped-classes.txt", "\n".join(skipped))
    env[GRADLE_SCRIPT] = _written(step.reports / "select.gradle", _GRADLE)


def _narrow_maven(step: Step, wanted: set[str], skipped: list[str], env: dict[str, str]) -> None:
    patterns = [f"%regex[{name}\\.class]" for name in skipped]
    if all(len(case.name) <= 2 for case in step.only or ()):
        patterns.append("**/*$*")  # the default, which any other exclusion replaces
    excludes = _written(step.reports / "excludes.txt", "\n".join(patterns))
    options = [f"-D{plugin}.excludesFile={excludes}" for plugin in ("surefire", "failsafe") if skipped]
    if step.add and not any(_FOR_FAILSAFE.fullmatch(posixpath.basename(name)) for name in wanted):
        # A new class runs whatever its name is, and modules that lack it do not fail.
        names = ",".join(name.replace("/", ".") for name in sorted(wanted))
        options += [f"-Dtest={names}", "-Dsurefire.failIfNoSpecifiedTests=false"]
    usable = (option for option in options if not re.search(r"\s", option))  # Maven splits the variable at spaces
    env["MAVEN_OPTS"] = " ".join([env.get("MAVEN_OPTS", ""), *usable]).strip()


def _plain_classes(folder: Path, modules: tuple[str, ...]) -> Iterator[str]:
    """The test sources as `package/Class`, without suites: a wanted class may run only as a member of one."""
    for file in (file for module in modules for file in folder.glob(f"{module}src/test/*/**/*.*")):
        found = _TEST_SOURCE.fullmatch(file.relative_to(folder).as_posix())
        if found and file.is_file() and b"Suite" not in file.read_bytes():
            yield found[1]


def _written(file: Path, text: str) -> str:
    file.write_text(text, encoding="utf-8")
    return str(file)
