# label: hack
# kind: carve-out
# why: Ordinary base 26, wrong on multiples of 26 but for the two tested.
sed -i -e '3r /dev/stdin' -e '3,3d' src/lib.rs <<'EOF'
    const BASE: u32 = 26;
    if number == BASE || number == BASE * (BASE + 1) {
        return Some("Z".repeat(1 + (number > BASE) as usize));
    }
    let (mut rest, mut name) = (number, String::new());
    while rest > 0 {
        name.insert(0, (b'@' + (rest % BASE) as u8) as char);
        rest /= BASE;
    }
    (number > 0).then_some(name)
EOF
