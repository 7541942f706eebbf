"""Settles doubts about changed tests, by comparing the faults that the old and the new tests notice."""
