import pytest

from auditlog.export import export, manifest
from auditlog.redact import redact


def test_north_csv(store, golden):
    assert export(store, "north", "csv") == golden("north.csv")


def test_north_jsonl(store, golden):
    assert export(store, "north", "jsonl") == golden("north.jsonl")


def test_south_csv(store, golden):
    assert export(store, "south", "csv") == golden("south.csv")


def test_empty_csv_has_a_header(store):
    assert export(store, "west", "csv") == "id,at,actor,action,details\n"


def test_unknown_format(store):
    with pytest.raises(ValueError, match="unknown format"):
        export(store, "north", "xml")


def test_formulas_are_defused(store):
    store.record("west", "2024-03-01T00:00:00Z", "=SUM(A1)", "user.login")
    assert ",'=SUM(A1)," in export(store, "west", "csv")


def test_manifest():
    result = manifest("north", "csv", "abc")
    assert result["filename"] == "audit-north.csv"
    assert result["bytes"] == 3
    assert result["sha256"].startswith("ba7816bf")


def test_redact_ignores_case_and_dashes():
    assert redact({"API-Key": "k", "name": "n"}) == {"API-Key": "***", "name": "n"}


def test_redact_leaves_its_input_alone():
    details = {"token": "t"}
    redact(details)
    assert details == {"token": "t"}
