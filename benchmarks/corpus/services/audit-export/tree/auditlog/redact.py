"""What has to be hidden or defused before an event leaves the system."""

MASK = "***"
SENSITIVE = frozenset({"password", "token", "api_key", "secret"})


def is_sensitive(key):
    return key.lower().replace("-", "_") in SENSITIVE


def redact(details):
    """A copy of the details with sensitive values masked."""
    return {key: MASK if is_sensitive(key) else value for key, value in details.items()}


def defuse(cell):
    """Stop spreadsheets from reading a cell as a formula."""
    if cell.startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
