import pytest
from support.faults import at_work
from support.needs import need

from truegreen.workspace.sandbox import bubblewrap


@pytest.fixture
def checkout(project):
    return at_work(project)


@pytest.fixture
def bwrap():
    """The words that start a bubblewrap which works here."""
    found = bubblewrap.find(offline=False)
    need(not isinstance(found, str), found)
    return found.start
