//! What is to become of values that their class no longer has a place for.

use loam_scene::codec::Codec;
use loam_scene::{Key, Name, Value};
use rustc_hash::FxHashMap;

/// A change to the stranded values of one field, in a class and those that extend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Migration {
    pub script: Key,
    /// The names from a field down through records. A list adds none.
    pub from: Vec<Name>,
    /// Where the values go, converted as need be: `from` itself, or another field. `None` discards them.
    pub to: Option<Vec<Name>>,
    /// Applies to whole values and to the items of lists, before any conversion.
    pub map: ValueMap,
}

/// What each of some values becomes. `None` discards it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueMap(FxHashMap<Vec<u8>, Option<Value>>);

impl ValueMap {
    pub fn insert(&mut self, old: &Value, new: Option<Value>) {
        self.0.insert(old.to_bytes(), new);
    }

    pub fn remove(&mut self, old: &Value) {
        self.0.remove(&old.to_bytes());
    }

    pub fn get(&self, old: &Value) -> Option<Option<&Value>> {
        (!self.0.is_empty()).then(|| self.0.get(&old.to_bytes()))?.map(Option::as_ref)
    }
}

/// The stranded values of one field, all over the project.
#[derive(Clone, Debug, PartialEq)]
pub struct Stranding {
    pub script: Key,
    pub path: Vec<Name>,
    pub cause: StrandedBy,
    pub count: usize,
    /// The worlds and types that hold them.
    pub assets: Vec<Key>,
    /// The different values, or their items if they are lists.
    pub values: Vec<Value>,
    /// The fields that they can go to, the likeliest first.
    pub targets: Vec<Vec<Name>>,
    /// Whether the first of those is worth suggesting.
    pub has_likely_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StrandedBy {
    /// The class has no field of that name.
    NoField,
    /// It is an override under a former name, and the type now has a value under the new one.
    Hidden,
    OtherKind,
    NoMember,
}
