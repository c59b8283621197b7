//! Finding what the palette offers. Entities and assets may be a million, so they are searched on another thread.

use std::cmp::Reverse;

use loam_edit::{Assets, IndexEntry};
use loam_scene::{Field, Key, Library, builtin};

use super::fuzzy::Fuzzy;
use crate::actions::{file, habits, tools};
use crate::editor::menus::all_actions;
use crate::looks::{Query, field_label};
use crate::names::{Letters, List, Names};
use crate::preferences::Choice;
use crate::session::Context;

#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub(super) typed: String,
    pub(super) world: Option<Key>,
    pub(super) names: Names,
    pub(super) recent: Vec<Choice>,
    pub(super) revision: u64,
}

pub(super) type Matches = Vec<(i32, Choice)>;

/// What to type first, to find only one kind.
const ACTIONS: char = '>';
const ENTITIES: char = '@';
const ASSETS: char = '#';

/// Of entities, and of assets.
const MOST_MATCHES: usize = 100;
/// The cost of matching only with the help of a menu's title, a folder's name, a plural or a setting.
const INDIRECT: i32 = 30;
const RECENT: i32 = 40;

impl Question {
    /// The best first. `found` is from [`find_in_project`].
    pub(super) fn choices(&self, cx: &Context<'_>, found: &[(i32, Choice)]) -> Vec<Choice> {
        let mut matches = self.find_actions(cx);
        matches.extend_from_slice(found);
        if self.typed.trim().is_empty() {
            matches.iter_mut().for_each(|(score, _)| *score = 0);
        }
        matches.sort_by_cached_key(|(score, choice)| Reverse(score + self.recency(choice)));
        matches.into_iter().map(|(_, choice)| choice).collect()
    }

    fn recency(&self, choice: &Choice) -> i32 {
        self.recent.iter().position(|recent| recent == choice).map_or(0, |age| RECENT - age as i32)
    }

    /// What was typed, unless it asks for another kind than this.
    fn pattern(&self, kind: char) -> Option<Fuzzy> {
        let typed = self.typed.trim_start();
        let rest = typed.strip_prefix([ACTIONS, ENTITIES, ASSETS]);
        (rest.is_none() || typed.starts_with(kind)).then(|| Fuzzy::new(rest.unwrap_or(typed)))
    }

    fn find_actions(&self, cx: &Context<'_>) -> Matches {
        let Some(mut fuzzy) = self.pattern(ACTIONS) else { return Vec::new() };
        let offered = all_actions().filter(|(_, it)| (it.is_enabled)(cx) && it.name != habits::PALETTE.name);
        let actions = offered.map(|(menu, it)| (menu, it.name.to_owned(), Choice::Action(it.name.to_owned())));
        let tools = tools::all(cx).into_iter().map(|(title, key)| (tools::TITLE, title, Choice::Tool(key.bits())));
        let scored = |(menu, name, choice): (&str, String, Choice)| {
            let indirect = [
                fuzzy.score(&format!("{menu} {name}")),
                fuzzy.score(&format!("{name}s")),
                setting_within(&name, &self.typed).and_then(|label| fuzzy.score(&label)),
            ];
            let indirect = indirect.into_iter().flatten().max().map(|score| score - INDIRECT);
            Some((fuzzy.score(&name).max(indirect)?, choice))
        };
        actions.chain(tools).filter_map(scored).collect()
    }
}

/// The setting that was typed, if the action of this name shows it.
pub(super) fn setting_within(action: &str, typed: &str) -> Option<String> {
    fn find(fields: &[Field], query: &Query) -> Option<String> {
        let own = fields.iter().map(|field| field_label(&field.name)).find(|label| query.matches(label));
        own.or_else(|| fields.iter().find_map(|field| find(field.members(), query)))
    }
    let pages =
        [(&file::WORLD_SETTINGS, &builtin::WORLD_SETTINGS), (&file::PROJECT_SETTINGS, &builtin::PROJECT_SETTINGS)];
    let (_, class) = pages.into_iter().find(|(page, _)| page.name == action)?;
    let typed = Some(typed.trim().trim_start_matches(ACTIONS)).filter(|typed| typed.len() > 2)?;
    find(&class.fields, &Query::new(typed))
}

pub(super) fn find_in_project(assets: &Assets, question: &Question) -> Matches {
    let world = question.world.and_then(|key| assets.world(key).ok());
    let recent = question.recent.iter().filter_map(|choice| match choice {
        Choice::Asset(bits) | Choice::Entity(bits) => Key::from_bits(*bits),
        _ => None,
    });
    let (recent, is_blank) = (Vec::from_iter(recent), question.typed.trim().is_empty());
    let mut matches = Vec::new();
    if let Some((mut fuzzy, world)) = question.pattern(ENTITIES).zip(world) {
        let names = question.names.of(&world);
        let all = if is_blank { Vec::new() } else { best_named(names, &mut fuzzy, Letters::typed(&question.typed)) };
        let recent = recent.iter().filter_map(|key| Some((fuzzy.score(world.entity(*key)?.name())?, *key)));
        matches.extend(merged(all, recent).map(|(score, key)| (score, Choice::Entity(key.bits()))));
    }
    if let Some(mut fuzzy) = question.pattern(ASSETS) {
        let mut buffer = String::new();
        let mut scored = |entry: IndexEntry<'_>| {
            let by_name = fuzzy.score(entry.name);
            let score = by_name.or_else(|| Some(fuzzy.score(entry.path(&mut buffer))? - INDIRECT))?;
            Some((score - if entry.is_part { INDIRECT } else { 0 }, entry.key))
        };
        let all = best(if is_blank { Vec::new() } else { assets.index().entries().filter_map(&mut scored).collect() });
        let recent = recent.iter().filter_map(|&key| {
            let (asset, is_part) = (assets.get(key)?, assets.owning_model(key).is_some());
            let folder = asset.parent.map(|parent| assets.path(parent)).unwrap_or_default();
            scored(IndexEntry { key, kind: asset.kind, name: &asset.name, folder: &folder, is_part })
        });
        matches.extend(merged(all, recent).map(|(score, key)| (score, Choice::Asset(key.bits()))));
    }
    matches
}

/// Once there are enough matches, a name that could not beat them is not scored.
fn best_named(names: &List, fuzzy: &mut Fuzzy, typed: Letters) -> Vec<(i32, Key)> {
    let (mut found, mut to_beat) = (Vec::new(), i32::MIN);
    for (entry, name) in names.among(|entry| entry.letters.includes(typed)) {
        if fuzzy.ceiling(name) > to_beat
            && let Some(score) = fuzzy.score(name).filter(|score| *score > to_beat)
        {
            found.push((score, entry.key));
            if found.len() == 2 * MOST_MATCHES {
                found = best(found);
                to_beat = found[MOST_MATCHES - 1].0;
            }
        }
    }
    best(found)
}

fn best(mut found: Vec<(i32, Key)>) -> Vec<(i32, Key)> {
    let rank = |&(score, key): &(i32, Key)| (Reverse(score), key);
    if found.len() > MOST_MATCHES {
        found.select_nth_unstable_by_key(MOST_MATCHES, rank);
        found.truncate(MOST_MATCHES);
    }
    found.sort_unstable_by_key(rank);
    found
}

/// What was chosen lately is offered even if it is not among the best.
fn merged(mut best: Vec<(i32, Key)>, recent: impl Iterator<Item = (i32, Key)>) -> impl Iterator<Item = (i32, Key)> {
    let missing = Vec::from_iter(recent.filter(|found| !best.contains(found)));
    best.extend(missing);
    best.into_iter()
}
