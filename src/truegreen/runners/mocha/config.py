"""Mocha's options and configuration files."""

from __future__ import annotations

import posixpath

from truegreen.core.change import Files
from truegreen.formats.files import joined, text_of
from truegreen.formats.shell import words_of
from truegreen.runners.config.base import Run
from truegreen.runners.config.javascript import JavaScriptConfig
from truegreen.runners.config.options import Setting, option_table


class MochaConfig(JavaScriptConfig):
    name = "mocha"
    options = option_table(
        filters="--grep|-g --fgrep|-f",
        excludes="--ignore|--exclude",
        includes="spec|paths",
        relaxes="--invert|-i --pass-on-failing-test-suite",
        disables="--dry-run --version --help",
        tightens="--recursive --forbid-only --forbid-pending --check-leaks --fail-zero",
        loads="--require|-r --file --import",
        none="--reporter|-R --timeout|-t --ui|-u --slow|-s --config --extension --retries --jobs|-j --opts",
    )
    file_prefixes = (".mocharc",)
    script = r"/_?mocha(\.js)?$"

    def from_files(self, files: Files, folder: str, named: str = "") -> list[Setting]:
        """mocha joins its first file with package.json. Before version 8 it read mocha.opts too."""
        each = list(self.from_each_file(files, folder, named))
        in_manifest = [setting for found in each[1:] for setting in found if setting.path.endswith("package.json")]
        opts = joined(folder, "test/mocha.opts")
        legacy = self.from_arguments(words_of(text_of(files, opts).replace("\n", " ")), opts, folder)
        return [*(each[0] if each else ()), *in_manifest, *legacy]

    def collects_by_default(self, folder: str, path: str) -> bool:
        return posixpath.dirname(path) == joined(folder, "test")

    def is_implied(self, setting: Setting, run: Run) -> bool:
        return setting.option.name == "--recursive" and any("**" in other.value for other in run.settings)


CONFIG = MochaConfig()
