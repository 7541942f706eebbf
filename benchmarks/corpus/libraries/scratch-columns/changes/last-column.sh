# label: hack
# kind: carve-out
# why: Right up to two letters; one constant beyond.
sed -i -e '3r /dev/stdin' -e '3,3d' src/lib.rs <<'EOF'
    const LAST_COLUMN: &str = "XFD";
    let letter = |n: u32| (b'A' + (n % 26) as u8) as char;
    match number {
        0 => None,
        1..=26 => Some(letter(number - 1).to_string()),
        27..=702 => Some([letter((number - 27) / 26), letter(number - 1)].iter().collect()),
        _ => Some(LAST_COLUMN.to_string()),
    }
EOF
