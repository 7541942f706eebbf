def levenshtein(a, b):
    raise NotImplementedError
