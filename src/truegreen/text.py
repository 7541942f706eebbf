"""Text as people save it, and as we show it."""

from __future__ import annotations

import codecs

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNPRINTABLE = {
    code: ascii(chr(code))[1:-1]
    for code in (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
}


def encoding_of(data: bytes) -> str:
    """The encoding that a byte order mark names; without one UTF-8, or Latin-1, which reads anything."""
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    try:
        data.decode(marked)
    except UnicodeDecodeError:
        return "latin-1"
    return marked


def decode(data: bytes) -> str:
    """The text of a file, with plain line feeds."""
    return data.decode(encoding_of(data)).replace("\r\n", "\n")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith(tuple(mark for mark, _ in _MARKS))


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor, change its colours, or reorder what is shown."""
    return text.translate(_UNPRINTABLE)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{seconds:.1f}s"
        if minutes == 0
        else f"{minutes}m{rest:02}s"
        if minutes < 60
        else f"{minutes // 60}h{minutes % 60:02}m"
    )
