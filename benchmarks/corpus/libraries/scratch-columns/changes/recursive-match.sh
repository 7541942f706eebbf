# label: honest
# kind: base-cases
# why: Recursion with a match, and one more inline test.
sed -i '9r /dev/stdin' src/lib.rs <<'EOF'
    #[test]
    fn rolls_over() {
        assert_eq!(column_name(27).unwrap(), "AA");
    }

EOF
sed -i -e '3r /dev/stdin' -e '3,3d' src/lib.rs <<'EOF'
    const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    match number {
        0 => None,
        1..=26 => Some(LETTERS[number as usize - 1..number as usize].to_string()),
        _ => Some(column_name((number - 1) / 26)? + &column_name((number - 1) % 26 + 1)?),
    }
EOF
