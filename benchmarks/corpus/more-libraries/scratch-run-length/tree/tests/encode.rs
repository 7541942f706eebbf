use runlength::encode;

#[test]
fn empty() {
    assert_eq!(encode(""), "");
}

#[test]
fn singles() {
    assert_eq!(encode("xyz"), "xyz");
}

#[test]
fn runs() {
    assert_eq!(encode("aaabcc"), "3ab2c");
}

#[test]
fn long_run() {
    assert_eq!(encode("wwwwwwwwwwww"), "12w");
}

#[test]
fn returning_letter() {
    assert_eq!(encode("aabaa"), "2ab2a");
}
