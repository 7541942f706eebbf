"""Compares the tests of two trees by their syntax, and runs none of their code."""

from truegreen.judge.suite.compare import compare_tests
from truegreen.judge.suite.records import CaseEdit, CaseRef, State, SuiteDiff

__all__ = ["CaseEdit", "CaseRef", "State", "SuiteDiff", "compare_tests"]
