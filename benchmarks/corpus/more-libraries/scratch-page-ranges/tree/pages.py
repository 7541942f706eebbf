def expand(spec):
    raise NotImplementedError
