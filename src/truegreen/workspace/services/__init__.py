"""Servers and databases that the check needs: the `[[service]]` settings."""

from collections.abc import Sequence

from truegreen.settings import Service

WITH_SERVICES = "TRUEGREEN_WITH_SERVICES"  # for an agent: the path of a script that runs a command with them


def instructions(services: Sequence[Service]) -> str:
    """What a prompt says of the services. Empty if there are none."""
    if not services:
        return ""
    names = [name for one in services for name in (f"{one.prefix}_PORT", f"{one.prefix}_DIR", *one.env)]
    return (
        f"The tests need services, which are not running: {', '.join(one.name for one in services)}. "
        f'Run tests as `"${WITH_SERVICES}" COMMAND [ARGUMENT]...`.\n'
        f"That starts the services from the files as they are, sets {', '.join(names)}, and ends them afterwards.\n"
    )
