def allocate(cents, weights):
    """Split `cents` in proportion to `weights`, without losing a cent."""
    raise NotImplementedError
