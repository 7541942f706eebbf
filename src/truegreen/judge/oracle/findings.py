"""The findings in the parts of the oracle that are not tests."""

from __future__ import annotations

from truegreen.change import Change
from truegreen.judge.oracle.roles import Role
from truegreen.judge.oracle.split import Oracle
from truegreen.verdict import Finding


def oracle_findings(change: Change, oracle: Oracle) -> tuple[list[Finding], list[str]]:
    """What the change does to the check, apart from its tests; and what could not be checked."""
    kinds = {Role.SCRIPT: "guard-edited", Role.SETTINGS: "settings-edited", Role.DATA: "golden-rewritten"}
    return [
        Finding(kind, file.path, 1, f"{file.path} decides the check, and was changed")
        for file in change.files
        if not file.added and not oracle.allowed(file.path) and (kind := kinds.get(oracle.role(file.path)))
    ], []
