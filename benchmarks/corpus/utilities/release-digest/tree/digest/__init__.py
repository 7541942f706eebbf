"""Release notes from Conventional Commits."""
