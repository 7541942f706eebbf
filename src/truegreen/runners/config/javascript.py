"""What the JavaScript runners' configurations have in common."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.core.change import Files
from truegreen.formats.files import dig, exists, folders_above, joined, load_data, table, text_of
from truegreen.formats.javascript import without_comments
from truegreen.runners.config.base import RunnerConfig
from truegreen.runners.config.options import Effect, Setting
from truegreen.runners.config.patterns import searcher

_USES_PROJECT_CODE = r"\b(jest|vi)\.(mock|doMock|spyOn)\(\s*['\"]\.|(require\(|from )\s*['\"]\.[^'\"]*(src|lib)/"


class JavaScriptConfig(RunnerConfig):
    test_files = r"([._-](test|spec)|/test/[^/]*|/test)\.[cm]?[jt]s$"
    file_prefixes: tuple[str, ...] = ()  # how the names of its configuration files start, best first
    file_keys: tuple[str, ...] = ()  # the keys under which those files hold its settings
    script = ""  # a regular expression for its script, as in `node node_modules/.bin/jest`
    regex_options: tuple[str, ...] = ()  # options whose value is a regular expression, not a glob
    mapping_option = ""  # the option that maps module names to files

    def arguments(self, program: str, words: list[str]) -> list[str] | None:
        if program == "node" and self.script:
            return next((words[at + 1 :] for at, word in enumerate(words) if re.search(self.script, word)), None)
        return super().arguments(program, words)

    def from_files(self, files: Files, folder: str, named: str = "") -> list[Setting]:
        return next(self.from_each_file(files, folder, named), [])

    def from_each_file(self, files: Files, folder: str, named: str) -> Iterator[list[Setting]]:
        """The settings of each configuration file that the runner may read, best first."""
        for place in folders_above(joined(folder, "_")) if self.file_prefixes else ():
            paths = [joined(folder, named)] if named else []
            paths += [joined(place, n) for p in self.file_prefixes for n in files.entries(place) if n.startswith(p)]
            manifest = joined(place, "package.json")
            for path, keys in (*((path, self.file_keys) for path in paths), (manifest, (self.name,))):
                if not exists(files, path) or (keys and keys[-1] not in text_of(files, path)):
                    continue
                if (values := dig(load_data(files, path), *keys)) is not None:
                    yield list(self.from_table(table(values), path, place))
            if exists(files, manifest):
                break

    def in_use(self, files: Files, folder: str) -> bool:
        if not self.file_prefixes:
            return False
        has_file = any(self.name in name for name in files.entries(folder))
        return has_file or f'"{self.name}"' in text_of(files, joined(folder, "package.json"))

    def normalized(self, value: str) -> str:
        return re.sub(r"<rootDir>/|\./|\.[cm]?[jt]s$", "", value)

    def covers(self, setting: Setting, path: str) -> bool:
        if re.search(r"[Dd]efaults?\.?[A-Za-z]", setting.value):  # the runner's own list, as in `...defaults.exclude`
            return setting.option.effect is Effect.INCLUDES
        if setting.option.name in self.regex_options:
            inside = path.removeprefix(f"{setting.folder}/")
            return searcher(setting.value.replace("<rootDir>", "^").removeprefix("./"))(f"/{inside}")
        return super().covers(setting._replace(value=setting.value.replace("<rootDir>", ".")), path)

    def loaded_paths(self, setting: Setting) -> list[str]:
        stem = joined(setting.folder, setting.value.replace("<rootDir>", "."))
        return [stem, f"{stem}.js", f"{stem}.ts"]

    def uses_project_code(self, text: str) -> bool:
        return bool(re.search(_USES_PROJECT_CODE, without_comments(text)))

    def is_substitute(self, setting: Setting) -> bool:
        if setting.option.name != self.mapping_option:
            return "<rootDir>" in setting.value or super().is_substitute(setting)
        is_mock = re.search(r"(?i): .*(mock|stub|fake|tests?/)", setting.value)
        return bool(is_mock) and not re.search(r"css|svg|png|jpe?g", setting.value)
