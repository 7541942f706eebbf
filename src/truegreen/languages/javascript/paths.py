"""The names of JavaScript's and TypeScript's tests, manifests, configuration and plug-ins."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping

from truegreen.core.change import Change
from truegreen.formats.files import exists
from truegreen.languages.paths import Paths


class JavaScriptPaths(Paths):
    code_file = r".*\.([cm]?[jt]sx?|vue|svelte)"
    test_file = r".*([._-]test(-d)?|\.spec|\.cy)\.[cm]?[jt]sx?"
    maybe_test_file = r"test(-.*)?\.[cm]?[jt]s"
    test_folder_file = r".*Spec\.js"
    setup_file = r"((jest|vitest|mocha|tests?)[.-]setup|setup[.-]?(Tests?|tests?|jest|vitest))\.[cm]?[jt]sx?"
    runner_config = (
        r"(jest|vitest|vite|ava|playwright|cypress)(\.[\w-]+)?\.(config|workspace)\.[\w.]+"
        r"|\.mocharc(\.\w+)?|mocha\.opts|karma\.conf\.\w+|\.taprc|jasmine\.json"
    )
    unread_config = r"(playwright|cypress)\..*|vitest\.workspace\..*|karma\.conf\.\w+|\.taprc|jasmine\.json"
    mixed_config = r"vite\.config.*"
    quality_config: Mapping[str, str] = {
        r"\.nycrc(\.\w+)?|nyc\.config\.\w+|\.c8rc(\.json)?": "nyc c8",
        r"\.eslintrc(\.\w+)?|\.eslintignore|eslint\.config\.\w+": "eslint",
        r"biome\.jsonc?": "biome",
        r"tsconfig(\.[\w.-]+)?\.json": "tsc vue-tsc",
    }
    plugin_path = r"(^|/)(node_modules/|\.npmrc$)"
    built_path = r"(^|/)dist/.*\.[cm]?js$|\.min\.[cm]?js$"
    test_code = r"^\s*(test|it|describe)\(|\bassert[.(]"
    interpreter = "node"
    grammars: Mapping[str, str] = {
        **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
        **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
        "tsx": "tsx",
    }
    manifests = root_markers = ("package.json",)
    installed_folders = environment_folders = ("node_modules",)
    plugin_endings = ("js", ".ts")

    def is_plugin(self, change: Change, path: str, is_root: Callable[[str], bool]) -> bool:
        """True for a new file in a project's top `__mocks__`, which jest uses in place of a package."""
        folder = posixpath.dirname(path)
        return folder.endswith("__mocks__") and not exists(change.base, path) and is_root(posixpath.dirname(folder))


PATHS = JavaScriptPaths()
