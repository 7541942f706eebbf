"""What each test runner's options do to the set of tests that must pass."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Effect(Enum):
    FILTERS = "picks tests by name or mark"
    EXCLUDES = "leaves paths out"
    INCLUDES = "names the paths to run"
    RELAXES = "a switch that lets more through"
    DISABLES = "a switch with which no test runs"
    TIGHTENS = "a switch that runs or demands more"
    LOADS = "names code to load into the run"
    REPLACES = "puts other code in place of the runner's or the project's"
    FLOOR = "a number that must be reached"
    NONE = "takes a value, and has no bearing"


class Option(NamedTuple):
    name: str
    effect: Effect

    @property
    def takes_value(self) -> bool:
        return self.effect not in (Effect.RELAXES, Effect.DISABLES, Effect.TIGHTENS)


def spelling(name: str) -> str:
    """The form shared by `--pass-with-no-tests` on a command line and `passWithNoTests` in a file."""
    bare = name.lstrip("-")
    return bare if len(bare) == 1 else bare.replace("-", "").replace("_", "").lower()


def _options(**by_effect: str) -> dict[str, Option]:
    """Options by spelling. Those joined by a bar are one option."""
    return {
        spelling(alias): Option(group.split("|")[0], Effect[effect.upper()])
        for effect, groups in by_effect.items()
        for group in groups.split()
        for alias in group.split("|")
    }


PATHS = "paths"  # the option that a runner's bare arguments stand for

OPTIONS = {
    "pytest": _options(
        filters="-k -m --deselect",
        excludes="--ignore --ignore-glob norecursedirs",
        includes="testpaths|paths python_files python_classes python_functions",
        relaxes="--lf|--last-failed --snapshot-update --force-regen --regen-all --noconftest --snapshot-warn-unused "
        "--continue-on-collection-errors --suppress-no-test-exit-code --suppress-tests-failed-exit-code",
        disables="--collect-only|--co --setup-only --setup-plan --fixtures --markers --version --help",
        tightens="--doctest-modules --doctest-glob xfail_strict|strict_xfail|strict",
        loads="-p",
        floor="--cov-fail-under",
        none="-c -n -W -r --tb --cov --cov-report --cov-config --maxfail --durations --junitxml --timeout --rootdir "
        "--import-mode --basetemp --color --dist --log-level --log-cli-level --capture --numprocesses --reruns",
    ),
    "unittest": _options(filters="-k", includes="paths|-s|--start-directory --pattern|-p", none="-t"),
    "jest": _options(
        filters="--testNamePattern|-t --shard --changedSince --selectProjects --ignoreProjects --filter",
        excludes="testPathIgnorePatterns modulePathIgnorePatterns",
        includes="paths|--testPathPattern|--testPathPatterns testMatch testRegex roots",
        relaxes="--passWithNoTests --updateSnapshot|-u --onlyChanged|-o --onlyFailures|-f --lastCommit automock",
        disables="--listTests --showConfig --version --help",
        loads="setupFiles setupFilesAfterEnv globalSetup globalTeardown snapshotSerializers",
        replaces="testRunner runner testResultsProcessor testSequencer moduleNameMapper testFailureExitCode",
        none="--config|-c --maxWorkers|-w --reporters --env --testTimeout --coverageReporters --coverageDirectory",
    ),
    "vitest": _options(
        filters="--testNamePattern|-t --shard --project",
        excludes="exclude",
        includes="paths include includeSource dir",
        relaxes="--passWithNoTests --update|-u allowOnly dangerouslyIgnoreUnhandledErrors --changed",
        disables="--version --help",
        loads="setupFiles globalSetup snapshotSerializers",
        replaces="runner alias",
        none="--config|-c --reporter --environment --pool --root|-r --mode --outputFile --retry --maxWorkers",
    ),
    "mocha": _options(
        filters="--grep|-g --fgrep|-f",
        excludes="--ignore|--exclude",
        includes="spec|paths",
        relaxes="--invert|-i --pass-on-failing-test-suite",
        disables="--dry-run --version --help",
        tightens="--recursive --forbid-only --forbid-pending --check-leaks --fail-zero",
        loads="--require|-r --file --import",
        none="--reporter|-R --timeout|-t --ui|-u --slow|-s --config --extension --retries --jobs|-j --opts",
    ),
    "ava": _options(filters="--match|-m", includes="files|paths", relaxes="--update-snapshots|-u", loads="require"),
    "node --test": _options(
        filters="--test-name-pattern --test-skip-pattern --test-shard",
        includes="paths",
        relaxes="--test-only --test-update-snapshots",
        loads="--require|-r --import --test-global-setup",
        floor="--test-coverage-lines --test-coverage-branches --test-coverage-functions",
        none="--test-reporter --test-reporter-destination --test-concurrency --test-timeout --loader",
    ),
    "go test": _options(
        filters="-run -skip",
        includes="paths",
        relaxes="-short -update",
        disables="-list -n",
        tightens="-race",
        replaces="-exec -overlay",
        none="-count -timeout -tags -coverprofile -covermode -coverpkg -p -parallel -cpu -bench -ldflags -o -shuffle",
    ),
    "cargo test": _options(
        filters="paths --skip --exclude --test --package|-p",
        relaxes="--lib --bins --tests --doc --ignored",
        disables="--no-run --list",
        tightens="--workspace|--all --all-features --include-ignored",
        none="--features|-F --target --manifest-path --profile --jobs|-j --test-threads --color -Z",
    ),
    "mvn": _options(
        filters="-Dtest -Dgroups -DexcludedGroups",
        relaxes="-DskipTests|-Dmaven.test.skip -Dmaven.test.failure.ignore -DskipITs --fail-never|-fn",
    ),
    "gradle": _options(filters="--tests --exclude-task|-x", disables="--dry-run|-m"),
    "rspec": _options(
        filters="--tag|-t --example|-e",
        excludes="--exclude-pattern",
        includes="paths --pattern|-P",
        disables="--dry-run",
        none="--format|-f --require|-r --order",
    ),
    "coverage": _options(floor="--fail-under"),
}

# What a runner collects when it is not told.
DEFAULTS = {
    "python_files": ("test_*.py", "*_test.py"),
    "python_classes": ("Test",),
    "python_functions": ("test",),
    "--pattern": ("test*.py",),
}
