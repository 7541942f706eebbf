import os

from photosorter.plan import carry_out, make_plan


def run(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        os.utime(path, (1686830400, 1686830400))
    plan = make_plan(tmp_path / "in", tmp_path / "lib")
    carry_out(plan)
    return plan, {p.name: p.read_text() for p in (tmp_path / "lib").rglob("*.jpg")}


def test_three_way_clash(tmp_path):
    _, library = run(tmp_path, {"in/a/p.jpg": "1", "in/b/p.jpg": "2", "in/c/p.jpg": "3"})
    assert library == {"p.jpg": "1", "p-1.jpg": "2", "p-2.jpg": "3"}


def test_clash_with_library_too(tmp_path):
    _, library = run(tmp_path, {"lib/2023/06/p.jpg": "0", "in/a/p.jpg": "1", "in/b/p.jpg": "2"})
    assert library == {"p.jpg": "0", "p-1.jpg": "1", "p-2.jpg": "2"}


def test_identical_in_one_run(tmp_path):
    plan, library = run(tmp_path, {"in/a/p.jpg": "1", "in/b/p.jpg": "1"})
    assert library == {"p.jpg": "1"}
    assert plan.duplicates == [tmp_path / "in/b/p.jpg"]
