//! Bulk data that a component holds besides its fields, such as a terrain's tiles.
//!
//! In memory it is one more value, a record of [`Data`] by name, so copies, types and undo need nothing special and share
//! its bytes. A project file keeps each [`Piece`] in a row of its own, so that an edit stores only those that it changed.

use std::collections::BTreeMap;

use crate::codec::{Codec, Decoder, Parts};
use crate::value::with_bulk;
pub use crate::value::{BULK, Data, pieces_in};
use crate::{ContentHash, Entity, Key, Name, Value};

/// All of an entity's, by component and name.
pub type Pieces = BTreeMap<(Key, Name), Data>;

/// One [`Data`], with where it belongs.
pub struct Piece {
    pub entity: Key,
    pub component: Key,
    pub name: Name,
    pub data: Data,
}

crate::struct_codec!(Piece { entity, component, name, data });

impl Piece {
    /// No entity's row starts with this byte.
    const MARK: u8 = 2;

    pub fn row_key(entity: Key, component: Key, name: &str) -> Key {
        let bits = ContentHash::of(name.as_bytes()).0[..7].iter().fold(1, |bits, byte| bits << 8 | u64::from(*byte));
        entity.derive(component).derive(Key::from_bits(bits).unwrap_or(component))
    }

    pub fn to_row(&self) -> Vec<u8> {
        [&[Self::MARK], &self.to_bytes()[..]].concat()
    }

    /// The entity of the piece whose row starts with these bytes; `None` for the row of an entity.
    pub fn owner(start_of_row: &[u8]) -> Option<Key> {
        Parts::begin(&mut Decoder::new(start_of_row.strip_prefix(&[Self::MARK])?)).ok()?.required().ok()
    }

    /// `None` for the row of an entity.
    pub fn from_row(row: &[u8]) -> Option<Result<Self, crate::codec::DecodeError>> {
        row.strip_prefix(&[Self::MARK]).map(Self::from_bytes)
    }
}

impl Entity {
    pub fn has_bulk(&self) -> bool {
        self.components.iter().any(|component| component.values.get(BULK).is_some())
    }

    pub fn pieces(&self) -> Pieces {
        let all = self.components.iter().flat_map(|component| {
            pieces_in(&component.values).map(|(name, data)| ((component.key, name.clone()), data.clone()))
        });
        all.collect()
    }

    /// This entity with no bulk data but these.
    #[must_use]
    pub fn with_pieces(&self, pieces: &Pieces) -> Self {
        let mut entity = self.clone();
        for component in &mut entity.components {
            let own = pieces.iter().filter(|((owner, _), _)| *owner == component.key);
            let bulk = own.map(|((_, name), data)| (name.clone(), Value::Data(data.clone()))).collect();
            component.values = with_bulk(&component.values, bulk);
        }
        entity
    }
}
