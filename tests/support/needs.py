"""Tests that need another program skip without it, unless CI has promised to install it."""

import os
import shutil

import pytest


def need(found, reason):
    if not found:
        if os.environ.get("TRUEGREEN_NO_SKIPS") == "1":
            pytest.fail(f"{reason}, and TRUEGREEN_NO_SKIPS allows no skip")
        pytest.skip(reason)


def need_program(name):
    need(shutil.which(name), f"{name} is not on PATH")
