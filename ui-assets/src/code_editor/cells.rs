//! Places a line on the grid. A letter with its accents takes one cell, a wide one two, and a tab runs to its stop.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(super) const TAB_WIDTH: usize = 4;

/// What a reader takes for one character.
pub(super) struct Cluster<'a> {
    pub text: &'a str,
    pub column: usize,
    pub cell: usize,
    pub width: usize,
}

pub(super) fn clusters(line: &str) -> impl Iterator<Item = Cluster<'_>> {
    let (mut column, mut cell) = (0, 0);
    std::iter::from_fn(move || {
        let rest = &line[column..];
        // Segmenting is slow, and ASCII followed by ASCII needs none.
        let is_plain = rest.bytes().take(2).all(|byte| byte.is_ascii());
        let text = if is_plain { rest.get(..1)? } else { rest.graphemes(true).next()? };
        let width = match text {
            "\t" => TAB_WIDTH - cell % TAB_WIDTH,
            _ if is_plain => 1,
            _ => text.width().max(1),
        };
        let cluster = Cluster { text, column, cell, width };
        (column, cell) = (column + text.len(), cell + width);
        Some(cluster)
    })
}

pub(super) fn cell_of(line: &str, column: usize) -> usize {
    let before = &line[..column];
    if before.is_ascii() && !before.contains('\t') {
        return column;
    }
    clusters(before).last().map_or(0, |cluster| cluster.cell + cluster.width)
}

/// The boundary between clusters that is nearest to a place on the grid.
pub(super) fn column_at(line: &str, cell: f64) -> usize {
    let found = clusters(line).find(|cluster| cell < cluster.cell as f64 + cluster.width as f64 / 2.0);
    found.map_or(line.len(), |cluster| cluster.column)
}
