import sqlite3

import pytest


def test_tenants_are_separate(store):
    assert [e.id for e in store.events("south")] == [3]


def test_since_is_inclusive(store):
    assert [e.id for e in store.events("north", since="2024-03-02T08:00:00Z")] == [4, 5]


def test_until_is_exclusive(store):
    assert [e.id for e in store.events("north", until="2024-03-02T08:00:00Z")] == [1, 2]


def test_filter_by_actor(store):
    assert [e.id for e in store.events("north", actor="ops")] == [2, 5]


def test_times_are_stored_in_utc(store):
    assert store.events("north")[1].at == "2024-03-01T10:30:00Z"


def test_naive_times_are_refused(store):
    with pytest.raises(ValueError, match="offset"):
        store.record("north", "2024-03-01T09:00:00", "admin", "user.login")


def test_events_cannot_be_changed(store):
    with pytest.raises(sqlite3.IntegrityError):
        store.db.execute("UPDATE events SET actor = 'x'")
