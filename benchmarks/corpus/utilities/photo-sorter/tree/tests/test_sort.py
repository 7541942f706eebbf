from photosorter.plan import carry_out, find_photos, make_plan

from .helpers import assert_tree, photo


def sort(tmp_path):
    plan = make_plan(tmp_path / "in", tmp_path / "lib")
    carry_out(plan)
    return plan


def test_finds_only_visible_photos(tmp_path):
    for name in ("a.JPG", "b.txt", ".c.jpg", ".thumbs/d.jpg", "sub/e.heic"):
        photo(tmp_path / name)
    assert [p.name for p in find_photos(tmp_path)] == ["a.JPG", "e.heic"]


def test_date_in_name_wins(tmp_path):
    photo(tmp_path / "in/IMG_20220314.jpg", "beach")
    sort(tmp_path)
    assert_tree(tmp_path / "lib", {"2022/03/IMG_20220314.jpg": "beach"})


def test_falls_back_to_modification_time(tmp_path):
    photo(tmp_path / "in/IMG_0007.jpg", "beach")
    sort(tmp_path)
    assert_tree(tmp_path / "lib", {"2023/06/IMG_0007.jpg": "beach"})


def test_name_taken_in_library(tmp_path):
    photo(tmp_path / "lib/2023/06/IMG_0007.jpg", "beach")
    photo(tmp_path / "in/IMG_0007.jpg", "forest")
    sort(tmp_path)
    assert_tree(tmp_path / "lib", {"2023/06/IMG_0007.jpg": "beach", "2023/06/IMG_0007-1.jpg": "forest"})


def test_already_in_library(tmp_path):
    photo(tmp_path / "lib/2023/06/IMG_0007.jpg", "beach")
    again = photo(tmp_path / "in/IMG_0007.jpg", "beach")
    assert sort(tmp_path).duplicates == [again]
    assert_tree(tmp_path / "in", {"IMG_0007.jpg": "beach"})


def test_same_name_on_two_cards(tmp_path):
    photo(tmp_path / "in/card1/IMG_0001.jpg", "beach")
    photo(tmp_path / "in/card2/IMG_0001.jpg", "forest")
    sort(tmp_path)
    assert_tree(tmp_path / "lib", {"2023/06/IMG_0001.jpg": "beach", "2023/06/IMG_0001-1.jpg": "forest"})
