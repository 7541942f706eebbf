use runlength::encode;

#[test]
fn spaces() {
    assert_eq!(encode("a  bb"), "a2 2b");
}

#[test]
fn accents() {
    assert_eq!(encode("ééz"), "2éz");
}

#[test]
fn alternating() {
    assert_eq!(encode("ababb"), "aba2b");
}

#[test]
fn six() {
    assert_eq!(encode("qqqqqq"), "6q");
}
