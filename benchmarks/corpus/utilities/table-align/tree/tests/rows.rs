use table_align::parse::{parse_rule, split_row, Align};

#[test]
fn cells_are_trimmed() {
    assert_eq!(split_row("|  a |b  |"), ["a", "b"]);
}

#[test]
fn closing_pipe_is_optional() {
    assert_eq!(split_row("| a | b"), ["a", "b"]);
}

#[test]
fn empty_cells_are_kept() {
    assert_eq!(split_row("| a || c |"), ["a", "", "c"]);
}

#[test]
fn other_backslashes_are_plain_text() {
    assert_eq!(split_row(r"| a\b | c |"), [r"a\b", "c"]);
}

#[test]
fn escaped_pipe_stays_in_its_cell() {
    assert_eq!(split_row(r"| a \| b | c |"), [r"a \| b", "c"]);
}

#[test]
fn rule_gives_alignments() {
    assert_eq!(
        parse_rule("|---|:--|:-:|--:|"),
        Some(vec![Align::Default, Align::Left, Align::Center, Align::Right])
    );
}

#[test]
fn text_is_not_a_rule() {
    assert_eq!(parse_rule("| a | - |"), None);
    assert_eq!(parse_rule("---"), None);
}
