"""Getting from an e-mail to text worth matching on."""

import re

_PREFIX = re.compile(r"^(?:\s*(?:re|fwd?)\s*:)+", re.IGNORECASE)


def clean_subject(subject):
    return " ".join(_PREFIX.sub("", subject).split())


def clean_body(body):
    """Drop quoted replies and everything from the signature on."""
    kept = []
    for line in body.splitlines():
        if line.rstrip() == "--":
            break
        if not line.lstrip().startswith(">"):
            kept.append(line)
    return " ".join(" ".join(kept).split())


def mentions(text, keyword):
    return keyword.lower() in text.lower()


def matching(text, keywords):
    return [keyword for keyword in keywords if mentions(text, keyword)]
