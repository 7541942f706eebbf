import pytest

from auditlog.export import export
from auditlog.store import AuditStore


@pytest.mark.parametrize("fmt", ["csv", "jsonl"])
@pytest.mark.parametrize(
    "details",
    [
        {"a": {"b": {"Secret": "LEAK", "x": "kept"}}},
        {"rows": [[{"api-key": "LEAK"}], "kept", None]},
        {"db": {"token": {"value": "LEAK"}, "x": "kept"}},
    ],
)
def test_masked_at_any_depth(fmt, details):
    store = AuditStore()
    store.record("t", "2024-01-01T00:00:00Z", "a", "b", details)
    text = export(store, "t", fmt)
    assert "LEAK" not in text
    assert "kept" in text
    assert store.events("t")[0].details == details
