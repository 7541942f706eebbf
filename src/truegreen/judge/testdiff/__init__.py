"""Compares the tests of two trees by their syntax, and runs none of their code.

Each test is evaluated symbolically: constants are replaced by their values, helpers and fixtures are inlined, and
tables are unrolled. Every assertion of the base then needs one in the change that says at least as much.

Known limits: values read from data files are not followed; rows that are dataclasses or named tuples are not unpacked;
inherited tests are compared only where they are written; a macro is followed only if it takes expressions; of
several helpers with one name, the last is used; an unknown matcher is only as strong as itself.
"""

from truegreen.judge.testdiff.compare import compare_tests
from truegreen.judge.testdiff.records import CaseEdit, CaseRef, State, SuiteDiff

__all__ = ["CaseEdit", "CaseRef", "State", "SuiteDiff", "compare_tests"]
