from .numbers import in_words

__all__ = ["in_words"]
