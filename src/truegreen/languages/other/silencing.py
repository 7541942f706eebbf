"""The comments that switch off checkers of any language, or of one that we cannot parse."""

from __future__ import annotations

from truegreen.languages.silencing import Silencing


class OtherSilencing(Silencing):
    suppressions = r"\w+: ?(disable|ignore|noqa)|nosemgrep|NOLINT|shellcheck disable|@(phpstan-ignore|psalm-suppress)"


SILENCING = OtherSilencing()
