"""Decides which files of a change look as if they hold a secret."""

from __future__ import annotations

import posixpath
import re

from truegreen.core.change import Change
from truegreen.core.text import TYPED_LIMIT, decode, is_binary
from truegreen.masking import Masker
from truegreen.masking.env_files import is_private_env_file
from truegreen.masking.search import without_examples

_SECRET_NAME = re.compile(
    r"id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.(pgpass|pypirc|htpasswd|git-credentials)|kubeconfig"
    r"|.+\.(key|p12|pfx|jks|keystore|kdbx|ppk|tfstate|tfstate\.backup|tfvars)"
    r"|\.?(secrets?|credentials?|token|(client[-_]secret|service[-_]?account).*)(\.(json|ya?ml|toml|ini|txt))?",
    re.IGNORECASE,
)


def secret_files(change: Change, mask: Masker) -> list[str]:
    """The files with a name such as `.env`, and those with a new line in which something would be masked."""
    return [file.path for file in change.files if not file.deleted and _looks_secret(change, file.path, mask)]


def has_secret_name(path: str) -> bool:
    name = posixpath.basename(path)
    return is_private_env_file(name) or bool(_SECRET_NAME.fullmatch(name))


def _looks_secret(change: Change, path: str, mask: Masker) -> bool:
    if has_secret_name(path):
        return True
    old, new = ((side.read(path) or b"")[:TYPED_LIMIT] for side in (change.base, change.head))
    if is_binary(new):
        return False
    known = set(decode(old).split("\n"))
    added = without_examples("\n".join(line for line in decode(new).split("\n") if line not in known))
    return mask(added) != added
