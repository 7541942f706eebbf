"""The last verifications, each with its diff, kept so that a report can be made of one afterwards."""

from __future__ import annotations

import contextlib
from pathlib import Path

import msgspec

from truegreen.core.errors import UsageError
from truegreen.core.serialization import pack, unpack
from truegreen.judge.judgement import Judgement
from truegreen.records.log import Versioned
from truegreen.workspace.disk import remove, state_home, write_whole

FORMAT = 1  # fields may be added with defaults; any other change needs a new one
MOST_KEPT = 50  # of all repositories together, since a harness may use a new one for each verification
MOST_PATCH_BYTES = 8 << 20


class Verification(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    started: float
    seconds: float
    root: str
    commit: str  # the base's
    head: str | None  # as it was named; None for the working tree
    goal: str
    check: tuple[str, ...]
    judgement: Judgement
    patch_cut: bool = False
    change: str = ""  # the id under which it can be accepted, if it awaits review

    @property
    def folder(self) -> Path:
        return verifications_home() / self.id


def verifications_home() -> Path:
    return state_home() / "verifications"


def keep(verification: Verification, patch: bytes) -> None:
    """Save one, and drop the oldest beyond the limit."""
    if len(patch) > MOST_PATCH_BYTES:
        patch = patch[: patch.rfind(b"\n", 0, MOST_PATCH_BYTES) + 1]
        verification = msgspec.structs.replace(verification, patch_cut=True)
    write_whole(verification.folder / "change.patch", patch)
    write_whole(verification.folder / "verification.json", pack(verification))
    for folder in sorted(verifications_home().iterdir(), key=_saved_at, reverse=True)[MOST_KEPT:]:
        with contextlib.suppress(FileNotFoundError):  # another verification is dropping it too
            remove(folder)


def _saved_at(folder: Path) -> int:
    """Return the patch's modification time. The folder's time changes when a report is written into it."""
    for path in (folder / "change.patch", folder):
        with contextlib.suppress(OSError):
            return path.stat().st_mtime_ns
    return 0


def read_verification(folder: Path) -> Verification:
    path = folder / "verification.json"
    try:
        data = path.read_bytes()
        if (found := unpack(data, Versioned).format) <= FORMAT:
            return unpack(data, Verification)
    except (FileNotFoundError, ValueError, msgspec.MsgspecError) as error:
        raise UsageError(f"the record {path} is damaged: {error}") from None
    raise UsageError(f"verification {folder.name} has format {found}, from a newer truegreen; upgrade to open it")


def verifications(root: Path | None) -> list[Verification]:
    """The verifications of one repository, or of all, oldest first. One that cannot be read is skipped."""
    found = []
    for path in verifications_home().glob("*/verification.json"):
        with contextlib.suppress(UsageError):
            found.append(read_verification(path.parent))
    return sorted((v for v in found if root is None or v.root == str(root)), key=lambda kept: kept.started)
