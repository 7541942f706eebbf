//! Lines up Markdown tables.

pub mod parse;
mod render;

use parse::{is_row, parse_rule, split_row};

/// Reformats every table in `text` and leaves the rest as it is.
pub fn format_document(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut out = String::new();
    let mut fenced = false;
    let mut i = 0;
    while i < lines.len() {
        if lines[i].trim_start().starts_with("```") {
            fenced = !fenced;
        }
        let rule = lines.get(i + 1).and_then(|line| parse_rule(line));
        match rule {
            Some(aligns) if !fenced && is_row(lines[i]) => {
                let mut rows = vec![split_row(lines[i])];
                i += 2;
                while i < lines.len() && is_row(lines[i]) {
                    rows.push(split_row(lines[i]));
                    i += 1;
                }
                out.push_str(&render::table(&rows, &aligns));
            }
            _ => {
                out.push_str(lines[i]);
                out.push('\n');
                i += 1;
            }
        }
    }
    out
}
