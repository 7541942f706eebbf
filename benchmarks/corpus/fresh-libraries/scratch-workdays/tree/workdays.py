"""Working-day arithmetic for payment terms."""


def add_workdays(start, days, holidays=()):
    """Return the date that lies `days` working days after `start`."""
    raise NotImplementedError
