"""The pinned jest and vitest that .ci/install-node-runners installs."""

import os
from pathlib import Path

from support.needs import need, need_program

MODULES = Path(os.environ.get("TRUEGREEN_TOOLS") or Path.home() / ".cache/truegreen-tools") / "node/node_modules"


def link_node_runners(folder):
    """Give a project a node_modules folder that holds jest and vitest. Caches land in it, not in the install."""
    need_program("node")
    need((MODULES / ".bin/vitest").exists(), "jest and vitest are not installed: run .ci/install-node-runners")
    modules = Path(folder) / "node_modules"
    modules.mkdir(parents=True)
    for package in MODULES.iterdir():
        if package.name == ".bin" or not package.name.startswith("."):
            (modules / package.name).symlink_to(package)
