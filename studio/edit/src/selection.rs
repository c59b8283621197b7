use std::sync::Arc;

use loam_scene::codec::{Codec, DecodeError, Decoder, Encoder};
use loam_scene::{Key, KeySet};

/// The world being edited, and the entities chosen in it. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    world: Option<Key>,
    members: Arc<(Vec<Key>, KeySet)>,
}

impl Selection {
    pub fn new(world: Key, entities: impl IntoIterator<Item = Key>) -> Self {
        let mut ordered = Vec::from_iter(entities);
        let mut set = KeySet::with_capacity_and_hasher(ordered.len(), Default::default());
        ordered.retain(|key| set.insert(*key));
        Self { world: Some(world), members: Arc::new((ordered, set)) }
    }

    pub fn world(&self) -> Option<Key> {
        self.world
    }

    /// In the order that they were chosen.
    pub fn entities(&self) -> &[Key] {
        &self.members.0
    }

    /// The one chosen last.
    pub fn active(&self) -> Option<Key> {
        self.entities().last().copied()
    }

    pub fn contains(&self, entity: Key) -> bool {
        self.members.1.contains(&entity)
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.world == other.world && (Arc::ptr_eq(&self.members, &other.members) || self.entities() == other.entities())
    }
}

impl Codec for Selection {
    fn encode(&self, out: &mut Encoder) {
        self.world.encode(out);
        self.members.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (world, entities): (Option<Key>, Vec<Key>) = input.read()?;
        Ok(world.map(|world| Self::new(world, entities)).unwrap_or_default())
    }
}
