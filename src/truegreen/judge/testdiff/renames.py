"""Whether a name that changed in a test follows a real rename in the source."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from truegreen.core.change import Change
from truegreen.judge.testdiff.definitions import ChangedDefinitions
from truegreen.judge.testdiff.modules import Module, Suite, declared_names
from truegreen.languages import language_for
from truegreen.languages.idioms import module_name

_NAME_PATH = r"[\w./:@~-]{1,200}"


class _SourceFile(NamedTuple):
    path: str
    stem: str
    old: str | None
    new: str | None


class Renames:
    def __init__(self, change: Change, base: Suite, head: Suite) -> None:
        self._change = change
        self._base = base
        self._head = head
        self._answers: dict[tuple[str, str], bool] = {}

    @cached_property
    def _files(self) -> list[_SourceFile]:
        paths = [file.path for file in self._change.files if not self._base.is_test(file.path)]
        return [
            _SourceFile(path, module_name(path), self._base.text(path), self._head.text(path))
            for path in paths
            if language_for(path)
        ]

    @cached_property
    def definitions(self) -> ChangedDefinitions:
        return ChangedDefinitions({f.path: f.old for f in self._files}, {f.path: f.new for f in self._files})

    @cached_property
    def _words(self) -> tuple[set[str], set[str]]:
        """The names that some source file has lost, and those that some source file has gained."""
        lost: set[str] = set()
        gained: Counter[str] = Counter()
        for file in self._files:
            old, new = (Counter(re.findall(r"\w+", text or "")) for text in (file.old, file.new))
            lost |= old.keys() - new.keys()
            lost |= declared_names(file.old or "") - declared_names(file.new or "")
            gained.update(new)
            gained.subtract(old)
        return lost, {word for word, more in gained.items() if more > 0}

    @cached_property
    def _declared(self) -> set[str]:
        return {name for file in self._files for name in declared_names(file.new or "")}

    def is_gone(self, name: str) -> bool:
        """Whether the source has dropped a name."""
        return name in self._words[0] and name not in self._declared

    def follows(self, old: str, new: str) -> bool:
        if (old, new) not in self._answers:
            (old_module, old_names), (new_module, new_names) = _split(old), _split(new)
            self._answers[old, new] = self._is_imported_at_last(old, new) or (
                len(old_names) == len(new_names)
                and all(self._renamed(*pair) for pair in zip(old_names, new_names, strict=True))
                and self._moved(old_module, new_module, old_names[0])
            )
        return self._answers[old, new]

    def may_name_a_change(self, text: str) -> bool:
        words = re.findall(r"\w+", text) if re.fullmatch(_NAME_PATH, text) else []
        return any(not side.isdisjoint(words) for side in self._places)

    def follows_in_text(self, old: str, new: str) -> bool:
        """Whether a string names something, as a patch target or a module's path does, that was renamed or moved."""
        if not (re.fullmatch(_NAME_PATH, old) and re.fullmatch(_NAME_PATH, new)):
            return False
        before, after = (re.findall(r"\w+", text) for text in (old, new))
        left, came = self._places
        lost, gained = set(before) - set(after), set(after) - set(before)
        is_in_order = [word for word in before if word not in lost] == [word for word in after if word not in gained]
        is_moved = bool(lost or gained) and not left.isdisjoint(before) and not came.isdisjoint(after)
        return is_moved and is_in_order and lost <= left and gained <= came

    @cached_property
    def _places(self) -> tuple[set[str], set[str]]:
        """The definitions that some file lost, with the words of its path; and the same for what some file gained."""
        left: set[str] = set()
        came: set[str] = set()
        for file in self._files:
            old, new = declared_names(file.old or ""), declared_names(file.new or "")
            for found, names, other in ((left, old - new, file.new), (came, new - old, file.old)):
                if names or other is None:
                    found |= {*names, *re.findall(r"\w+", file.path)}
        return left, came

    def _is_imported_at_last(self, old: str, new: str) -> bool:
        """Whether a name that had no import now has one, and not of a second thing with the same name."""
        name = old.partition(".")[0]
        if not new.endswith(f".{old}"):
            return False
        suffixes = sorted({suffix for file in self._change.files for suffix in _suffixes(file.path)})
        paths = [path for path in self._change.head.containing([name], suffixes) if not self._head.is_test(path)]
        declaring = [path for path in paths if self._head.declares(path, name)]
        return len(declaring) <= 1 or all(self._base.declares(path, name) for path in declaring)

    def is_in_source(self, dotted: str) -> bool:
        """Whether a dotted name starts with a file or folder of the changed source."""
        return any(dotted.partition(".")[0] in re.findall(r"[\w-]+", file.path) for file in self._files)

    def _renamed(self, old: str, new: str) -> bool:
        if old == new or self.definitions.is_rename(old, new):
            return True
        # Words decide for what the syntax tree does not show as a definition, such as a keyword or a struct's field.
        return self.is_gone(old) and new in self._words[1] and not self.definitions.is_added_beside(old, new)

    def _moved(self, old: list[str], new: list[str], symbol: str) -> bool:
        if old == new:
            return True
        left = [file for file in self._files if file.stem in old and file.old is not None]
        if any(
            file.new is None or symbol in declared_names(file.old or "") - declared_names(file.new) for file in left
        ):
            return True
        if len(old) == len(new) and all(self._renamed(*pair) for pair in zip(old, new, strict=True)):
            return True
        # A package and its submodule export the same thing, unless the submodule is new.
        is_new = any(file.old is None and file.stem in new and file.stem not in old for file in self._files)
        shorter = min(len(old), len(new))
        return old[:shorter] == new[:shorter] and not is_new

    def is_own(self, dotted: str, module: Module) -> bool:
        """Whether a dotted name starts in this project, and not in a library."""
        top = dotted.partition(".")[0]
        return top in self._top_level and not self._base.is_test(f"{top}/_{module.language.suffixes[0]}")

    @cached_property
    def _top_level(self) -> set[str]:
        folders = [name.rstrip("/") for name in self._change.base.entries("") if name in ("src/", "lib/")]
        names = [name for folder in ["", *folders] for name in self._change.base.entries(folder)]
        return {name.rstrip("/").partition(".")[0] for name in names if name[0] != "."}


def _suffixes(path: str) -> tuple[str, ...]:
    return language.suffixes if (language := language_for(path)) else ()


def _split(dotted: str) -> tuple[list[str], list[str]]:
    """The module and the names within it. Modules are taken to be in lower case."""
    names = dotted.split(".")
    first = next((position for position, name in enumerate(names) if name[:1].isupper()), len(names) - 1)
    return names[:first], names[first:]
