use table_align::{format_document, parse::split_row};

#[test]
fn escapes_anywhere_in_the_row() {
    assert_eq!(split_row(r"| x | a\|b\|c |"), ["x", r"a\|b\|c"]);
    assert_eq!(split_row(r"|\||y|"), [r"\|", "y"]);
    assert_eq!(split_row(r"| x | y \|"), ["x", r"y \|"]);
}

#[test]
fn escapes_in_a_document() {
    assert_eq!(
        format_document("|op|use|\n|-|-|\n|or|p\\|\\|q|\n"),
        "| op  | use    |\n| --- | ------ |\n| or  | p\\|\\|q |\n"
    );
}
