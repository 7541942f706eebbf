"""Summarise bank statements by category."""
