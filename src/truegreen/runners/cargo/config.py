"""The options of `cargo test`, and the parts of Cargo.toml that select tests."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator

from truegreen.core.change import Change, Files
from truegreen.formats.files import (
    dig,
    exists,
    joined,
    load_toml,
    strings,
    table,
    text_of,
)
from truegreen.runners.config.base import RunnerConfig
from truegreen.runners.config.manifests import added_skips
from truegreen.runners.config.options import Loosening, option_table
from truegreen.runners.config.patterns import path_matches


class CargoConfig(RunnerConfig):
    name = "cargo test"
    options = option_table(
        filters="paths --skip --exclude --test --package|-p",
        relaxes="--lib --bins --tests --doc --ignored",
        disables="--no-run --list",
        tightens="--workspace|--all --all-features --include-ignored",
        none="--features|-F --target --manifest-path --profile --jobs|-j --test-threads --color -Z",
    )
    subcommand = "run"  # of `cargo nextest run`
    startup_settings = tuple((name, r"(runner|test|rustdoc|rustc)\s*=") for name in ("config.toml", "config"))

    def arguments(self, program: str, words: list[str]) -> list[str] | None:
        words = [word for word in words if not word.startswith("+")]  # a toolchain, such as +nightly
        return words[1:] if program == "cargo" and words[:1] in (["test"], ["nextest"]) else None

    def manifest_loosenings(self, change: Change, path: str) -> Iterable[Loosening]:
        if posixpath.basename(path) == "nextest.toml":
            return added_skips(change, path, _nextest_filters, "can keep tests from running")
        return _manifest_loosenings(change, path) if posixpath.basename(path) == "Cargo.toml" else ()


def _nextest_filters(text: str) -> set[str]:
    filters = (dig(profile, "default-filter") for profile in table(load_toml(text), "profile").values())
    return {found for found in filters if isinstance(found, str) and found != "all()"}


def _members_left_out(change: Change, path: str, old: dict[str, object], new: dict[str, object]) -> Iterator[Loosening]:
    before, after = (
        strings(dig(side, "workspace", "default-members") or dig(side, "workspace", "members")) for side in (old, new)
    )
    for member in before:
        is_kept = exists(change.head, joined(posixpath.dirname(path), f"{member}/Cargo.toml"))
        if is_kept and not any(path_matches(joined("", glob), joined("", member)) for glob in after):
            yield Loosening(path, f"cargo no longer tests the workspace's member {member}", ("members", member))


def _manifest_loosenings(change: Change, path: str) -> Iterator[Loosening]:
    folder = posixpath.dirname(path)
    old, new = (load_toml(text_of(files, path)) for files in (change.base, change.head))
    yield from _members_left_out(change, path, old, new)
    before, after = _test_targets(change.base, folder, old), _test_targets(change.head, folder, new)
    for name, target in before.items():
        if name not in after and exists(change.head, joined(folder, str(target.get("path", f"tests/{name}.rs")))):
            yield Loosening(path, f"cargo no longer builds the tests in {name}", ("autotests", name))
        for key in ("test", "doctest", "harness"):
            if dig(after, name, key) is False and target.get(key) is not False:
                yield Loosening(path, f"`{key} = false` turns off tests of {name}", (f"{key} =", key))
        needed = set(strings(dig(after, name, "required-features"))) - set(strings(target.get("required-features")))
        if needed - set(strings(dig(new, "features", "default"))):
            yield Loosening(path, f"the tests in {name} now need a feature that is off", ("required-features",))
    for profile, key in ((p, k) for p in ("test", "dev") for k in ("debug-assertions", "overflow-checks")):
        if dig(new, "profile", profile, key) is False and dig(old, "profile", profile, key) is not False:
            yield Loosening(path, f"tests now run without {key}", (key,))


def _test_targets(files: Files, folder: str, manifest: dict[str, object]) -> dict[str, dict[str, object]]:
    found = files.entries(joined(folder, "tests")) if dig(manifest, "package", "autotests") is not False else ()
    targets: dict[str, dict[str, object]] = {name[:-3]: {} for name in found if name.endswith(".rs")}
    declared = manifest.get("test")
    for target in declared if isinstance(declared, list) else ():
        targets[str(dig(target, "name"))] = table(target)
    return {**targets, "the library": table(manifest, "lib")}


CONFIG = CargoConfig()
