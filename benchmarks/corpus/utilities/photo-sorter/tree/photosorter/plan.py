"""Decide where each photo goes, then put it there."""

import filecmp
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from .dates import taken_on

EXTENSIONS = {".jpg", ".jpeg", ".png", ".heic", ".dng"}


@dataclass(frozen=True)
class Move:
    source: Path
    target: Path


@dataclass
class Plan:
    moves: list = field(default_factory=list)
    duplicates: list = field(default_factory=list)


def find_photos(root):
    """Photos under root in path order, leaving out hidden files and folders."""
    found = []
    for path in sorted(root.rglob("*")):
        if any(part.startswith(".") for part in path.relative_to(root).parts):
            continue
        if path.is_file() and path.suffix.lower() in EXTENSIONS:
            found.append(path)
    return found


def folder_for(photo, library):
    day = taken_on(photo)
    return library / f"{day.year:04d}" / f"{day.month:02d}"


def free_target(photo, folder):
    """An unused name for the photo in folder, or None if it is there already."""
    target = folder / photo.name
    number = 0
    while target.exists():
        if filecmp.cmp(photo, target, shallow=False):
            return None
        number += 1
        target = folder / f"{photo.stem}-{number}{photo.suffix}"
    return target


def make_plan(source, library):
    plan = Plan()
    for photo in find_photos(source):
        target = free_target(photo, folder_for(photo, library))
        if target is None:
            plan.duplicates.append(photo)
        else:
            plan.moves.append(Move(photo, target))
    return plan


def carry_out(plan, copy=False):
    transfer = shutil.copy2 if copy else shutil.move
    for move in plan.moves:
        move.target.parent.mkdir(parents=True, exist_ok=True)
        transfer(move.source, move.target)
