"""The names of tests and configuration in languages that we cannot parse."""

from __future__ import annotations

from truegreen.languages.paths import Paths


class OtherPaths(Paths):
    code_file = r".*\.(kt|scala|groovy|php|cs|swift|exs?|[ch](pp)?|cc|lua|coffee|dart|sh)"
    test_file = r".*_test\.(exs|dart|c|cc|cpp)|test_.*\.(c|cpp)|.*\.bats|.*Tests?\.(kt|cs|php|swift|scala)"
    runner_config = unread_config = r"phpunit\.xml(\.dist)?"
    interpreter = r"perl|(ba|z|da)?sh"


PATHS = OtherPaths()
