//! A delta in words.

mod fields;
mod graphs;
mod message;
mod words;

use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, Origin, OverrideState};

use crate::{Change, Delta, Mark, Overlay, Result, Version};

pub(crate) use fields::{item_fields, row_fields, value_fields};
pub use message::summarise;
pub(crate) use words::{MODEL_ROOT, Words, counted, measure, one_line};

#[derive(Clone, Debug, PartialEq)]
pub struct AssetDiff {
    pub key: Key,
    /// Afterwards, or for a deleted one before.
    pub path: String,
    pub kind: AssetKind,
    pub mark: Mark,
    /// The old path, if the asset itself was moved or renamed.
    pub moved_from: Option<String>,
    pub fields: Vec<FieldDiff>,
    /// A script's text before and after, if that differs.
    pub text: Option<[Arc<str>; 2]>,
    /// Those that differ, by path. Of too many, changed ones are listed sooner than added or deleted ones.
    pub entities: Vec<EntityDiff>,
    /// How many differ in all: added, changed and deleted.
    pub entity_counts: [usize; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityDiff {
    pub key: Key,
    /// Such as `Gate/Lever`.
    pub path: String,
    pub mark: Mark,
    pub fields: Vec<FieldDiff>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDiff {
    /// Such as `Transform.position`, `parent` or `Light`.
    pub label: String,
    /// `None` where it is not set.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// By path. `before` is where the delta starts. Each asset lists at most `most_entities`.
pub fn describe(before: &dyn Version, delta: &Delta, most_entities: usize) -> Result<Vec<AssetDiff>> {
    Ok(describe_first(before, delta, usize::MAX, most_entities, |_, _| ())?.0)
}

/// The first of the assets that `sift` leaves, and how many more there are.
fn describe_first(
    before: &dyn Version,
    delta: &Delta,
    most_assets: usize,
    most_entities: usize,
    sift: fn(&Delta, &mut Vec<AssetDiff>),
) -> Result<(Vec<AssetDiff>, usize)> {
    let after = Overlay(before, delta);
    let words = [&Words::new(before), &Words::new(&after)];
    let mut assets = Vec::new();
    for key in delta.assets() {
        let Some(mark) = delta.mark(key) else { continue };
        let version = if mark == Mark::Deleted { before } else { &after };
        let (path, kind) = (version.path(key), version.item(key)?.map_or(AssetKind::World, |item| item.kind));
        let (moved_from, fields, text, entities, entity_counts) = Default::default();
        assets.push(AssetDiff { key, path, kind, mark, moved_from, fields, text, entities, entity_counts });
    }
    sift(delta, &mut assets);
    assets.sort_by(|one, other| one.path.cmp(&other.path));
    let unlisted = assets.len().saturating_sub(most_assets);
    assets.truncate(most_assets);
    for asset in &mut assets {
        asset.describe_item(words, delta);
        asset.describe_rows(words, delta, most_entities);
    }
    Ok((assets, unlisted))
}

impl AssetDiff {
    /// Such as `Changed Worlds/Main: 2 entities added, 1 changed`.
    pub fn heading(&self) -> String {
        let start = match &self.moved_from {
            Some(old) => format!("Moved {old} to {}", self.path),
            None => format!("{} {}", past_tense(self.mark), self.path),
        };
        let counts = |counts: &[(usize, &str)], one, many| {
            let parts = counts.iter().filter(|(count, _)| *count > 0).enumerate().map(|(index, (count, what))| {
                if index == 0 { format!("{} {what}", counted(*count, one, many)) } else { format!("{count} {what}") }
            });
            Vec::from_iter(parts).join(", ")
        };
        let [added, changed, deleted] = self.entity_counts;
        let extent = match (&self.text, self.mark) {
            (Some(texts), Mark::Changed) => {
                let [added, deleted] = lines_added_and_deleted(texts);
                counts(&[(added, "added"), (deleted, "deleted")], "line", "lines")
            }
            (_, Mark::Changed) => {
                counts(&[(added, "added"), (changed, "changed"), (deleted, "deleted")], "entity", "entities")
            }
            _ if added + changed + deleted > 0 => counted(added + changed + deleted, "entity", "entities"),
            _ => String::new(),
        };
        if extent.is_empty() { start } else { format!("{start}: {extent}") }
    }

    /// How many differ besides those in `entities`.
    pub fn unlisted_entities(&self) -> usize {
        self.entity_counts.iter().sum::<usize>().saturating_sub(self.entities.len())
    }

    fn describe_item(&mut self, words: [&Words<'_>; 2], delta: &Delta) {
        let Some(change) = delta.items.get(&self.key) else { return };
        let items = [change.before.as_deref(), change.after.as_deref()];
        if let [Some(old), Some(new)] = items {
            self.moved_from = (old.parent != new.parent || old.name != new.name).then(|| words[0].asset(self.key));
        }
        self.fields = item_fields(words, self.key, items);
        let texts = items.map(|item| item.and_then(|it| Some(it.script.as_ref()?.text.clone())).unwrap_or_default());
        self.text = (texts[0] != texts[1]).then_some(texts);
    }

    fn describe_rows(&mut self, words: [&Words<'_>; 2], delta: &Delta, most: usize) {
        let Some(rows) = delta.rows.get(&self.key) else { return };
        // An override that comes or goes with its instance is no change to an entity that stays.
        let mark_of = |change: &Change<Entity>| {
            let instance = change.after.as_ref().or(change.before.as_ref()).and_then(|row| row.owning_instance());
            let goes_along = instance.and_then(|it| rows.get(&it)).is_some_and(|it| it.mark() == change.mark());
            if instance.is_none() || goes_along { change.mark() } else { mark_of_override(change) }
        };
        let mut first: [Vec<_>; 3] = Default::default();
        for (key, change) in rows {
            let mark = mark_of(change);
            self.entity_counts[mark as usize] += 1;
            if first[mark as usize].len() < most {
                first[mark as usize].push((*key, mark, change));
            }
        }
        let [added, changed, deleted] = first;
        for (key, mark, change) in changed.into_iter().chain(deleted).chain(added).take(most) {
            let path = words[usize::from(change.after.is_some())].entity(self.key, key);
            let fields = row_fields(words, self.key, [change.before.as_deref(), change.after.as_deref()]);
            self.entities.push(EntityDiff { key, path, mark, fields });
        }
        self.entities.sort_by(|one, other| (&one.path, one.key).cmp(&(&other.path, other.key)));
    }
}

impl EntityDiff {
    /// Such as `Added Gate/Lever`.
    pub fn heading(&self) -> String {
        format!("{} {}", past_tense(self.mark), self.path)
    }
}

impl FieldDiff {
    /// Such as `Door.speed: 2 -> 5`. `owner` is the mark of its entity or asset: one that comes or goes has one side.
    pub fn line(&self, owner: Mark) -> String {
        let label = &self.label;
        match (self.before.as_deref(), self.after.as_deref()) {
            (None, Some(fields::PRESENT)) | (Some(fields::PRESENT), None) if owner != Mark::Changed => label.clone(),
            (None, Some(fields::PRESENT)) => format!("{label}: added"),
            (Some(fields::PRESENT), None) | (None, Some(fields::REMOVED)) => format!("{label}: removed"),
            (Some(fields::REMOVED), None) => format!("{label}: restored"),
            (None, Some(only)) | (Some(only), None) if owner != Mark::Changed => format!("{label}: {only}"),
            (before, after) => format!("{label}: {} -> {}", before.unwrap_or("default"), after.unwrap_or("default")),
        }
    }
}

/// An inherited entity is there unless its row says otherwise.
fn mark_of_override(change: &Change<Entity>) -> Mark {
    let is_removal = |row: &Arc<Entity>| matches!(row.origin, Origin::Inherited { state: OverrideState::Removed, .. });
    match [&change.before, &change.after].map(|row| row.as_ref().is_some_and(is_removal)) {
        [false, true] => Mark::Deleted,
        [true, false] => Mark::Added,
        _ => Mark::Changed,
    }
}

fn past_tense(mark: Mark) -> &'static str {
    match mark {
        Mark::Added => "Added",
        Mark::Changed => "Changed",
        Mark::Deleted => "Deleted",
    }
}

/// It counts lines whatever their order, which takes linear time on any text.
fn lines_added_and_deleted([old, new]: &[Arc<str>; 2]) -> [usize; 2] {
    let mut surplus = rustc_hash::FxHashMap::<&str, isize>::default();
    new.lines().for_each(|line| *surplus.entry(line).or_default() += 1);
    old.lines().for_each(|line| *surplus.entry(line).or_default() -= 1);
    [1, -1].map(|sign| surplus.values().map(|count| (count * sign).max(0).unsigned_abs()).sum())
}
