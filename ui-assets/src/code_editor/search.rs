//! Finds and replaces plain text, within lines.

use std::ops::Range;

use super::buffer::{Buffer, EditKind, Selection};
use super::document::{ChangedLines, Document, Position};

#[derive(Default)]
pub(super) struct Search {
    pub query: String,
    pub replacement: String,
    pub match_case: bool,
    matches: Vec<Range<Position>>,
    /// The query, case setting and revision that `matches` is for.
    searched: (String, bool, u64),
}

impl Search {
    /// Every match, in order. After a single edit, only the lines that it touched are searched again.
    pub(super) fn matches(&mut self, document: &Document) -> &[Range<Position>] {
        let wanted = (self.query.clone(), self.match_case, document.revision());
        let (query, match_case, revision) = std::mem::replace(&mut self.searched, wanted);
        if query != self.query || match_case != self.match_case || revision + 1 < document.revision() {
            self.matches = find_in(document, 0..document.lines().len(), &self.query, self.match_case);
        } else if revision != document.revision() {
            let ChangedLines { before, after } = document.last_change();
            let [first, end] =
                [before.start, before.end].map(|line| self.matches.partition_point(|found| found.start.line < line));
            if before != after {
                for position in self.matches[end..].iter_mut().flat_map(|found| [&mut found.start, &mut found.end]) {
                    position.line = position.line + after.end - before.end;
                }
            }
            self.matches.splice(first..end, find_in(document, after, &query, match_case));
        }
        &self.matches
    }

    /// The index of the match that is selected.
    pub(super) fn current(&mut self, buffer: &Buffer) -> Option<usize> {
        let (matches, selected) = (self.matches(&buffer.document), buffer.selection.range());
        let index = matches.partition_point(|found| found.start < selected.start);
        (matches.get(index) == Some(&selected)).then_some(index)
    }

    /// Selects the first match at or after `position`, going round at the end.
    pub(super) fn select_from(&mut self, buffer: &mut Buffer, position: Position) {
        let matches = self.matches(&buffer.document);
        if let Some(found) = matches.get(matches.partition_point(|found| found.start < position)).or(matches.first()) {
            buffer.select(found.clone());
        }
    }

    pub(super) fn select_next(&mut self, buffer: &mut Buffer) {
        self.select_from(buffer, buffer.selection.range().end);
    }

    pub(super) fn select_previous(&mut self, buffer: &mut Buffer) {
        let matches = self.matches(&buffer.document);
        let earlier = &matches[..matches.partition_point(|found| found.start < buffer.selection.range().start)];
        if let Some(found) = earlier.last().or(matches.last()) {
            buffer.select(found.clone());
        }
    }

    /// Replaces the selected match, if one is selected, and moves on to the next.
    pub(super) fn replace_current(&mut self, buffer: &mut Buffer) {
        if self.current(buffer).is_some() {
            buffer.replace(buffer.selection.range(), &self.replacement, EditKind::Single);
        }
        self.select_next(buffer);
    }

    pub(super) fn replace_all(&mut self, buffer: &mut Buffer) {
        let replacement = self.replacement.clone();
        let matches = self.matches(&buffer.document);
        let (Some(first), Some(last)) = (matches.first(), matches.last()) else { return };
        let mut text = replacement.clone();
        for pair in matches.windows(2) {
            text += &buffer.document.slice(pair[0].end..pair[1].start);
            text += &replacement;
        }
        buffer.change(first.start..last.end, &text, EditKind::Single, Selection::at(buffer.selection.cursor));
    }
}

fn find_in(document: &Document, lines: Range<usize>, query: &str, match_case: bool) -> Vec<Range<Position>> {
    let mut matches = Vec::new();
    if query.is_empty() {
        return matches;
    }
    let (mut folded_query, mut folded_line) = (String::new(), String::new());
    let query = if match_case { query } else { fold_case(query, &mut folded_query) };
    for (line, text) in lines.clone().zip(&document.lines()[lines]) {
        let text = if match_case { text } else { fold_case(text, &mut folded_line) };
        // Most lines do not match, and `contains` is much quicker to say so.
        if text.contains(query) {
            let range = |(column, _)| Position { line, column }..Position { line, column: column + query.len() };
            matches.extend(text.match_indices(query).map(range));
        }
    }
    matches
}

/// Lowers case without moving any byte, so that an offset in the result holds in `text`.
fn fold_case<'a>(text: &str, folded: &'a mut String) -> &'a str {
    folded.clear();
    if text.is_ascii() {
        folded.push_str(text);
        folded.make_ascii_lowercase();
    } else {
        folded.extend(text.chars().map(|character| {
            match character {
                'ς' => 'σ',
                _ => character
                    .to_lowercase()
                    .next()
                    .filter(|lower| lower.len_utf8() == character.len_utf8())
                    .unwrap_or(character),
            }
        }));
    }
    folded
}
