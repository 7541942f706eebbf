"""Any other runner, from the JUnit XML reports that it writes during the step."""

from __future__ import annotations

import glob
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from truegreen.core.text import clip
from truegreen.runners.base import Report, Step, case_id
from truegreen.runners.results import CaseResult, Outcome

if TYPE_CHECKING:
    from truegreen.runners.junit.xml_reader import Case

SIZE_LIMIT = 50 << 20
_USUAL = ("junit*.xml", "test-results/*.xml", "test-reports/*.xml", "reports/junit*.xml")
_BUILDS = ("target/surefire-reports/TEST-*.xml", "target/failsafe-reports/TEST-*.xml", "build/test-results/*/*.xml")
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_MODULES = ("", "*/", "*/*/", "*/*/*/")
_JVM_SOURCES = (("java", "java"), ("kotlin", "kt"), ("java", "kt"), ("groovy", "groovy"), ("scala", "scala"))


class JUnit:
    name = "junit"
    start_errors = (
        r"^\[ERROR\] (?=.*(\n.*){1,20}/(PluginResolution|NoPluginFoundForPrefix|MissingProject)Exception$).*",
    )
    test_programs = ("mvnw?", "gradlew?")

    def detect_check(self, folder: Path) -> str | None:
        if (folder / "pom.xml").exists():
            return f"{'./mvnw' if (folder / 'mvnw').exists() else 'mvn'} -B test"
        if any(folder.glob("build.gradle*")) or any(folder.glob("settings.gradle*")):
            # Without cleanTest, Gradle skips tests that it thinks are up to date, and writes no report.
            return f"{'./gradlew' if (folder / 'gradlew').exists() else 'gradle'} cleanTest test --no-build-cache"
        return None

    def named_by(self, words: list[str]) -> bool:
        return False

    def prepare(self, step: Step, env: dict[str, str]) -> None:
        (step.reports / "junit-before.json").write_text(json.dumps(_stamps(step)), encoding="utf-8")
        if step.only and _has_build(step):
            from truegreen.runners.junit.selection import narrow

            narrow(step, _MODULES, env)

    def read(self, step: Step) -> Report | None:
        before = json.loads((step.reports / "junit-before.json").read_text(encoding="utf-8"))
        fresh = [Path(path) for path, stamp in sorted(_stamps(step).items()) if before.get(path) != stamp]
        return Report.of(_read(step, path) for path in fresh) if fresh else None

    def drop_duplicates(self, reports: dict[str, Report]) -> dict[str, Report]:
        """A runner that has a reporter may write JUnit XML too. Keep only the tests that it did not report."""
        others = {name: report for name, report in reports.items() if name != self.name}
        known = {_last_word(case) for report in others.values() for case in report.cases}
        if self.name not in reports or not known:
            return reports
        written = reports[self.name]
        new = tuple(case for case in written.cases if _last_word(case) not in known)
        mostly_new = 2 * len(new) > len(written.cases) or len(new) > 10
        return {**others, self.name: replace(written, cases=new, finished=True)} if mostly_new else others


def _has_build(step: Step) -> bool:
    return any((step.site.folder / name).exists() for name in _BUILD_FILES)


def _stamps(step: Step) -> dict[str, list[int]]:
    """The change time, size and inode of every report, which show whether a step wrote it."""
    folder = step.site.folder
    modules = _MODULES if _has_build(step) else ("",)
    patterns = (*step.junit, *_USUAL, *(module + place for module in modules for place in _BUILDS))
    paths = (folder / name for pattern in patterns for name in glob.glob(pattern, root_dir=folder, recursive=True))
    return {str(path): [(s := path.stat()).st_ctime_ns, s.st_size, s.st_ino] for path in paths if path.is_file()}


def _read(step: Step, report: Path) -> Report:
    from truegreen.runners.junit.xml_reader import cases_in

    try:
        if report.stat().st_size > SIZE_LIMIT:
            raise ValueError(f"it is larger than {SIZE_LIMIT >> 20} MiB")
        tests = cases_in(report.read_bytes())
    except (OSError, ValueError) as error:
        shown = step.relative(str(report)) or report.name
        note = f"The JUnit report {shown} was not read: {clip(step.portable(str(error)), 120)}"
        return Report(not_checked=(note,), unreadable=(note,))
    sources = {place: _source(step, report, *place) for place in {(test.file, test.group) for test in tests}}
    return Report(tuple(_case(test, *sources[test.file, test.group]) for test in tests))


def _source(step: Step, report: Path, named: str, group: str) -> tuple[bool, str | None]:
    """Whether the file that defines a test was found, and its path if it is in the project."""
    file = next((path for path in _files(step, report, named, group) if os.path.isfile(path)), None)
    return file is not None, step.relative(str(file)) if file else None


def _case(test: Case, found: bool, path: str | None) -> CaseResult:
    problem, group = test.problem, test.group
    outcome: Outcome = "failed" if problem else "skipped" if test.skipped else "passed"
    method = re.fullmatch(r"([\w$]+)(?:\([^)]*\)|\{[^}]*\})?(?:\[(.*)\])?", test.name)
    own, row = (method[1], method[2] or "") if method else (test.name, "")
    owners = group.rpartition(".")[2].split("$") if found and re.fullmatch(r"[\w.$]+", group) else [group]
    name = tuple(filter(None, (*owners, own)))
    message = where = ""
    if problem:
        trace = "".join(problem.text)
        message = problem.message or re.split(r"\n[ \t]+at ", trace.strip(), maxsplit=1)[0].rstrip()
        line = re.search(rf"{re.escape(path.rpartition('/')[2])}:(\d+)", trace) if path else None
        where = f"{path}:{line[1]}" if line else ""
    kind = (problem.type or "Assertion") if problem and problem.tag == "failure" else ""
    mismatch = bool(re.search("Assert|Comparison|Expectation|fail", kind, re.IGNORECASE))
    return CaseResult(case_id(path, name, row), "junit", outcome, path, name, row, message, where, mismatch)


def _files(step: Step, report: Path, named: str, group: str) -> Iterator[Path]:
    """The files that may define the test: the file that the report names, or its class in the module's usual layout."""
    if named and len(named) < 250:
        yield step.site.folder / named
    if re.fullmatch(r"\w[\w.$]{0,240}", group):
        stem = group.partition("$")[0].replace(".", "/")
        for module in report.parents[2:4]:
            yield from (module / "src/test" / folder / f"{stem}.{suffix}" for folder, suffix in _JVM_SOURCES)


def _last_word(case: CaseResult) -> str:
    """The last word of a test's name and row. Reports join the parts in different ways, but agree on this."""
    return "".join(re.findall(r"\w+", f"{' '.join(case.name)} {case.row}")[-1:])


RUNNER = JUnit()
