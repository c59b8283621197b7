use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::{AssetKind, Color, Graph, Key, Name, Record, Value};

/// The description of one field.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub kind: FieldKind,
    pub default: Value,
    pub tip: String,
    /// Values stored under these names still count.
    pub former_names: Vec<Name>,
    /// Bounds a number, or each part of a vector.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Bounds the characters of a string or the items of a list.
    pub max_length: Option<usize>,
    /// A reference, string or list must not be empty.
    pub required: bool,
    /// A vector is a point that can be dragged in the viewport.
    pub handle: Option<HandleSpace>,
    /// A number with both bounds is shown on a track.
    pub is_slider: bool,
    /// Dragging a number moves it in multiples of this.
    pub step: Option<f64>,
    pub custom: Option<CustomKind>,
    /// The fields that went when this one came. Unlike former names, they only guide a migration.
    pub predecessors: Vec<Name>,
    /// A list holds the keys of a curve or a gradient.
    pub graph: Option<Graph>,
    /// Only built-in fields have one, so it is never stored.
    pub filter: Option<ScriptFilter>,
}

/// Narrows a field that takes a script to the classes that have some method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScriptFilter {
    /// What such a class is, as in "rule".
    pub noun: &'static str,
    pub method: &'static str,
}

/// A kind that a script declares on top of a plain one. Only the runtime can run its code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CustomKind {
    pub script: Key,
    pub name: Name,
    /// Whether it parses and formats, so that its values are typed as text.
    pub is_text: bool,
}

/// What a point is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleSpace {
    Local,
    Parent,
    World,
    /// From the entity, in metres along the world's axes.
    Offset,
}

impl HandleSpace {
    /// With the names that scripts and files use.
    pub(crate) const ALL: [(Self, &str); 4] =
        [(Self::Local, "local"), (Self::Parent, "parent"), (Self::World, "world"), (Self::Offset, "offset")];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find_map(|(space, known)| (known == name).then_some(space))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    Bool,
    Integer,
    Number,
    String,
    Enum(Vec<Name>),
    /// The name of a key, button or stick, or an empty string for none.
    Control,
    Vector,
    Color,
    Rotation,
    /// An asset of this kind, or of any.
    Asset(Option<AssetKind>),
    Entity,
    /// Items that the nameless field describes.
    List(Box<Field>),
    Record(Vec<Field>),
    /// Nil, or a [`crate::MessageValue`].
    Message,
}

impl Field {
    pub fn new(name: &str, kind: FieldKind, default: impl Into<Value>) -> Self {
        Self {
            name: name.into(),
            kind,
            default: default.into(),
            tip: String::new(),
            former_names: Vec::new(),
            min: None,
            max: None,
            max_length: None,
            required: false,
            handle: None,
            is_slider: false,
            step: None,
            custom: None,
            predecessors: Vec::new(),
            graph: None,
            filter: None,
        }
    }

    pub fn bool(name: &str, default: bool) -> Self {
        Self::new(name, FieldKind::Bool, default)
    }

    pub fn integer(name: &str, default: i64) -> Self {
        Self::new(name, FieldKind::Integer, default)
    }

    pub fn number(name: &str, default: f64) -> Self {
        Self::new(name, FieldKind::Number, default)
    }

    pub fn string(name: &str, default: &str) -> Self {
        Self::new(name, FieldKind::String, default)
    }

    /// An enum whose default is its first member.
    pub fn choice(name: &str, members: &[&str]) -> Self {
        let kind = FieldKind::Enum(members.iter().map(Name::new).collect());
        Self::new(name, kind, members.first().copied().unwrap_or_default())
    }

    pub fn control(name: &str) -> Self {
        Self::new(name, FieldKind::Control, "")
    }

    pub fn vector(name: &str, default: Vec3) -> Self {
        Self::new(name, FieldKind::Vector, default)
    }

    pub fn color(name: &str, default: Color) -> Self {
        Self::new(name, FieldKind::Color, default)
    }

    pub fn rotation(name: &str, default: Quat) -> Self {
        Self::new(name, FieldKind::Rotation, default)
    }

    pub fn asset(name: &str, kind: AssetKind) -> Self {
        Self::new(name, FieldKind::Asset(Some(kind)), Value::Nil)
    }

    pub fn entity(name: &str) -> Self {
        Self::new(name, FieldKind::Entity, Value::Nil)
    }

    pub fn message(name: &str) -> Self {
        Self::new(name, FieldKind::Message, Value::Nil)
    }

    pub fn list(name: &str, item: Field) -> Self {
        Self::new(name, FieldKind::List(Box::new(item)), Value::List(Arc::new([])))
    }

    pub fn record(name: &str, fields: Vec<Field>) -> Self {
        let default: Record = fields.iter().map(|field| (field.name.clone(), field.default.clone())).collect();
        Self::new(name, FieldKind::Record(fields), default)
    }

    #[must_use]
    pub fn tip(self, tip: &str) -> Self {
        Self { tip: tip.to_owned(), ..self }
    }

    #[must_use]
    pub fn at_least(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    #[must_use]
    pub fn within(self, min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max), ..self }
    }

    /// The fields inside a record; none for any other kind.
    pub fn members(&self) -> &[Field] {
        if let FieldKind::Record(fields) = &self.kind { fields } else { &[] }
    }

    /// Whether it, or anything within it, is of a custom kind.
    pub fn has_custom_kind(&self) -> bool {
        self.custom.is_some()
            || matches!(&self.kind, FieldKind::List(item) if item.has_custom_kind())
            || self.members().iter().any(Self::has_custom_kind)
    }

    /// Whether it, or anything within it, is a message.
    pub fn has_message(&self) -> bool {
        self.kind == FieldKind::Message
            || matches!(&self.kind, FieldKind::List(item) if item.has_message())
            || self.members().iter().any(Self::has_message)
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.former_names.iter().any(|former| former == name)
    }
}

impl FieldKind {
    /// What the kind takes, as a message names it.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Bool => "a boolean",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::String | Self::Enum(_) | Self::Control => "a string",
            Self::Vector => "a Vector3",
            Self::Color => "a Color",
            Self::Rotation => "a Quaternion",
            Self::Asset(_) => "an asset",
            Self::Entity => "an entity",
            Self::List(_) => "a list",
            Self::Record(_) => "a record",
            Self::Message => "a message",
        }
    }
}
