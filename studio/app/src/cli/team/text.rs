//! Changes and conflicts as a terminal shows them. What they quote comes from a repository, and may be anything.

use std::path::Path;
use std::time::Duration;

use loam_team::{AssetDiff, Conflict, ConflictSide, Mark, Side};
use similar::TextDiff;

use crate::looks::counted;

const MOST_RECEIVED: usize = 50;
const MOST_PLACES: usize = 3;
const MOST_DISPUTED_LINES: usize = 40;
/// After this a script's diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);

pub(super) fn received(assets: &[AssetDiff]) -> impl Iterator<Item = String> {
    let rest = assets.len().saturating_sub(MOST_RECEIVED);
    let rest = (rest > 0).then(|| format!("and {}", counted(rest, "more asset", "more assets")));
    assets.iter().take(MOST_RECEIVED).map(AssetDiff::heading).chain(rest)
}

/// The line that follows the first `shown` of its entities, if there are more.
pub(super) fn more_entities(asset: &AssetDiff, shown: usize) -> Option<String> {
    let rest = asset.unlisted_entities() + asset.entities.len().saturating_sub(shown);
    (rest > 0).then(|| format!("  and {}", counted(rest, "more entity", "more entities")))
}

pub(super) fn difference(asset: &AssetDiff) -> Vec<String> {
    let mut lines = vec![asset.heading()];
    lines.extend(asset.fields.iter().map(|field| format!("  {}", field.line(asset.mark))));
    for entity in &asset.entities {
        lines.push(format!("  {}", entity.heading()));
        lines.extend(entity.fields.iter().map(|field| format!("    {}", field.line(entity.mark))));
    }
    lines.extend(more_entities(asset, usize::MAX));
    if let Some([before, after]) = &asset.text {
        let named = |path: &str, absent| if asset.mark == absent { "/dev/null".into() } else { format!("{path}.lua") };
        let old = named(asset.moved_from.as_ref().unwrap_or(&asset.path), Mark::Added);
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&**before, &**after);
        let unified = diff.unified_diff().header(&old, &named(&asset.path, Mark::Deleted)).to_string();
        lines.extend(unified.lines().map(str::to_owned));
    }
    lines
}

pub(super) fn conflict(conflict: &Conflict) -> String {
    let mut lines = vec![format!("Conflict {} in {}: {}", conflict.id, place(conflict), conflict.what)];
    for (side, label, content) in [(Side::Mine, "mine:  ", &conflict.mine), (Side::Theirs, "theirs:", &conflict.theirs)]
    {
        let chosen = if conflict.choice == Some(side) { "  (chosen)" } else { "" };
        lines.push(format!("  {label} {}{chosen}", content.summary));
        lines.extend(details(content).into_iter().map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

/// Such as `Worlds/Main, Gate; Scripts/Door`.
pub(super) fn places(conflicts: &[Conflict]) -> String {
    let mut places = Vec::from_iter(conflicts.iter().map(place));
    places.dedup();
    if places.len() > MOST_PLACES {
        places.splice(MOST_PLACES.., ["and more".to_owned()]);
    }
    places.join("; ")
}

pub(super) fn how_to_choose(project: &Path, open: &[Conflict]) -> String {
    let project = quoted(project);
    let all = format!("Keep your side with 'loam resolve {project} --mine', or take theirs with --theirs.");
    match open {
        [] => format!("'loam sync {project}' finishes it."),
        [_] => all,
        [first, ..] => format!(
            "{all}\nTo choose for some only, name them by id, asset or entity: 'loam resolve {project} --theirs {}'.",
            first.id
        ),
    }
}

/// As a shell takes it.
pub(super) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}

fn place(conflict: &Conflict) -> String {
    conflict.entity.as_ref().map_or_else(|| conflict.path.clone(), |(_, entity)| format!("{}, {entity}", conflict.path))
}

fn details(side: &ConflictSide) -> Vec<String> {
    let mut lines = Vec::from_iter(side.details.iter().map(|(label, value)| format!("{label}: {value}")));
    if let Some((first, text)) = &side.lines {
        let numbered = (*first..).zip(text.lines()).map(|(number, line)| format!("{number:>4} | {line}"));
        lines.extend(numbered.take(MOST_DISPUTED_LINES));
        let rest = text.lines().count().saturating_sub(MOST_DISPUTED_LINES);
        lines.extend((rest > 0).then(|| format!("and {}", counted(rest, "more line", "more lines"))));
    }
    lines
}
