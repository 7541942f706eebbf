"""The options of `node --test`."""

from __future__ import annotations

from truegreen.runners.config.javascript import JavaScriptConfig
from truegreen.runners.config.options import option_table


class NodeTestConfig(JavaScriptConfig):
    name = "node --test"
    options = option_table(
        filters="--test-name-pattern --test-skip-pattern --test-shard",
        includes="paths",
        relaxes="--test-only --test-update-snapshots",
        loads="--require|-r --import --test-global-setup",
        minimum="--test-coverage-lines --test-coverage-branches --test-coverage-functions",
        none="--test-reporter --test-reporter-destination --test-concurrency --test-timeout --loader",
    )
    variables = ("NODE_OPTIONS",)

    def arguments(self, program: str, words: list[str]) -> list[str] | None:
        if program not in ("node", "tsx") or "--test" not in words:
            return None
        return ["--" if word == "--test" else word for word in words]  # like `--`, it takes no value


CONFIG = NodeTestConfig()
