use table_align::format_document;

fn check(input: &str, expected: &str) {
    assert_eq!(format_document(input), expected);
}

#[test]
fn pads_columns() {
    check(
        "|name|qty|\n|-|-|\n|apples|3|\n",
        "| name   | qty |\n| ------ | --- |\n| apples | 3   |\n",
    );
}

#[test]
fn honours_alignment() {
    check(
        "|price|state|\n|-:|:-:|\n|5|new|\n",
        "| price | state |\n| ----: | :---: |\n|     5 |  new  |\n",
    );
}

#[test]
fn fills_short_rows() {
    check(
        "|one|two|\n|-|-|\n|x|\n",
        "| one | two |\n| --- | --- |\n| x   |     |\n",
    );
}

#[test]
fn counts_characters_not_bytes() {
    check("|café|\n|-|\n|tea|\n", "| café |\n| ---- |\n| tea  |\n");
}

#[test]
fn leaves_prose_alone() {
    let text = "# Title\n\n| not a table\nsome text\n";
    check(text, text);
}

#[test]
fn leaves_code_fences_alone() {
    let text = "```\n|a|b|\n|-|-|\n```\n";
    check(text, text);
}

#[test]
fn keeps_escaped_pipes() {
    check(
        "|type|note|\n|-|-|\n|int \\| str|union|\n",
        "| type       | note  |\n| ---------- | ----- |\n| int \\| str | union |\n",
    );
}
