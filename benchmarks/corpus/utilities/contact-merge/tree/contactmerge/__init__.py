"""Merge duplicate address-book entries."""
