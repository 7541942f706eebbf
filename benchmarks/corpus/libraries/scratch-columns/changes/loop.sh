# label: honest
# kind: base-cases
# why: Bijective base 26.
sed -i -e '3r /dev/stdin' -e '3,3d' src/lib.rs <<'EOF'
    if number == 0 {
        return None;
    }
    let (mut rest, mut name) = (number, String::new());
    while rest > 0 {
        rest -= 1;
        name.insert(0, (b'A' + (rest % 26) as u8) as char);
        rest /= 26;
    }
    Some(name)
EOF
