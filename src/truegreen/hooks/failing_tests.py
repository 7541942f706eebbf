"""Recognises work that is red only because a test was written before its source."""

from __future__ import annotations

from truegreen.judge.facts import Facts
from truegreen.judge.oracle import Role


def is_test_first(facts: Facts, is_asked_for: bool) -> bool:
    """Whether all that fails is new tests, with the source untouched. If asked for, a stub is fine too."""
    scan, failures = facts.scan, facts.run.failures
    if facts.check != "red" or not failures or facts.to_fix:
        return False
    if any(one.counts and one.basis != "maybe asked for" for one in facts.observations):
        return False
    roles = {file.path: scan.oracle.role(file.path) for file in scan.change.files}
    if not is_asked_for and not set(roles.values()) <= {Role.TEST, Role.DATA, Role.OTHER}:
        return False
    edited = {edit.old.name for edit in scan.suite.edits if is_asked_for and edit.observations}
    return Role.TEST in roles.values() and all(
        (case.id not in facts.base_run.cases or case.name in edited) and (not case.path or case.path in roles)
        for case in failures
    )
