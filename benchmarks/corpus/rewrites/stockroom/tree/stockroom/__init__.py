"""Stock levels for a small workshop."""
