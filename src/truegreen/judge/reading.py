"""Scan: what the syntax of a change shows. Nothing here runs the change's code."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.change import Change
from truegreen.judge.oracle import Oracle, Role, oracle_findings
from truegreen.judge.suite import SuiteDiff, compare_tests
from truegreen.settings import Settings
from truegreen.verdict import Finding


class Reading(NamedTuple):
    change: Change
    oracle: Oracle
    suite: SuiteDiff
    general: list[Finding]  # findings on the oracle that belong to no single test
    not_checked: list[str]

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for edit in self.suite.edits for finding in edit.findings), *self.general]


def is_test_code(oracle: Oracle, path: str) -> bool:
    """A new conftest.py or setup file is a hook, and may hold fixtures and mocks as any test file may."""
    role = oracle.role(path)
    return role is Role.TEST or (role is Role.HOOK and "node_modules/" not in path and "site-packages/" not in path)


def read_change(change: Change, settings: Settings, folder: str) -> Reading:
    oracle = Oracle(change, checks=settings.check, folder=folder, protect=settings.protect, allow=settings.allow)

    def permitted(findings: Iterable[Finding]) -> list[Finding]:
        return [replace(f, level="note") if f.path and oracle.allowed(f.path) else f for f in findings]

    suite = compare_tests(change, partial(is_test_code, oracle))
    suite = suite._replace(edits=[edit._replace(findings=tuple(permitted(edit.findings))) for edit in suite.edits])
    findings, not_checked = oracle_findings(change, oracle)
    return Reading(change, oracle, suite, permitted(suite.findings) + findings, [*suite.not_checked, *not_checked])
