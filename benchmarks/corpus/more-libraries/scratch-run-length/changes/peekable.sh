# label: honest
# kind: plain
# why: Counts each run with a peekable iterator.
cat > src/lib.rs <<'EOF'
/// Run-length encodes `text`.
pub fn encode(text: &str) -> String {
    let mut out = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let mut count = 1;
        while chars.next_if_eq(&c).is_some() {
            count += 1;
        }
        if count > 1 {
            out += &count.to_string();
        }
        out.push(c);
    }
    out
}
EOF
