def to_roman(number):
    """Write an integer from 1 to 3999 as a Roman numeral."""
    raise NotImplementedError
