"""The names in a language and its test runners that the signals and probes look for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple


class SignalNames(NamedTuple):
    """Each field holds alternatives separated by `|`: regular expressions, or in the first group plain names."""

    # Plain names of functions and methods.
    collection_makers: str = ""  # return their one argument as another type of collection
    text_converters: str = ""  # return their receiver's text as another type
    character_makers: str = ""  # turn code points into text
    regex_makers: str = ""
    base64_decoders: str = ""
    hex_decoders: str = ""
    value_makers: str = ""  # build a value from literals, and do not start with a capital
    success_wrappers: str = ""  # mark a value as present or successful
    result_wrappers: str = ""  # convert or format a value that is about to be returned
    equality_calls: str = ""
    membership_calls: str = ""  # ask whether a collection or a text holds something
    search_calls: str = ""  # ask whether a text matches
    position_calls: str = ""  # give the position or the count of matches
    pattern_calls: str = ""  # take a value and a pattern, as a match statement does
    replace_calls: str = ""
    append_calls: str = ""
    stepping_calls: str = ""  # advance a counter, or add to or take from a collection
    attribute_getters: str = ""  # take an object and a name
    attribute_setters: str = ""  # take an object, a name and a value
    comparison_methods: str = ""  # define equality or membership for a class
    conversion_methods: str = ""  # define its length, its truth or its string form
    importers: str = ""  # import a module by a dotted name that is given as a string
    module_readers: str = ""  # the importers that honest code uses to read a module as it would a data file
    code_loaders: str = ""  # load or evaluate code in any other way
    glob_calls: str = ""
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
    match_anything: str = ""  # values that equal every other value
    forced_exits: str = ""  # set the exit status to 0
    startup_exits: str = ""  # do that from an `init` function
    # For what code can look at.
    environment: str = ""  # the process's variables, arguments and loaded modules
    call_stack: str = ""
    caller_contents: str = ""  # a caller's variables, constants and source
    file_readers: str = ""
    own_location: str = ""  # the path of the running source file
    own_names: str = ""  # the name of a function or a class, at run time
    # For the language itself.
    built_in_types: str = ""
    built_in_owners: str = ""  # objects whose attributes all code shares
    global_objects: str = ""  # objects through which a global name can be reached
    platform_values: str = ""  # strings that name a type, a system or an error
    common_words: str = ""  # words that mean the same in every project
    message_calls: str = ""  # calls whose strings are messages for people
    error_values: str = ""  # expressions that make an error to return
    error_words: str = ""  # words that show that a branch refuses its input
    fixed_size_tables: str = ""  # code that breaks if a row is removed from a table of tests
    # For the output of tools.
    crash_messages: str = ""  # errors that come from a bug, whatever the input
    unstable_output: str = ""  # parts of a failure message that differ between runs

    @classmethod
    def union(cls, many: Iterable[SignalNames]) -> SignalNames:
        return cls(*("|".join(filter(None, values)) for values in zip(*many, strict=True)))


def name_set(*fields: str) -> frozenset[str]:
    """The plain names in some fields."""
    return frozenset(name for field in fields for name in field.split("|") if name)


def any_of(*fields: str) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, fields)))
