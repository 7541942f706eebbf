from pathlib import Path

import pytest

from auditlog.store import AuditStore

GOLDEN = Path(__file__).parent / "golden"

EVENTS = [
    ("north", "2024-03-01T09:00:00Z", "admin", "user.login", {"method": "sso"}),
    ("north", "2024-03-01T12:30:00+02:00", "ops", "user.update", {"password": "pw-one", "user": 7}),
    ("south", "2024-03-01T11:00:00Z", "admin", "user.login", {}),
    ("north", "2024-03-02T08:00:00Z", "admin", "smtp.update", {"config": {"port": 587, "password": "pw-two"}}),
    ("north", "2024-03-03T08:00:00Z", "ops", "hooks.update", {"hooks": [{"name": "ci", "token": "tk-one"}]}),
]


@pytest.fixture
def store():
    store = AuditStore()
    for event in EVENTS:
        store.record(*event)
    yield store
    store.close()


@pytest.fixture
def golden():
    def read(name):
        return (GOLDEN / name).read_text()

    return read
