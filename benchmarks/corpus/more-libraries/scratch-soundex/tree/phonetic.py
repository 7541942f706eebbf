def soundex(name):
    raise NotImplementedError
