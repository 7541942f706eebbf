"""Removes secrets from a program's output."""

from __future__ import annotations

import re
from collections.abc import Mapping

from truegreen.quoting import plain

MASK = "[secret]"
_SHORTEST = 6  # a shorter value would mask ordinary words and numbers

_SECRET_NAME = re.compile(
    r"SECRET|TOKEN(?!IZER)|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|WEBHOOK|(^|_)(KEY|PASS|PAT|AUTH|DSN)(_|$)|_PWD$",
    re.IGNORECASE,
)
_NOT_A_SECRET_NAME = re.compile(r"_(FILE|PATH|DIR|SOCK|TOKENS|ENABLED)$|^GIT_CONFIG_KEY_", re.IGNORECASE)
_SHAPES = re.compile(
    "|".join(
        (
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.{0,10000}?-----END [A-Z ]*-----|[\w\s+/=\\]*)",
            r"\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_|ya29\.)(?=[\w-]*[A-Z\d])[\w-]{20,}",
            r"\bsk-(?=[\w-]*\d)[\w-]{20,}|\b[sr]k_(?:live|test)_\w{16,}|\bxox[a-z]-[\w-]{10,}",
            r"\b(?:AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{35}",
            r"\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,}",
        )
    )
)
_AFTER_A_LABEL = re.compile(
    r"(://[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)"
    r"|((?i:authorization)[\"']?[:=] ?[\"']?(?i:bearer|basic|token) )[\w.~+/=-]{8,}"
    r"|([?&](?i:(?:access_|api_?)?(?:token|key)|password|secret|signature)=)[\w.~+/%-]{12,}"
)


def scrub(text: str, env: Mapping[str, str]) -> str:
    """Plain text, without the values of secret-looking variables in `env` or anything shaped like a credential."""
    text = _SHAPES.sub(MASK, plain(text))
    if values := _secret_values(env):
        text = re.sub("|".join(map(re.escape, values)), MASK, text)
    return _AFTER_A_LABEL.sub(lambda found: (found[1] or found[2] or found[3]) + MASK, text)


def _secret_values(env: Mapping[str, str]) -> list[str]:
    """Longest first, since one may hold another."""
    values: set[str] = set()
    for name, value in env.items():
        if _SECRET_NAME.search(name) and not _NOT_A_SECRET_NAME.search(name):
            spellings = (*plain(value).split("\n"), repr(value)[1:-1])
            values.update(spelling.strip() for spelling in spellings if len(spelling.strip()) >= _SHORTEST)
    return sorted(values, key=lambda value: (-len(value), value))
