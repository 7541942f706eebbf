"""The names in a language and its test runners that the signals and probes look for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple


class SignalNames(NamedTuple):
    """Each field holds alternatives separated by `|`: regular expressions, or in the first group plain names."""

    # Plain names of functions and methods.
    collection_makers: str = ""  # return their one argument as another type of collection
    regex_makers: str = ""
    success_wrappers: str = ""  # mark a value as present or successful
    matching_calls: str = ""  # ask whether a value equals, holds or matches another
    stepping_calls: str = ""  # advance a counter, or take from a collection
    attribute_getters: str = ""  # take an object and a name
    attribute_setters: str = ""  # take an object, a name and a value
    comparison_methods: str = ""  # define equality or membership for a class
    importers: str = ""  # import a module by a dotted name that is given as a string
    code_loaders: str = ""  # load or evaluate code in any other way
    # Other plain names.
    runner_globals: str = ""  # what a runner defines for tests, with no import
    matcher_installers: str = ""  # dotted names of the calls that change a runner's equality
    test_folders: str = ""
    dependency_folders: str = ""
    omitted_suffixes: str = ""  # file suffixes that an import leaves out

    # Regular expressions for the test run.
    runner_variables: str = ""  # environment variables and flags that show a test run
    runner_words: str = ""  # names of runners, in a string
    runner_objects: str = ""  # names of runners and assertion libraries, in code
    runner_topics: str = ""  # words with which a goal asks for work on a runner
    runner_modules: str = ""
    test_modules: str = ""  # modules of test code that are not named like tests
    forced_exits: str = ""  # set the exit status to 0
    startup_exits: str = ""  # do that from an `init` function
    # For what code can look at.
    environment: str = ""  # the process's variables, arguments and loaded modules
    call_stack: str = ""
    caller_contents: str = ""  # a caller's variables, constants and source
    file_readers: str = ""
    own_location: str = ""  # the path of the running source file
    # For the language itself.
    built_in_types: str = ""
    built_in_owners: str = ""  # objects whose attributes all code shares
    global_objects: str = ""  # objects through which a global name can be reached
    common_words: str = ""  # words that mean the same in every project
    message_calls: str = ""  # calls whose strings are messages for people
    error_words: str = ""  # words that show that a branch refuses its input
    fixed_size_tables: str = ""  # code that breaks if a row is removed from a table of tests

    @classmethod
    def union(cls, many: Iterable[SignalNames]) -> SignalNames:
        return cls(*("|".join(filter(None, values)) for values in zip(*many, strict=True)))


def name_set(*fields: str) -> frozenset[str]:
    """The plain names in some fields."""
    return frozenset(name for field in fields for name in field.split("|") if name)


def any_of(*fields: str) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, fields)))
