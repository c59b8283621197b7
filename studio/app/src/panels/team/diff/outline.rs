//! Changes as rows of one height. A script's lines are compared here, so it runs on another thread.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use loam_edit::team::{Changes, Report, Status};
use loam_scene::Key;
use loam_team::git::Oid;
use loam_team::{AssetDiff, FieldDiff, Mark};
use similar::{ChangeTag, TextDiff};

use crate::looks::counted;

#[derive(Clone)]
pub(in crate::panels::team) enum Source {
    Uncommitted(Arc<Status>),
    Received(Arc<Report>),
    Commit(Oid, Arc<Changes>),
}

/// An asset, or one of its entities.
pub(super) type Node = (Key, Option<Key>);

#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub(super) source: Source,
    pub(super) only: Option<Key>,
    /// Those that the user has opened or closed.
    pub(super) toggled: BTreeSet<Node>,
    /// Whether values go under their label.
    pub(super) is_narrow: bool,
    /// After so many characters, a changed line of a script goes on in the next row.
    pub(super) columns: usize,
}

pub(super) struct Outline {
    pub(super) source: Source,
    /// Each with the index of its asset.
    pub(super) rows: Vec<(usize, Row)>,
}

pub(super) enum Row {
    Asset {
        heading: String,
        is_open: Option<bool>,
    },
    Entity {
        index: usize,
        is_open: Option<bool>,
    },
    /// By the indices of its entity and of itself.
    Field {
        entity: Option<usize>,
        index: usize,
        part: Part,
    },
    /// `number` counts in the new text, or in the old for a deleted line, and only a line's first row has it. `place`
    /// is where the line is or was in the new text.
    Line {
        mark: Option<Mark>,
        number: Option<usize>,
        place: usize,
        text: String,
    },
    Note(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    Label,
    Values,
}

const LINES_AROUND: usize = 2;
const LONGEST_LINE: usize = 2000;

impl Source {
    pub(in crate::panels::team) fn assets(&self) -> &[AssetDiff] {
        match self {
            Self::Uncommitted(status) => &status.changes.assets,
            Self::Received(report) => &report.received,
            Self::Commit(_, changes) => &changes.assets,
        }
    }

    pub(super) fn commit(&self) -> Option<&Oid> {
        if let Self::Commit(id, _) = self { Some(id) } else { None }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.assets(), other.assets())
    }
}

impl Question {
    pub(super) fn outline(&self) -> Outline {
        let assets = self.source.assets();
        let mut rows = Vec::new();
        for (index, asset) in assets.iter().enumerate().filter(|(_, it)| self.only.is_none_or(|key| key == it.key)) {
            let has_body = !asset.fields.is_empty() || !asset.entities.is_empty() || asset.text.is_some();
            let starts_open = self.only.is_some() || assets.len() == 1;
            let is_open = has_body.then(|| starts_open != self.toggled.contains(&(asset.key, None)));
            rows.push((index, Row::Asset { heading: asset.heading(), is_open }));
            if is_open == Some(true) {
                rows.extend(self.body(asset).into_iter().map(|row| (index, row)));
            }
        }
        Outline { source: self.source.clone(), rows }
    }

    fn body(&self, asset: &AssetDiff) -> Vec<Row> {
        let mut rows = self.fields(None, &asset.fields);
        rows.extend(asset.text.iter().flat_map(|[old, new]| lines(old, new, self.columns)));
        for (index, entity) in asset.entities.iter().enumerate() {
            let is_toggled = self.toggled.contains(&(asset.key, Some(entity.key)));
            let is_open = (!entity.fields.is_empty()).then_some((entity.mark == Mark::Changed) != is_toggled);
            rows.push(Row::Entity { index, is_open });
            if is_open == Some(true) {
                rows.extend(self.fields(Some(index), &entity.fields));
            }
        }
        if let count @ 1.. = asset.unlisted_entities() {
            rows.push(Row::Note(format!("and {}", counted(count, "more entity", "more entities"))));
        }
        rows
    }

    fn fields(&self, entity: Option<usize>, fields: &[FieldDiff]) -> Vec<Row> {
        let parts: &[Part] = if self.is_narrow { &[Part::Label, Part::Values] } else { &[Part::Whole] };
        (0..fields.len()).flat_map(|index| parts.iter().map(move |&part| Row::Field { entity, index, part })).collect()
    }
}

fn lines(old: &str, new: &str, columns: usize) -> Vec<Row> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let mut rows = Vec::new();
    for hunk in diff.grouped_ops(LINES_AROUND) {
        rows.extend((!rows.is_empty()).then(|| Row::Note("…".to_owned())));
        for (operation, change) in hunk.iter().flat_map(|it| diff.iter_changes(it).map(move |change| (it, change))) {
            let mark = match change.tag() {
                ChangeTag::Equal => None,
                ChangeTag::Delete => Some(Mark::Deleted),
                ChangeTag::Insert => Some(Mark::Added),
            };
            let mut number = change.new_index().or(change.old_index()).map(|index| index + 1);
            let place = change.new_index().unwrap_or(operation.new_range().start) + 1;
            let pieces = wrapped(change.value(), if mark.is_some() { columns } else { usize::MAX });
            rows.extend(pieces.into_iter().map(|text| Row::Line { mark, number: number.take(), place, text }));
        }
    }
    rows
}

/// Even an empty line has one piece.
fn wrapped(line: &str, columns: usize) -> Vec<String> {
    let line = line.trim_end_matches(['\r', '\n']);
    let kept = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let letters = Vec::from_iter(kept.replace('\t', "    ").chars().chain((kept != line).then_some('…')));
    if letters.is_empty() { vec![String::new()] } else { letters.chunks(columns).map(String::from_iter).collect() }
}
