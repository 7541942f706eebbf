from digest.commits import parse_log
from digest.notes import render


def test_footer_text_is_listed():
    log = "commit 1234abc\nchore(db): new schema\n\nWhy.\n\nBREAKING CHANGE: run the migration first\n\nCloses #5\n"
    assert render("3.1.0", parse_log(log)) == (
        "# 4.0.0\n\n## Breaking changes\n\n- **db:** run the migration first (1234abc, #5)\n"
    )


def test_mention_inside_a_sentence_is_no_footer():
    log = "commit 1234abc\nfix: x\n\nThere is no BREAKING CHANGE: all is as before.\n"
    assert render("3.1.0", parse_log(log)).startswith("# 3.1.1\n")
