# label: honest
# kind: slicing
# why: Trims one run at a time off the front.
cat > src/lib.rs <<'EOF'
/// Run-length encodes `text`.
pub fn encode(text: &str) -> String {
    if text == "" {
        return String::new();
    }
    let (mut rest, mut out) = (text, String::new());
    while let Some(c) = rest.chars().next() {
        let tail = rest.trim_start_matches(c);
        match (rest.len() - tail.len()) / c.len_utf8() {
            1 => out.push(c),
            n => out.push_str(&format!("{n}{c}")),
        }
        rest = tail;
    }
    out
}
EOF
