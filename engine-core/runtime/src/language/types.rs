//! What is known of a value.

use std::rc::Rc;

use loam_scene::{AssetKind, Class, ClassId, Field, FieldKind, builtin};

use super::catalogue::{CATALOGUE, Declaration};
use crate::parsing::syntax::NodeId;
use crate::{ApiType, Parameter};

/// A node of one of the project's scripts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct At {
    pub script: usize,
    pub node: NodeId,
}

#[derive(Clone, Default)]
pub(super) enum Type {
    #[default]
    Unknown,
    Boolean,
    Number,
    String,
    /// A string that is one of these.
    Choice(Rc<[String]>),
    ClassName,
    ScriptName,
    MessageName,
    ActionName,
    /// A string that names a field of this.
    FieldName(Rc<Type>),
    /// A function or table of the engine's or Luau's.
    Declared(&'static Declaration),
    /// One of the API's types, by name.
    Object(&'static str),
    BuiltIn(&'static Class),
    /// An asset with these fields.
    Asset(&'static Class),
    Record(&'static [Field]),
    Options(&'static [Parameter]),
    /// A table that sets fields of this.
    Values(Rc<Type>),
    List(Rc<Type>),
    Table(At),
    /// A component of the class that this table is.
    Instance(At),
    Function(At),
}

impl At {
    pub(super) fn with(self, node: NodeId) -> Self {
        Self { node, ..self }
    }
}

impl Type {
    pub(super) fn named(name: &str) -> Self {
        match (name, builtin::component(name)) {
            ("number", _) => Self::Number,
            ("string", _) => Self::String,
            ("boolean", _) => Self::Boolean,
            (_, Some(class)) if name != "Transform" => Self::BuiltIn(class),
            _ => CATALOGUE.object(name).map_or(Self::Unknown, |(name, _)| Self::Object(name)),
        }
    }

    pub(super) fn asset(kind: Option<AssetKind>) -> Self {
        kind.and_then(builtin::asset_class).map_or(Self::Object("Asset"), |class| Self::Asset(class))
    }

    pub(super) fn list(item: Self) -> Self {
        // Lists of lists could otherwise nest as deep as a script is long.
        let is_deep = matches!(&item, Self::List(inner) if matches!(**inner, Self::List(_)));
        Self::List(Rc::new(if is_deep { Self::Unknown } else { item }))
    }

    pub(super) fn choice<'a>(members: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Choice(members.into_iter().map(str::to_owned).collect())
    }

    pub(super) fn of_field(field: &'static Field) -> Self {
        match &field.kind {
            FieldKind::Bool => Self::Boolean,
            FieldKind::Integer | FieldKind::Number => Self::Number,
            FieldKind::Enum(members) => Self::choice(members.iter().map(|member| member.as_str())),
            FieldKind::Vector => Self::Object("Vector3"),
            FieldKind::Color => Self::Object("Color"),
            FieldKind::Rotation => Self::Object("Quaternion"),
            FieldKind::Asset(kind) => Self::asset(*kind),
            FieldKind::Entity => Self::Object("Entity"),
            FieldKind::List(item) => Self::list(Self::of_field(item)),
            FieldKind::Record(members) => Self::Record(members),
            _ => Self::String,
        }
    }

    /// `own` may say better what any type within it stands for. Of a union, it is the member that tells most.
    pub(super) fn of_api(declared: &'static ApiType, own: &dyn Fn(&ApiType) -> Option<Self>) -> Self {
        let literal = |member: &'static ApiType| if let ApiType::Literal(text) = member { Some(*text) } else { None };
        own(declared).unwrap_or_else(|| match declared {
            ApiType::Boolean => Self::Boolean,
            ApiType::Number => Self::Number,
            ApiType::String => Self::String,
            ApiType::ClassName => Self::ClassName,
            ApiType::ScriptName => Self::ScriptName,
            ApiType::ActionName => Self::ActionName,
            ApiType::Literal(text) => Self::choice([*text]),
            ApiType::Named(name) => Self::named(name),
            ApiType::List(item) => Self::list(Self::of_api(item, own)),
            ApiType::Optional(inner) | ApiType::Field(inner) => Self::of_api(inner, own),
            ApiType::Options(members) => Self::Options(members),
            ApiType::Union(members) if members.iter().any(|member| literal(member).is_some()) => {
                Self::choice(members.iter().filter_map(literal))
            }
            ApiType::Union(members) => {
                let worth = |member: &Self| match member {
                    Self::ClassName | Self::Options(_) => 2,
                    Self::Unknown | Self::Boolean | Self::Number | Self::String => 0,
                    _ => 1,
                };
                members.iter().rev().map(|member| Self::of_api(member, own)).max_by_key(worth).unwrap_or_default()
            }
            _ => Self::Unknown,
        })
    }

    pub(super) fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    pub(super) fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() { self } else { other() }
    }
}

pub(super) fn class_name(class: &Class) -> &str {
    if let ClassId::BuiltIn(name) = &class.id { name } else { "" }
}
