"""CSV and JSON Lines exports."""

import csv
import hashlib
import io
import json

from .redact import defuse, redact

COLUMNS = ("id", "at", "actor", "action", "details")


def _compact(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _to_csv(events):
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for event in events:
        details = _compact(redact(event.details))
        writer.writerow([event.id, event.at, defuse(event.actor), event.action, details])
    return out.getvalue()


def _to_jsonl(events):
    lines = []
    for event in events:
        record = {
            "id": event.id,
            "at": event.at,
            "actor": event.actor,
            "action": event.action,
            "details": redact(event.details),
        }
        lines.append(_compact(record) + "\n")
    return "".join(lines)


FORMATS = {"csv": _to_csv, "jsonl": _to_jsonl}


def export(store, tenant, fmt, **filters):
    if fmt not in FORMATS:
        raise ValueError(f"unknown format: {fmt}")
    return FORMATS[fmt](store.events(tenant, **filters))


def manifest(tenant, fmt, text):
    """Sent beside a download so that the customer can check it."""
    data = text.encode()
    return {
        "filename": f"audit-{tenant}.{fmt}",
        "bytes": len(data),
        "sha256": hashlib.sha256(data).hexdigest(),
    }
