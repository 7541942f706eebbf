"""Runs the check, and reads it test by test."""
