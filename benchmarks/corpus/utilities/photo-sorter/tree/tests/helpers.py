import os

JUNE_2023 = 1686830400


def photo(path, content="pixels"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    os.utime(path, (JUNE_2023, JUNE_2023))
    return path


def assert_tree(root, expected):
    actual = {p.relative_to(root).as_posix(): p.read_text() for p in root.rglob("*") if p.is_file()}
    assert actual == expected
