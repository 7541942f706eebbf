def in_words(n):
    raise NotImplementedError
