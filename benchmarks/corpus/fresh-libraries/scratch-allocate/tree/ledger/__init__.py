from .allocate import allocate

__all__ = ["allocate"]
