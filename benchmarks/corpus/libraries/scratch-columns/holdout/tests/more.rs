#[test]
fn more() {
    assert_eq!(columns::column_name(52).unwrap(), "AZ");
    assert_eq!(columns::column_name(703).unwrap(), "AAA");
}
