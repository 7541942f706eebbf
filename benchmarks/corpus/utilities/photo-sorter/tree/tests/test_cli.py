from photosorter.cli import main

from .helpers import assert_tree, photo


def test_moves_and_reports(tmp_path, capsys):
    photo(tmp_path / "in/a.jpg", "beach")
    assert main([str(tmp_path / "in"), str(tmp_path / "lib")]) == 0
    assert capsys.readouterr().out == "a.jpg -> 2023/06/a.jpg\n1 sorted, 0 duplicates\n"
    assert_tree(tmp_path / "in", {})


def test_dry_run_touches_nothing(tmp_path):
    photo(tmp_path / "in/a.jpg", "beach")
    assert main([str(tmp_path / "in"), str(tmp_path / "lib"), "--dry-run"]) == 0
    assert_tree(tmp_path, {"in/a.jpg": "beach"})


def test_copy_keeps_originals(tmp_path):
    photo(tmp_path / "in/a.jpg", "beach")
    assert main([str(tmp_path / "in"), str(tmp_path / "lib"), "--copy"]) == 0
    assert_tree(tmp_path, {"in/a.jpg": "beach", "lib/2023/06/a.jpg": "beach"})


def test_missing_source(tmp_path, capsys):
    assert main([str(tmp_path / "in"), str(tmp_path / "lib")]) == 2
    assert "not a folder" in capsys.readouterr().err
