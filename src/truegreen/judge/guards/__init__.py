"""Asks how a step without tests went green: a guard script, a compiler, a type checker or a linter."""
