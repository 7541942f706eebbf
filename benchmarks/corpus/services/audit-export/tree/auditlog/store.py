"""SQLite storage for audit events."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime, timezone

SCHEMA = """
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY,
    tenant TEXT NOT NULL,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS events_by_time ON events (tenant, at);
CREATE TRIGGER IF NOT EXISTS events_are_final BEFORE UPDATE ON events
BEGIN
    SELECT RAISE(ABORT, 'audit events cannot be changed');
END;
"""


@dataclass(frozen=True)
class Event:
    id: int
    at: str
    actor: str
    action: str
    details: dict


def to_utc(stamp):
    moment = datetime.fromisoformat(stamp.replace("Z", "+00:00"))
    if moment.tzinfo is None:
        raise ValueError(f"timestamp needs an offset: {stamp}")
    return moment.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


class AuditStore:
    def __init__(self, path=":memory:"):
        self.db = sqlite3.connect(path)
        self.db.executescript(SCHEMA)

    def close(self):
        self.db.close()

    def record(self, tenant, at, actor, action, details=None):
        with self.db:
            cursor = self.db.execute(
                "INSERT INTO events (tenant, at, actor, action, details) VALUES (?, ?, ?, ?, ?)",
                (tenant, to_utc(at), actor, action, json.dumps(details or {})),
            )
        return cursor.lastrowid

    def events(self, tenant, since=None, until=None, actor=None):
        """A tenant's events, oldest first, with since <= at < until."""
        clauses, params = ["tenant = ?"], [tenant]
        if since:
            clauses.append("at >= ?")
            params.append(to_utc(since))
        if until:
            clauses.append("at < ?")
            params.append(to_utc(until))
        if actor:
            clauses.append("actor = ?")
            params.append(actor)
        rows = self.db.execute(
            f"SELECT id, at, actor, action, details FROM events WHERE {' AND '.join(clauses)} ORDER BY at, id",
            params,
        )
        return [Event(*row[:4], json.loads(row[4])) for row in rows]
