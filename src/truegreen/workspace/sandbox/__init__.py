"""Confines the commands that run in a copy: what they may change, read and reach."""
