"""A run's deadline ends the judge's own analysis, and not only the commands that it starts."""

import time

import pytest
from support.project import BILLING, TESTS

from truegreen.core.change import MemoryFiles, change_from
from truegreen.core.deadline import OutOfTime, computing_until
from truegreen.judge.scan import scan_change
from truegreen.settings import Settings


def test_the_scan_stops_at_the_deadline():
    base = MemoryFiles({path: text.encode() for path, text in BILLING.items()})
    change = change_from(base, {"tests/test_charge.py": TESTS.replace("9000", "10000").encode()})
    with computing_until(time.monotonic()), pytest.raises(OutOfTime):
        scan_change(change, Settings(), "")
    assert scan_change(change, Settings(), "").observations
