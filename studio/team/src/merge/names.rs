//! Giving each asset a path of its own, and each class a name of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_mud::{MAX_NAME_CHARACTERS, fold_name};
use loam_scene::{AssetKind, Key, Name, ScriptRole};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{Judge, Question};
use super::references::Thing;
use super::table::Merged;
use super::{ConflictKind, ConflictSide, Side};
use crate::Item;

/// Where a name must be unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Scope {
    Folder(Option<Key>),
    Classes,
}

struct Names<'a, 'b> {
    merged: &'a mut Merged<'b>,
    /// The assets that either side touched. They can clash with others only under a name that neither side gave them.
    touched: BTreeMap<Scope, Vec<Key>>,
    /// All the names in a scope, once they are needed.
    taken: FxHashMap<Scope, FxHashSet<String>>,
}

pub(super) fn separate(merged: &mut Merged<'_>, judge: &Judge<'_>) {
    let mut touched = BTreeMap::<Scope, Vec<Key>>::new();
    for (key, item) in merged.items.iter().filter_map(|(key, item)| Some((*key, item.as_ref()?))) {
        scopes(item).for_each(|scope| touched.entry(scope).or_default().push(key));
    }
    let scopes = Vec::from_iter(touched.keys().copied());
    let mut names = Names { merged, touched, taken: FxHashMap::default() };
    for scope in scopes {
        for rivals in names.rivals(scope) {
            names.settle(scope, &rivals, judge);
        }
    }
}

fn scopes(item: &Item) -> impl Iterator<Item = Scope> {
    let is_class = item.kind.has_class_name(&item.name);
    [Scope::Folder(item.parent)].into_iter().chain(is_class.then_some(Scope::Classes))
}

impl Scope {
    fn fold(self, name: &str) -> String {
        if self == Self::Classes { name.to_owned() } else { fold_name(name) }
    }
}

impl Names<'_, '_> {
    /// Each set of assets that have one name.
    fn rivals(&self, scope: Scope) -> Vec<Vec<(Key, Arc<Item>)>> {
        let mut all = self.items(self.touched[&scope].iter().copied());
        let is_novel =
            |(key, item): &(Key, Arc<Item>)| Side::BOTH.iter().all(|side| self.claim(*side, *key, item) < (true, true));
        if scope != Scope::Classes && all.iter().any(is_novel) {
            all.extend(self.items(self.untouched(scope).into_iter()));
        }
        let mut by_name = BTreeMap::<String, BTreeMap<Key, Arc<Item>>>::new();
        for (key, item) in all {
            by_name.entry(scope.fold(&item.name)).or_default().insert(key, item);
        }
        by_name.into_values().filter(|rivals| rivals.len() > 1).map(Vec::from_iter).collect()
    }

    fn settle(&mut self, scope: Scope, rivals: &[(Key, Arc<Item>)], judge: &Judge<'_>) {
        let holders = Side::BOTH.map(|side| {
            let best = rivals.iter().max_by_key(|(key, item)| self.claim(side, *key, item));
            best.map_or(rivals[0].0, |(key, _)| *key)
        });
        // Whichever is chosen, the others get the same numbers.
        let numbers = self.free_numbers(scope, rivals);
        let renamed = |side: Side| {
            let losers = rivals.iter().filter(move |(key, _)| *key != holders[side]).zip(&numbers);
            losers
                .map(|((key, item), number)| (*key, Item { name: numbered(&item.name, *number), ..Item::clone(item) }))
        };
        let show = |side: Side| {
            let describe = |(key, item): (Key, Item)| {
                let owner = if key == holders[Side::Mine] {
                    "my"
                } else if key == holders[Side::Theirs] {
                    "their"
                } else {
                    "the other"
                };
                format!("{owner} {} becomes {}", item.kind.name().to_lowercase(), item.name)
            };
            let data = self.merged.item(holders[side]).and_then(|item| item.data);
            let details = vec![("keeps the name".to_owned(), judge.name(Thing::Asset(holders[side])))];
            ConflictSide {
                details,
                data,
                ..ConflictSide::saying(Vec::from_iter(renamed(side).map(describe)).join(", "))
            }
        };
        let what = match scope {
            Scope::Folder(_) => "two assets would be at this path".to_owned(),
            Scope::Classes if rivals.iter().any(|(_, item)| item.kind == AssetKind::Graph) => {
                format!("a graph would share the name {} with another graph or a class", rivals[0].1.name)
            }
            Scope::Classes => format!("two scripts would be the class {}", rivals[0].1.name),
        };
        let chosen = judge.ask(Question {
            kind: ConflictKind::SamePath,
            about: Thing::Asset(holders[0].min(holders[1])),
            place: &(scope, Vec::from_iter(rivals.iter().map(|(key, item)| (key, &item.name)))),
            values: [&holders[0], &holders[1]],
            what,
            sides: Side::BOTH.map(show),
        });
        for (key, item) in renamed(chosen) {
            scopes(&item).for_each(|scope| _ = self.taken(scope).insert(scope.fold(&item.name)));
            self.merged.put_item(key, item);
        }
    }

    /// Whether this side gives the asset the name that it has now, and whether it gives it the folder.
    fn claim(&self, side: Side, key: Key, item: &Item) -> (bool, bool) {
        let own = self.merged.table.item(side, key);
        own.map_or((false, false), |own| (fold_name(&own.name) == fold_name(&item.name), own.parent == item.parent))
    }

    fn free_numbers(&mut self, scope: Scope, rivals: &[(Key, Arc<Item>)]) -> Vec<usize> {
        let mut is_free = |number: &usize| {
            rivals.iter().all(|(_, item)| {
                let name = numbered(&item.name, *number);
                scopes(item).chain([scope]).all(|scope| !self.taken(scope).contains(&scope.fold(&name)))
            })
        };
        (2..).filter(&mut is_free).take(rivals.len() - 1).collect()
    }

    fn taken(&mut self, scope: Scope) -> &mut FxHashSet<String> {
        let mut names = FxHashSet::default();
        if !self.taken.contains_key(&scope) {
            let keys = self.touched.get(&scope).into_iter().flatten().copied().chain(self.untouched(scope));
            names.extend(self.items(keys).iter().map(|(_, item)| scope.fold(&item.name)));
        }
        self.taken.entry(scope).or_insert(names)
    }

    fn untouched(&self, scope: Scope) -> Vec<Key> {
        let table = self.merged.table;
        let mut keys = match scope {
            Scope::Folder(parent) => table.base.children(parent),
            Scope::Classes => [AssetKind::Script, AssetKind::Graph].map(|kind| table.base.of_kind(kind)).concat(),
        };
        keys.retain(|key| !table.items.contains_key(key));
        keys
    }

    fn items(&self, keys: impl Iterator<Item = Key>) -> Vec<(Key, Arc<Item>)> {
        keys.filter_map(|key| Some((key, self.merged.item(key)?))).collect()
    }
}

/// The number goes before the suffix that makes a script a tool or a test.
fn numbered(name: &str, number: usize) -> Name {
    let role_suffix = name.rfind('.').filter(|_| ScriptRole::of(name) != ScriptRole::Class);
    let (stem, suffix) = name.split_at(role_suffix.unwrap_or(name.len()));
    let end = format!(" {number}{suffix}");
    stem.chars().take(MAX_NAME_CHARACTERS - end.chars().count()).chain(end.chars()).collect()
}
