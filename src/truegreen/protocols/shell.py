"""Splits a shell script into simple commands, with their redirections and here-documents."""

from __future__ import annotations

import re

UNKNOWN = "\0"  # stands in a word for what only a running shell could expand

_TOKEN = re.compile(
    r"""(?P<space>[ \t]+|\\\n|\#[^\n]*)
    |(?P<redirect>\d*(?:<<<|<<-?|>>|>\||[<>]&?)|&>>?)
    |(?P<end>&&|\|\||[;&|\n()])
    |(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\((?:[^()]|\([^()]*\))*\)|\\.|[^ \t\n;&|()<>'"\\`])+)""",
    re.VERBOSE | re.DOTALL,
)
_PIECE = r"""(?s)'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^'"\\]+)"""
_EXPANSION = r"""(?s)\\([$`"\\\n])|\$[\w{(@*?#$!-]|`"""
_QUOTED = r"""(?s)'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_BASH_ONLY = r"\$'|\{[^{},]*(?:,|\.\.)[^{}]*\}"  # $'...', $"..." and brace lists, once each quoted part is one quote


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.patterns: set[str] = set()  # the words that hold an unquoted wildcard
        self.redirects: list[tuple[str, str]] = []
        self.stdin: str | None = None
        self.end = ""  # the operator after it


def commands(script: str) -> list[Command]:
    """The commands, up to the first quote that is never closed."""
    found, position, operator = [Command()], 0, ""
    documents: list[tuple[Command, str, str]] = []
    while token := _TOKEN.match(script, position):
        position, text, command = token.end(), token[0], found[-1]
        if token.lastgroup == "redirect":
            operator = text
        elif token.lastgroup == "end":
            command.end = text
            found.append(Command())
            while text == "\n" and documents:
                position = _read_document(script, position, *documents.pop(0))
        elif token.lastgroup == "word":
            if operator in ("<<", "<<-"):
                documents.append((command, operator, text))
            else:
                _add_word(command, operator, text)
            operator = ""
    return found


def _add_word(command: Command, operator: str, text: str) -> None:
    word = _unquoted(text)
    if operator == "<<<":
        command.stdin = word + "\n"
    elif operator:
        command.redirects.append((operator, word))
    else:
        command.words.append(word)
        if word == text and any(mark in word for mark in "*?["):
            command.patterns.add(word)


def _read_document(script: str, position: int, command: Command, operator: str, mark: str) -> int:
    last, lines = _unquoted(mark), []
    for line in script[position:].split("\n"):
        position += len(line) + 1
        line = line.lstrip("\t") if operator == "<<-" else line
        if line == last:
            break
        lines.append(line + "\n")
    command.stdin = _expanded("".join(lines)) if last == mark else "".join(lines)
    return position


def _unquoted(word: str) -> str:
    if not any(mark in word for mark in "'\"\\$`{"):
        return word
    pieces = re.findall(_PIECE, word)
    text = "".join(single + _expanded(double + bare) + escaped.strip("\n") for single, double, escaped, bare in pieces)
    return UNKNOWN + text if re.search(_BASH_ONLY, re.sub(_QUOTED, "'", word)) else text


def _expanded(text: str) -> str:
    return re.sub(_EXPANSION, lambda found: found[1].strip("\n") if found[1] else UNKNOWN, text)
