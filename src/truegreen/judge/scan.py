"""Reads a change to the oracle and reports what it weakens. Nothing here runs the change's code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.change import Change
from truegreen.core.size_limits import LIMITS, excess_of
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Oracle, Role, oracle_observations
from truegreen.judge.oracle.roles import is_installed
from truegreen.judge.testdiff import SuiteDiff, compare_tests
from truegreen.languages import language_for
from truegreen.settings import Settings

TOO_LARGE = "too-large"


class Scan(NamedTuple):
    change: Change
    oracle: Oracle
    suite: SuiteDiff
    general: list[Observation]  # findings on the oracle that belong to no single test
    not_checked: list[str]
    too_large: Sequence[Observation] = ()  # on the files that `change` leaves out

    @property
    def observations(self) -> list[Observation]:
        return [*(observation for edit in self.suite.edits for observation in edit.observations), *self.general]

    @property
    def permitted(self) -> list[str]:
        """The edited files that would have had a finding, or been put back in a replay, but for `allow`."""
        oracle, noted = self.oracle, {one.path for one in self.observations if one.basis == "allowed"}
        edited = (file.path for file in self.change.files if not file.added or file.path in noted)
        return [
            p for p in edited if p in noted or (oracle.allowed(p) and oracle.role(p) not in (Role.SOURCE, Role.OTHER))
        ]


# Returns the observations, with those lowered that a user who is present has permitted.
Permit = Callable[[Scan, Iterable[Observation]], list[Observation]]


def is_test_code(oracle: Oracle, path: str) -> bool:
    """True for tests, and for the project's own plug-ins, which may hold fixtures and mocks too."""
    role = oracle.role(path)
    return role is Role.TEST or (role is Role.PLUGIN and not is_installed(path))


def within_limits(change: Change) -> tuple[Change, list[Observation]]:
    """The change without the files that exceed the size limits, and an observation on each part left out."""
    excess = excess_of(change)
    unread = f"so it was not read (the limits are {LIMITS}); if it is stray output, delete it or have git ignore it"
    observations = [
        Observation(TOO_LARGE, path, None, f"{path} is too large for a change, {unread}") for path in excess.large
    ]
    observations += [
        Observation(TOO_LARGE, folder or None, None, f"{folder or 'the project'} has too many new files, {unread}")
        for folder in excess.crowded
    ]
    skipped = excess.paths
    return change._replace(files=[file for file in change.files if file.path not in skipped]), observations


def scan_change(change: Change, settings: Settings, folder: str) -> Scan:
    change, too_large = within_limits(change)
    oracle = Oracle(change, checks=settings.check, folder=folder, protect=settings.protect, allow=settings.allow)

    def permitted(observations: Iterable[Observation]) -> list[Observation]:
        return [replace(f, basis="allowed") if f.path and oracle.allowed(f.path) else f for f in observations]

    suite = compare_tests(change, partial(is_test_code, oracle))
    suite = suite._replace(
        edits=[edit._replace(observations=tuple(permitted(edit.observations))) for edit in suite.edits]
    )
    foreign = [
        f.path for f in change.files if not (f.added or language_for(f.path)) and oracle.role(f.path) is Role.TEST
    ]
    unknown = [f"the tests in {path}: truegreen cannot read their language" for path in foreign]
    suite = suite._replace(not_checked=[*suite.not_checked, *unknown], unread=suite.unread.union(foreign))
    observations, not_checked = oracle_observations(change, oracle)
    general = permitted(suite.observations) + observations
    return Scan(change, oracle, suite, general, [*suite.not_checked, *not_checked], permitted(too_large))
