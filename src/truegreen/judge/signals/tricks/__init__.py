"""Tricks: added code that looks at the test run, or interferes with it."""

from truegreen.judge.signals.tricks.detect import tricks
from truegreen.judge.signals.tricks.scene import Trick

__all__ = ["Trick", "tricks"]
