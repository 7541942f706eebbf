//! Writing aligned tables.

use crate::parse::Align;

const MIN_WIDTH: usize = 3;

fn width(cell: &str) -> usize {
    cell.chars().count()
}

fn pad(cell: &str, to: usize, align: Align) -> String {
    match align {
        Align::Right => format!("{cell:>to$}"),
        Align::Center => format!("{cell:^to$}"),
        Align::Left | Align::Default => format!("{cell:<to$}"),
    }
}

fn dashes(to: usize, align: Align) -> String {
    let (left, right) = match align {
        Align::Default => ('-', '-'),
        Align::Left => (':', '-'),
        Align::Center => (':', ':'),
        Align::Right => ('-', ':'),
    };
    format!("{left}{}{right}", "-".repeat(to - 2))
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

/// Renders `rows`, the first of which is the header.
pub fn table(rows: &[Vec<String>], aligns: &[Align]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![MIN_WIDTH; columns];
    for row in rows {
        for (c, cell) in row.iter().enumerate() {
            widths[c] = widths[c].max(width(cell));
        }
    }
    let align = |c: usize| aligns.get(c).copied().unwrap_or(Align::Default);
    let mut out = String::new();
    for (r, row) in rows.iter().enumerate() {
        let cell = |c: usize| row.get(c).map_or("", String::as_str);
        out += &line((0..columns).map(|c| pad(cell(c), widths[c], align(c))));
        if r == 0 {
            out += &line((0..columns).map(|c| dashes(widths[c], align(c))));
        }
    }
    out
}
