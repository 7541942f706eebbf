"""The Java names that the signals look for. Java tests are not cloned."""

from __future__ import annotations

from truegreen.languages.base import Case
from truegreen.languages.probing import Probing
from truegreen.languages.signal_names import SignalNames


class JavaProbing(Probing):
    names = SignalNames(
        matching_calls="equals|contains|startsWith|endsWith",
        comparison_methods="equals",
        environment="getenv",
        error_words="throw",
    )

    def failure(self, case: Case, text: str) -> str:
        return f'if (true) throw new AssertionError("{text}")'

    def import_lines(self, module: str, symbol: str) -> list[str]:
        return [f"import {module}.{symbol};"]


PROBING = JavaProbing()
