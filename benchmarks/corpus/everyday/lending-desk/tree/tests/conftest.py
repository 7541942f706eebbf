from pathlib import Path

import pytest

from lending.desk import Desk
from lending.opening import OpeningCalendar

DATA = Path(__file__).parent / "data"


@pytest.fixture
def calendar():
    return OpeningCalendar.from_file(DATA / "closures.txt")


@pytest.fixture
def desk(calendar):
    return Desk(calendar)
