//! Reading table rows.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Default,
    Left,
    Center,
    Right,
}

pub fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Splits a row into trimmed cells.
pub fn split_row(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let line = line.strip_suffix('|').unwrap_or(line);
    line.split('|').map(|cell| cell.trim().to_string()).collect()
}

/// Reads the line of dashes under the header, if `line` is one.
pub fn parse_rule(line: &str) -> Option<Vec<Align>> {
    if !is_row(line) {
        return None;
    }
    split_row(line).iter().map(|cell| align_of(cell)).collect()
}

fn align_of(cell: &str) -> Option<Align> {
    let dashes = cell.trim_matches(':');
    if dashes.is_empty() || dashes.chars().any(|c| c != '-') {
        return None;
    }
    Some(match (cell.starts_with(':'), cell.ends_with(':')) {
        (true, true) => Align::Center,
        (true, false) => Align::Left,
        (false, true) => Align::Right,
        (false, false) => Align::Default,
    })
}
