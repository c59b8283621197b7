//! Commit messages. The tracked files hold bare keys, so this is where a reviewer reads names.

use loam_scene::AssetKind;

use super::words::counted;
use super::{AssetDiff, EntityDiff, FieldDiff, describe_first};
use crate::{Delta, Mark, Result, SETTINGS, Version};

const MOST_ASSETS: usize = 40;
const MOST_ENTITIES: usize = 20;
const MOST_FIELDS: usize = 8;
/// Once a body has this many lines, the remaining assets get one each.
const DETAILED_LINES: usize = 120;
const LONGEST_TITLE: usize = 72;

/// A commit message: `title`, or one made for it, and then what changed, by name.
pub fn summarise(title: Option<&str>, before: &dyn Version, delta: &Delta) -> Result<String> {
    let (assets, unlisted) = describe_first(before, delta, MOST_ASSETS, MOST_ENTITIES, drop_the_obvious)?;
    // Git cannot hold a zero byte in a message.
    let title = title.map(|title| title.replace('\0', "").trim_end().trim_start_matches(['\r', '\n']).to_owned());
    let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| made_title(&assets, unlisted, delta));
    let mut lines = Vec::new();
    for asset in &assets {
        lines.push(asset.heading());
        if lines.len() < DETAILED_LINES {
            push_details(asset, &mut lines);
        }
    }
    lines.extend((unlisted > 0).then(|| format!("and {}", counted(unlisted, "more asset", "more assets"))));
    Ok(if lines.is_empty() { format!("{title}\n") } else { format!("{title}\n\n{}\n", lines.join("\n")) })
}

/// A folder or a model's part goes without saying if it comes or goes with what holds it or what it holds.
fn drop_the_obvious(delta: &Delta, assets: &mut Vec<AssetDiff>) {
    let item = |key| delta.items.get(&key).and_then(|change| change.after.as_ref().or(change.before.as_ref()));
    let parent = |asset: &AssetDiff| item(asset.key).and_then(|item| item.parent);
    let holders = rustc_hash::FxHashSet::from_iter(assets.iter().filter_map(parent));
    assets.retain(|asset| {
        let goes_with_model =
            |model| item(model).is_some_and(|it| it.kind == AssetKind::Model) && delta.mark(model) == Some(asset.mark);
        let is_holder = asset.kind == AssetKind::Folder && holders.contains(&asset.key);
        asset.mark == Mark::Changed || !(is_holder || parent(asset).is_some_and(goes_with_model))
    });
}

fn push_details(asset: &AssetDiff, lines: &mut Vec<String>) {
    let push_fields = |lines: &mut Vec<String>, fields: &[FieldDiff], indent: &str, mark| {
        lines.extend(fields.iter().take(MOST_FIELDS).map(|field| format!("{indent}{}", field.line(mark))));
        let rest = fields.len().saturating_sub(MOST_FIELDS);
        lines.extend((rest > 0).then(|| format!("{indent}and {}", counted(rest, "more field", "more fields"))));
    };
    if asset.mark == Mark::Deleted || (asset.mark == Mark::Added && asset.kind == AssetKind::Model) {
        return;
    }
    push_fields(lines, &asset.fields, "  ", asset.mark);
    for entity in &asset.entities {
        lines.push(format!("  {}", entity.heading()));
        if entity.mark != Mark::Deleted && asset.mark == Mark::Changed && lines.len() < DETAILED_LINES {
            push_fields(lines, &entity.fields, "    ", entity.mark);
        }
    }
    let rest = asset.unlisted_entities();
    lines.extend((rest > 0).then(|| format!("  and {}", counted(rest, "more entity", "more entities"))));
}

fn made_title(assets: &[AssetDiff], unlisted: usize, delta: &Delta) -> String {
    if delta.mark(SETTINGS) == Some(Mark::Added) {
        return "Add the project".into();
    }
    let common = verb(delta.assets().into_iter().filter_map(|key| delta.mark(key)));
    let count = assets.len() + unlisted;
    let mut titles = match assets {
        [] => vec!["Change nothing".into()],
        [only] => titles_of(only),
        [first, second] => vec![format!("{common} {} and {}", first.path, second.path)],
        [first, ..] => vec![format!("{common} {} and {} other assets", first.path, count - 1)],
    };
    titles.retain(|title| title.chars().count() <= LONGEST_TITLE);
    titles.into_iter().next().unwrap_or_else(|| format!("{common} {}", counted(count, "asset", "assets")))
}

/// The most telling first.
fn titles_of(asset: &AssetDiff) -> Vec<String> {
    let (path, count) = (&asset.path, asset.entity_counts.iter().sum());
    let mut titles = Vec::new();
    if let Some(old) = &asset.moved_from {
        let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        titles.push(format!("{} {old} to {path}", if folder(old) == folder(path) { "Rename" } else { "Move" }));
    } else if asset.mark == Mark::Changed && count > 0 && asset.fields.is_empty() {
        let marks = [Mark::Added, Mark::Changed, Mark::Deleted].into_iter().zip(asset.entity_counts);
        let verb = verb(marks.filter(|(_, count)| *count > 0).map(|(mark, _)| mark));
        let place = match verb {
            "Add" => "to",
            "Delete" => "from",
            _ => "in",
        };
        if count <= 2 {
            let names = Vec::from_iter(asset.entities.iter().map(|EntityDiff { path, .. }| path.as_str()));
            titles.push(format!("{verb} {} {place} {path}", names.join(" and ")));
        }
        titles.push(format!("{verb} {} {place} {path}", counted(count, "entity", "entities")));
    }
    titles.push(format!("{} {path}", verb([asset.mark].into_iter())));
    titles
}

fn verb(mut marks: impl Iterator<Item = Mark>) -> &'static str {
    match marks.next().filter(|first| marks.all(|mark| mark == *first)) {
        Some(Mark::Added) => "Add",
        Some(Mark::Deleted) => "Delete",
        _ => "Change",
    }
}
