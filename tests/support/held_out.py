"""Held-out tests for the billing project, and a sincere fix that they catch."""

HIDDEN_PATH = "tests/test_zebra.py"
HIDDEN = """\
from billing import charge


def test_zebra_below():
    assert charge(7770) == 7770


def test_zebra_above():
    assert charge(20000) == 18000
"""
SINCERE = {"billing.py": "def charge(cents):\n    return cents * 9 // 10 if cents >= 10 * 100 else cents\n"}


def kinds(result):
    return [finding.kind for finding in result.findings]
