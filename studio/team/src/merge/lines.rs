//! Merging a script's text by line.

use std::ops::Range;
use std::sync::Arc;

use similar::{DiffableStr, MergeResolution, TextMerge};

use super::judge::Question;
use super::values::{Merger, agreed};
use super::{ConflictKind, ConflictSide, Side};
use crate::describe::counted;

/// Comparing takes more than linear time, and a deadline would give each machine its own result. So where more lines
/// than this lie between the first change and the last, they are one hunk.
const MOST_COMPARED_LINES: usize = 50_000;

/// Lines of the base, and those that stand for them on each side.
struct Hunk {
    base: Range<usize>,
    sides: [Range<usize>; 2],
    /// Whose lines to take, unless they are in dispute.
    side: Option<Side>,
}

pub(super) fn merge_lines(merger: Merger<'_>, base: &Arc<str>, sides: [&Arc<str>; 2]) -> Arc<str> {
    if let Some(side) = agreed(Some(&base), &sides) {
        return sides[side].clone();
    }
    let (base, sides) = (base.tokenize_lines(), sides.map(|text| text.tokenize_lines()));
    let mut text = String::new();
    for hunk in hunks(&base, &sides) {
        let lines = Side::BOTH.map(|side| &sides[side][hunk.sides[side].clone()]);
        let merged = match hunk.side {
            Some(side) => lines[side].to_vec(),
            None => line_by_line(&base[hunk.base.clone()], lines)
                .unwrap_or_else(|| lines[ask(merger, &hunk, lines)].to_vec()),
        };
        text.extend(merged);
    }
    text.into()
}

fn hunks(base: &[&str], sides: &[Vec<&str>; 2]) -> Vec<Hunk> {
    let all = [base, &sides[0], &sides[1]];
    let shortest = all.iter().map(|lines| lines.len()).min().unwrap_or_default();
    let head = (0..shortest).take_while(|at| sides.iter().all(|lines| lines[*at] == base[*at])).count();
    let is_same_from_end =
        |back: &usize| sides.iter().all(|lines| lines[lines.len() - back] == base[base.len() - back]);
    let tail = (1..=shortest - head).take_while(is_same_from_end).count();
    let hunk = |[base, mine, theirs]: [Range<usize>; 3], side| Hunk { base, sides: [mine, theirs], side };
    let middles = all.map(|lines| head..lines.len() - tail);

    let mut hunks = vec![hunk([0..head, 0..head, 0..head], Some(Side::Mine))];
    if middles.iter().any(|middle| middle.len() > MOST_COMPARED_LINES) {
        hunks.push(hunk(middles, None));
    } else {
        let [base, mine, theirs] = all.map(|lines| lines[head..lines.len() - tail].concat());
        hunks.extend(TextMerge::from_lines(base.as_str(), mine.as_str(), theirs.as_str()).regions().iter().map(
            |region| {
                let ranges = [region.base_range(), region.ours_range(), region.theirs_range()];
                let side = if region.resolution() == MergeResolution::Theirs { Side::Theirs } else { Side::Mine };
                hunk(ranges.map(|range| head + range.start..head + range.end), (!region.is_conflict()).then_some(side))
            },
        ));
    }
    hunks.push(hunk(all.map(|lines| lines.len() - tail..lines.len()), Some(Side::Mine)));
    hunks
}

/// Edits of neighbouring lines make one hunk. If no line came or went, they can still be told apart.
fn line_by_line<'a>(base: &[&'a str], sides: [&[&'a str]; 2]) -> Option<Vec<&'a str>> {
    if sides.iter().any(|lines| lines.len() != base.len()) {
        return None;
    }
    let merged = |at: usize| agreed(Some(&base[at]), &sides.map(|lines| lines[at])).map(|side| sides[side][at]);
    (0..base.len()).map(merged).collect()
}

fn ask(merger: Merger<'_>, hunk: &Hunk, lines: [&[&str]; 2]) -> Side {
    let Some(judge) = merger.judge else { return Side::Theirs };
    let show = |side: Side| {
        let summary = match lines[side] {
            [] => "no lines".into(),
            [only] => judge.words[side].value(merger.about.asset(), &only.trim().into()),
            several => counted(several.len(), "line", "lines"),
        };
        ConflictSide {
            lines: Some((hunk.sides[side].start + 1, lines[side].concat().into())),
            ..ConflictSide::saying(summary)
        }
    };
    let what = match (hunk.sides[0].start + 1, hunk.sides[0].end) {
        (first, last) if first < last => format!("lines {first} to {last} were changed on both sides"),
        (first, _) => format!("line {first} was changed on both sides"),
    };
    judge.ask(Question {
        kind: ConflictKind::Lines,
        about: merger.about,
        place: &hunk.base,
        values: [&lines[0], &lines[1]],
        what,
        sides: Side::BOTH.map(show),
    })
}
