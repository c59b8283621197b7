//! The names of a world's entities, side by side in memory. Fetching them costs far more than matching them, so it is
//! done once, as the palette opens, and every letter typed shares the result.

use std::sync::{Arc, OnceLock};

use loam_scene::{Key, World};

/// Clones share one list, and only clones are equal.
#[derive(Clone, Default)]
pub(super) struct Names(Arc<OnceLock<List>>);

struct List {
    text: String,
    /// Each entity, with where its name ends.
    ends: Vec<(Key, usize)>,
}

impl Names {
    /// Only the first call reads the world.
    pub(super) fn of(&self, world: &World) -> impl Iterator<Item = (Key, &str)> {
        let List { text, ends } = self.0.get_or_init(|| {
            let (mut text, mut ends) = (String::new(), Vec::with_capacity(world.len()));
            for (key, entity) in world.entities() {
                text.push_str(entity.name());
                ends.push((key, text.len()));
            }
            List { text, ends }
        });
        ends.iter().scan(0, move |start, &(key, end)| Some((key, &text[std::mem::replace(start, end)..end])))
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
