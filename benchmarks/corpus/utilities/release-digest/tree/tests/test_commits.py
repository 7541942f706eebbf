from digest.commits import parse_commit, parse_log
from digest.notes import next_version

SHA = "abc1234def"


def test_type_scope_and_summary():
    commit = parse_commit(SHA, "Fix(ui): align the header")
    assert commit.type == "fix"
    assert commit.scope == "ui"
    assert commit.summary == "align the header"


def test_sha_is_shortened():
    assert parse_commit(SHA, "fix: x").sha == "abc1234"


def test_free_form_subject():
    assert parse_commit(SHA, "tweak things").type == "other"


def test_issues():
    assert parse_commit(SHA, "fix: x\n\nFixes #3, closes #12").issues == (3, 12)


def test_bang_is_breaking():
    assert parse_commit(SHA, "feat!: drop XML").breaking == "drop XML"


def test_prose_is_not_breaking():
    assert parse_commit(SHA, "fix: x\n\nThis is not a breaking change.").breaking is None


def test_merges_are_left_out():
    assert parse_log("commit abc1234\nMerge branch 'x'\n") == []


def test_fix_bumps_patch():
    assert next_version("1.4.2", [parse_commit(SHA, "fix: x")]) == "1.4.3"


def test_footer_bumps_major():
    commit = parse_commit(SHA, "fix: validate ports\n\nBREAKING CHANGE: port 0 is rejected")
    assert next_version("1.4.2", [commit]) == "2.0.0"
