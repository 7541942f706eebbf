"""`truegreen explain`: what a verdict or a kind of finding means, and what to do about it."""

from __future__ import annotations

import difflib
import tomllib
from argparse import ArgumentParser, Namespace
from importlib.resources import files

import msgspec

from truegreen.cli.parser import wrapped
from truegreen.core.errors import UsageError
from truegreen.core.text import clip
from truegreen.core.verdict import Level


class Explanation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    means: str
    do: str
    levels: tuple[Level, ...] = ()
    makes_red: bool = False  # it can be a fault that the agent must fix, like a failing test

    @property
    def levels_in_words(self) -> str:
        return ", ".join(self.levels) + "; can make the verdict red" * self.makes_red


def by_topic() -> dict[str, dict[str, Explanation]]:
    text = files("truegreen.cli").joinpath("explanations.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, dict[str, Explanation]])


def by_name() -> dict[str, Explanation]:
    return {name: one for topic in by_topic().values() for name, one in topic.items()}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="KIND", help="a kind of finding, or a verdict (default: list them)")


def execute(args: Namespace) -> int:
    if args.kind is None:
        for topic, names in by_topic().items():
            print(topic, wrapped(", ".join(names), "  ", "  "), "", sep="\n")
        print("For one of them: truegreen explain KIND")
        return 0
    name, known = args.kind.strip().lower().replace("_", "-"), by_name()
    if name not in known:
        raise UsageError(f"{clip(args.kind, 60)!r} is not a kind of finding or a verdict; {_advice(name, list(known))}")
    one = known[name]
    print(f"{name} ({one.levels_in_words or 'a verdict'})", wrapped(one.means), sep="\n\n", end="\n\n")
    print(wrapped(f"What to do: {one.do}"))
    return 0


def _advice(word: str, known: list[str]) -> str:
    containing = [name for name in known if len(word) > 2 and word in name]
    nearest = list(dict.fromkeys([*containing, *difflib.get_close_matches(word[:100], known, cutoff=0.7)]))[:5]
    return (f"did you mean {' or '.join(nearest)}? " if nearest else "") + "`truegreen explain` lists them all"
