//! The script API. Each member is declared once, with its signature and doc; binding and the reference both walk
//! those declarations.

mod animator;
mod arrange;
mod asset;
mod bind;
mod brush;
mod call;
mod classes;
mod color;
mod component;
mod convert;
mod editor;
mod entity;
mod field;
mod game;
mod geometry;
mod globals;
mod input;
mod maths;
mod mesh;
mod morph;
mod objects;
mod owner;
mod path;
mod physics;
mod place;
mod quaternion;
mod queries;
mod reference;
mod scatter;
mod shape;
mod sound;
mod terrain;
mod time;
mod transform;
mod types;
mod vector;
mod view;
mod world;

pub(crate) use bind::bind;
pub(crate) use call::{Argument, ToScript};
pub(crate) use component::{CALLBACKS, ComponentHandle, RESERVED_NAMES, is_callback_name};
pub(crate) use convert::plain_value;
pub(crate) use entity::EntityHandle;
pub(crate) use maths::between;
use mlua::Value as LuaValue;
pub(crate) use objects::Objects;
pub(crate) use owner::plain_copy;
pub use reference::api_reference;
pub(crate) use shape::Shaper;
pub(crate) use transform::TransformHandle;
pub(crate) use view::view_functions;

use crate::vm::Outcome;

/// The whole API, in the order of its reference.
pub static API: &[&ApiSection] = &[
    &globals::GLOBALS,
    &field::FIELD,
    &world::WORLD,
    &entity::ENTITY,
    &transform::TRANSFORM,
    &component::COMPONENT,
    &mesh::MESH,
    &brush::BRUSH,
    &physics::RIGID_BODY,
    &physics::CHARACTER,
    &animator::ANIMATOR,
    &morph::MORPH,
    &sound::SOUND,
    &terrain::TERRAIN,
    &path::PATH,
    &view::VIEW,
    &asset::ASSET,
    &time::TIME,
    &time::TIMER,
    &time::STOPWATCH,
    &game::GAME,
    &input::INPUT,
    &maths::MATHS,
    &maths::RANDOM,
    &vector::VECTOR,
    &quaternion::QUATERNION,
    &color::COLOR,
    &editor::EDITOR,
    &arrange::ARRANGE,
];

/// The members of one type or table.
pub struct ApiSection {
    pub title: &'static str,
    pub doc: &'static str,
    pub members: &'static [ApiMember],
}

pub struct ApiMember {
    /// Such as `entity:SetName(name: string)` or `transform.position: Vector3`.
    pub signature: &'static str,
    pub doc: &'static str,
    binding: Binding,
}

type Native = fn(&call::Call<'_>) -> Outcome<LuaValue>;

#[derive(Clone, Copy)]
enum Binding {
    /// A global, or a member of a global table, at the path that the signature starts with.
    Function(Native),
    Constant(Native),
    Method(Native),
    Property(Native, Option<Native>),
    /// A metamethod of this name.
    Operator(&'static str, Native),
}

impl ApiMember {
    /// The signature up to its parameters or type, such as `entity:SetName`.
    pub fn path(&self) -> &'static str {
        let path = self.signature.split(['(', ' ']).next().unwrap_or_default();
        path.strip_suffix(':').unwrap_or(path)
    }

    /// The last part of the path, such as `SetName`.
    pub fn name(&self) -> &'static str {
        self.path().rsplit(['.', ':']).next().unwrap_or_default()
    }

    pub fn is_read_only_property(&self) -> bool {
        matches!(self.binding, Binding::Property(_, None))
    }
}

const fn function(signature: &'static str, doc: &'static str, body: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Function(body) }
}

const fn constant(signature: &'static str, doc: &'static str, value: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Constant(value) }
}

const fn method(signature: &'static str, doc: &'static str, body: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Method(body) }
}

const fn read_only(signature: &'static str, doc: &'static str, get: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Property(get, None) }
}

const fn property(signature: &'static str, doc: &'static str, get: Native, set: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Property(get, Some(set)) }
}

const fn operator(metamethod: &'static str, signature: &'static str, doc: &'static str, body: Native) -> ApiMember {
    ApiMember { signature, doc, binding: Binding::Operator(metamethod, body) }
}
