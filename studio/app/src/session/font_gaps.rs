//! The texts of the open world that the game's own fonts cannot show.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use loam_edit::{Assets, Waker, font_warnings};
use loam_scene::builtin::TEXT;
use loam_scene::{Entity, Key, Record, World};
use loam_text::Typesetter;

use super::findings::Findings;

#[derive(Default)]
pub(crate) struct FontGaps {
    /// Each with its entity.
    pub(crate) warnings: Findings<(Key, String)>,
    /// The values of the entities' texts. A look takes these, since holding the world would make an edit copy it.
    texts: BTreeMap<Key, Record>,
    /// It keeps the fonts that it has read.
    typesetter: Arc<Mutex<Typesetter>>,
}

impl FontGaps {
    pub(super) fn read_all(&mut self, world: Option<&World>) {
        let entities = world.into_iter().flat_map(|world| world.having(|class| *class == TEXT.id));
        self.texts = entities.filter_map(|(key, entity)| Some((key, text_of(entity)?.clone()))).collect();
        self.look_again();
    }

    pub(super) fn update(&mut self, world: &World, changed: &[Key]) {
        for &key in changed {
            let text = world.entity(key).and_then(|entity| text_of(entity));
            if text != self.texts.get(&key) {
                match text {
                    Some(text) => self.texts.insert(key, text.clone()),
                    None => self.texts.remove(&key),
                };
                self.warnings.is_stale = true;
            }
        }
    }

    pub(super) fn look_again(&mut self) {
        self.warnings.is_stale |= !(self.texts.is_empty() && self.warnings.is_settled_and_empty());
    }

    /// Tells whether a look is running.
    pub(super) fn follow(&mut self, waker: &Waker, assets: &Arc<Assets>) -> bool {
        self.warnings.follow(waker, || {
            let (texts, typesetter, assets) = (self.texts.clone(), self.typesetter.clone(), assets.clone());
            move || {
                let (mut typesetter, mut found) =
                    (typesetter.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
                for (key, values) in texts {
                    found.extend(font_warnings(&mut typesetter, &*assets, &values).into_iter().map(|text| (key, text)));
                }
                found
            }
        })
    }
}

/// `None` also for a text in ASCII, which the built-in font can always show.
fn text_of(entity: &Entity) -> Option<&Record> {
    let values = &entity.component_of(&TEXT.id)?.values;
    values.get("text")?.as_str().is_some_and(|text| !text.is_ascii()).then_some(values)
}
