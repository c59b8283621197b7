//! What the Search panel lists, worked out off the window's thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use loam_edit::{Assets, TextPattern, TextQuery};
use loam_runtime::language::{self, Place};
use loam_scene::{AssetKind, Key, Library};

use crate::panels::scripts::{Drafts, surroundings};
use crate::session::ScriptPlace;

/// Matches past this many are counted and replaced, but not listed.
pub(super) const MOST_LISTED: usize = 10_000;
/// The bytes of a line that are shown before and after a match.
const CONTEXT: [usize; 2] = [60, 200];

#[derive(Clone, PartialEq)]
pub(super) enum Question {
    /// With the revision of the assets.
    Text(TextQuery, Drafts, u64),
    Uses(ScriptPlace, Drafts),
}

#[derive(Default)]
pub(super) struct Findings {
    /// In order of their paths.
    pub(super) scripts: Vec<FoundScript>,
    pub(super) pattern: Option<TextPattern>,
    pub(super) error: Option<String>,
}

pub(super) struct FoundScript {
    pub(super) key: Key,
    pub(super) path: String,
    pub(super) is_draft: bool,
    pub(super) count: usize,
    pub(super) listed: Vec<Found>,
}

pub(super) struct Found {
    pub(super) place: ScriptPlace,
    pub(super) before: String,
    pub(super) text: String,
    pub(super) after: String,
    pub(super) replacement: String,
}

impl Findings {
    pub(super) fn of(assets: &Assets, question: &Question) -> Self {
        match question {
            Question::Text(query, drafts, _) => match TextPattern::new(query) {
                Ok(pattern) => Self { scripts: matches(assets, &pattern, drafts), pattern: Some(pattern), error: None },
                Err(error) => Self { error: Some(error.to_string()), ..Self::default() },
            },
            Question::Uses(place, drafts) => Self { scripts: uses(assets, place, drafts), ..Self::default() },
        }
    }
}

impl FoundScript {
    fn new(assets: &Assets, key: Key, drafts: &Drafts) -> Self {
        let is_draft = drafts.iter().any(|(other, _)| *other == key);
        Self { key, path: assets.path(key), is_draft, count: 0, listed: Vec::new() }
    }
}

impl Found {
    /// `line` counts from 0, and `text` is that line's.
    fn new(script: Key, line: usize, text: &str, columns: Range<usize>, replacement: String) -> Self {
        let cut =
            |from: usize, to: usize| &text[text.floor_char_boundary(from)..text.floor_char_boundary(to.max(from))];
        Self {
            before: cut(columns.start.saturating_sub(CONTEXT[0]), columns.start).trim_start().to_owned(),
            text: cut(columns.start, columns.end.min(columns.start + CONTEXT[1])).to_owned(),
            after: cut(columns.end, columns.end + CONTEXT[1]).to_owned(),
            replacement,
            place: ScriptPlace { script, line: line + 1, columns },
        }
    }
}

fn text_of(assets: &Assets, key: Key, drafts: &Drafts) -> Arc<str> {
    let draft = drafts.iter().find(|(other, _)| *other == key).map(|(_, text)| text.clone());
    draft.or_else(|| Some(assets.script(key)?.text.clone())).unwrap_or_default()
}

fn matches(assets: &Assets, pattern: &TextPattern, drafts: &Drafts) -> Vec<FoundScript> {
    let keys = assets.of_kind(AssetKind::Script).into_iter();
    let mut scripts = Vec::from_iter(keys.map(|key| FoundScript::new(assets, key, drafts)));
    scripts.sort_by_cached_key(|script| script.path.to_lowercase());
    let mut room = MOST_LISTED;
    for script in &mut scripts {
        for (line, text) in text_of(assets, script.key, drafts).lines().enumerate() {
            for (columns, replacement) in pattern.find_in(text) {
                script.count += 1;
                script.listed.extend((room > 0).then(|| Found::new(script.key, line, text, columns, replacement)));
                room = room.saturating_sub(1);
            }
        }
    }
    scripts.retain(|script| script.count > 0);
    scripts
}

fn uses(assets: &Assets, place: &ScriptPlace, drafts: &Drafts) -> Vec<FoundScript> {
    let around = surroundings(assets, drafts.clone()).for_script(place.script);
    let cursor = Place { line: place.line - 1, column: place.columns.start };
    let mut by_script = BTreeMap::<Key, Vec<_>>::new();
    for found in language::uses(&text_of(assets, place.script, drafts), cursor, &around) {
        by_script.entry(found.script.unwrap_or(place.script)).or_default().push(found);
    }
    let mut scripts = Vec::from_iter(by_script.into_iter().map(|(key, uses)| {
        let text = text_of(assets, key, drafts);
        let lines = Vec::from_iter(text.lines());
        let listed = Vec::from_iter(uses.into_iter().filter_map(|found| {
            Some(Found::new(key, found.line, lines.get(found.line)?, found.columns, String::new()))
        }));
        FoundScript { count: listed.len(), listed, ..FoundScript::new(assets, key, drafts) }
    }));
    scripts.sort_by_cached_key(|script| script.path.to_lowercase());
    scripts
}
