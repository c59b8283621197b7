//! What a search looks at in a world's entities, side by side in memory. Fetching that costs far more than matching it, so
//! it is done once, as the search opens, and every letter typed shares the result.

use std::sync::{Arc, OnceLock};

use loam_scene::{ClassId, Entity, Key, Value, World};
use rustc_hash::FxHashMap;

/// Clones share one list, and only clones are equal.
#[derive(Clone, Default)]
pub(crate) struct Names(Arc<OnceLock<List>>);

/// In tree order.
#[derive(Default)]
pub(crate) struct List {
    text: String,
    entries: Vec<Entry>,
    pub(crate) kinds: Vec<Kind>,
}

/// What many entities have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub(crate) tags: Vec<String>,
    pub(crate) classes: Vec<ClassId>,
}

pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) letters: Letters,
    /// A place in [`List::kinds`].
    pub(crate) kind: u32,
    /// Of the name, in bytes.
    length: u32,
}

/// A set of ASCII letters and digits, whatever their case. It rules out most names without reading them. Digits count up
/// to three times each, since names in a large world mostly differ by number.
#[derive(Clone, Copy)]
pub(crate) struct Letters(u64);

impl Names {
    /// Only the first call reads the world.
    pub(crate) fn of(&self, world: &World) -> &List {
        self.0.get_or_init(|| {
            let mut list = List { entries: Vec::with_capacity(world.len()), ..List::default() };
            let (mut places, mut last) = (FxHashMap::default(), None::<(&Entity, u32)>);
            for (key, entity) in world.walk(None).filter_map(|key| Some((key, &**world.entity(key)?))) {
                let kind =
                    last.filter(|(last, _)| are_alike(last, entity)).map(|(_, kind)| kind).unwrap_or_else(|| {
                        let classes = entity.components.iter().map(|it| it.class.clone()).collect();
                        let kind = Kind { tags: entity.tags().map(String::from).collect(), classes };
                        *places.entry(kind).or_insert_with_key(|kind| {
                            list.kinds.push(kind.clone());
                            list.kinds.len() as u32 - 1
                        })
                    });
                last = Some((entity, kind));
                let name = entity.name();
                list.text.push_str(name);
                list.entries.push(Entry { key, letters: Letters::within(name), kind, length: name.len() as u32 });
            }
            list
        })
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl List {
    /// Those for which `may_fit` holds, each with its name.
    pub(crate) fn among(&self, mut may_fit: impl FnMut(&Entry) -> bool) -> impl Iterator<Item = (&Entry, &str)> {
        let mut end = 0;
        self.entries.iter().filter_map(move |entry| {
            end += entry.length as usize;
            may_fit(entry).then(|| (entry, &self.text[end - entry.length as usize..end]))
        })
    }
}

impl Letters {
    /// Those that a name must have to match what was typed.
    pub(crate) fn typed(text: &str) -> Self {
        // Two words may match the same part of a name.
        Self(text.split_whitespace().fold(0, |letters, word| letters | Self::of(word).0))
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Beyond ASCII, a letter's lower case may be an ASCII one.
    fn within(name: &str) -> Self {
        if name.is_ascii() { Self::of(name) } else { Self(u64::MAX) }
    }

    /// Each digit has three bits, which fill from the lowest, and each letter has one above those.
    fn of(text: &str) -> Self {
        Self(text.bytes().fold(0_u64, |letters, byte| match byte.to_ascii_lowercase() {
            digit @ b'0'..=b'9' => {
                let lowest = 1_u64 << (3 * (digit - b'0'));
                letters | lowest | ((letters & (3 * lowest)) << 1)
            }
            letter @ b'a'..=b'z' => letters | (1 << (letter - b'a' + 30)),
            _ => letters,
        }))
    }
}

fn are_alike(a: &Entity, b: &Entity) -> bool {
    fn tags(entity: &Entity) -> Option<&Value> {
        entity.properties.get("tags")
    }
    tags(a) == tags(b) && a.components.iter().map(|it| &it.class).eq(b.components.iter().map(|it| &it.class))
}
