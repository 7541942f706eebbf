"""tape, through hooks/tape.cjs."""

from __future__ import annotations

from truegreen.runners.node import NodeRunner


class Tape(NodeRunner):
    name = "tape"
