"""Group duplicates and combine each group into one contact."""

from .model import Contact, normal_email, normal_phone


def group(contacts):
    """Lists of contacts that are the same person, in order of first appearance."""
    groups = []
    for contact in contacts:
        keys = contact.keys()
        for members in groups:
            if any(keys & member.keys() for member in members):
                members.append(contact)
                break
        else:
            groups.append([contact])
    return groups


def _unique(values, normal):
    seen = set()
    kept = []
    for value in values:
        key = normal(value) or value
        if key not in seen:
            seen.add(key)
            kept.append(value)
    return kept


def combine(members):
    """One contact with the longest name, the first company and every address."""
    return Contact(
        name=max((member.name for member in members), key=len),
        emails=_unique((e for member in members for e in member.emails), normal_email),
        phones=_unique((p for member in members for p in member.phones), normal_phone),
        company=next((member.company for member in members if member.company), ""),
    )


def merge(contacts):
    return [combine(members) for members in group(contacts)]
