"""The library's entry points. Each gathers its arguments and settings, and hands them to the loop or the judge."""
