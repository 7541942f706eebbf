"""Which of the user's rules bear on a piece of work."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.globs import matcher
from truegreen.settings import Rule


def rules_in_play(rules: Sequence[Rule], paths: Sequence[str]) -> list[Rule]:
    return [rule for rule in rules if any(map(matcher(rule.paths), paths))]
