//! What fields hold. Everything else in the crate is built on these.

mod color;
mod data;
mod message;
mod record;

use std::fmt;
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::{Key, euler_degrees};
pub use color::Color;
pub(crate) use data::with_bulk;
pub use data::{BULK, Data, pieces_in};
pub use message::{MessageKind, MessageValue};
pub use record::Record;

/// A short string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// What a field holds. An enum member is a `String`, so that members can be reordered.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An empty reference.
    Nil,
    Bool(bool),
    Integer(i64),
    Number(f64),
    String(Name),
    Vector(Vec3),
    Color(Color),
    Rotation(Quat),
    Asset(Key),
    /// An entity of the same world.
    Entity(Key),
    List(Arc<[Value]>),
    Record(Record),
    /// No field holds this; see [`crate::bulk`].
    Data(Data),
}

macro_rules! conversions {
    ($($variant:ident($type:ty), $getter:ident;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        impl Value {
            pub fn $getter(&self) -> Option<$type> {
                if let Self::$variant(value) = self { Some(*value) } else { None }
            }
        }
    )*};
}

conversions! {
    Bool(bool), as_bool;
    Integer(i64), as_integer;
    Vector(Vec3), as_vector;
    Color(Color), as_color;
    Rotation(Quat), as_rotation;
}

impl Value {
    /// How deep lists and records may nest.
    pub const MAX_DEPTH: usize = 32;

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer as f64),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_asset(&self) -> Option<Key> {
        if let Self::Asset(key) = self { Some(*key) } else { None }
    }

    pub fn as_entity(&self) -> Option<Key> {
        if let Self::Entity(key) = self { Some(*key) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The kind, as a message names it.
    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Integer(_) | Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::Vector(_) => "a Vector3",
            Self::Color(_) => "a Color",
            Self::Rotation(_) => "a Quaternion",
            Self::Asset(_) => "an asset",
            Self::Entity(_) => "an entity",
            Self::List(_) => "a list",
            Self::Record(_) => "a record",
            Self::Data(_) => "data",
        }
    }

    /// Calls `visit` with every value in this one that is neither a list nor a record.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Value)) {
        match self {
            Self::List(items) => items.iter().for_each(|item| item.for_each_leaf(visit)),
            Self::Record(record) => record.for_each_leaf(visit),
            leaf => visit(leaf),
        }
    }

    /// This value with the leaves for which `replace` answers replaced, or `None` if there were none.
    pub(crate) fn replace_leaves(&self, replace: &impl Fn(&Value) -> Option<Value>) -> Option<Value> {
        match self {
            Self::List(items) => items.iter().any(|item| item.replace_leaves(replace).is_some()).then(|| {
                items.iter().map(|item| item.replace_leaves(replace).unwrap_or_else(|| item.clone())).collect()
            }),
            Self::Record(record) => record.replace_leaves(replace).map(Self::Record),
            leaf => replace(leaf),
        }
    }

    pub(crate) fn without_references(&self, is_gone: &impl Fn(&Value) -> bool) -> Value {
        match self {
            Self::List(items) => {
                items.iter().filter(|item| !is_gone(item)).map(|item| item.without_references(is_gone)).collect()
            }
            Self::Record(record) => record.without_references(is_gone).into(),
            leaf if is_gone(leaf) => Self::Nil,
            leaf => leaf.clone(),
        }
    }

    pub fn is_finite(&self) -> bool {
        let mut finite = true;
        self.for_each_leaf(&mut |leaf| {
            finite &= match leaf {
                Self::Number(number) => number.is_finite(),
                Self::Vector(vector) => vector.is_finite(),
                Self::Color(color) => color.0.iter().all(|channel| channel.is_finite()),
                Self::Rotation(rotation) => rotation.is_finite(),
                _ => true,
            }
        });
        finite
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Record(record)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<T: IntoIterator<Item = Value>>(items: T) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let braced = |f: &mut fmt::Formatter<'_>, items: Vec<String>| write!(f, "{{{}}}", items.join(", "));
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::String(text) => write!(f, "\"{text}\""),
            Self::Vector(Vec3 { x, y, z }) => write!(f, "({x}, {y}, {z})"),
            Self::Color(Color([r, g, b, a])) => write!(f, "Color({r}, {g}, {b}, {a})"),
            Self::Rotation(rotation) => write!(f, "{:.1} degrees", euler_degrees(*rotation)),
            Self::Asset(key) => write!(f, "asset {key}"),
            Self::Data(data) => write!(f, "{} bytes", data.0.len()),
            Self::Entity(key) => write!(f, "entity {key}"),
            Self::List(items) => braced(f, items.iter().map(Value::to_string).collect()),
            Self::Record(record) => braced(f, record.iter().map(|(name, value)| format!("{name} = {value}")).collect()),
        }
    }
}
