"""Tells an earned green from one that was not, for any two trees."""
