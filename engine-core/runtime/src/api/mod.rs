//! The script API. Each member is declared once, with its signature and doc; binding and the reference both walk
//! those declarations.

mod animator;
mod arrange;
mod asset;
mod bind;
mod brush;
mod call;
mod callbacks;
mod classes;
mod color;
mod component;
mod convert;
mod curve;
mod debug;
mod declaration;
mod editor;
mod effects;
mod entity;
mod examples;
mod field;
mod game;
mod geometry;
mod globals;
mod graphs;
mod input;
mod kind;
mod kind_code;
mod layout;
mod lookups;
mod maths;
mod mesh;
mod messages;
mod migrate;
mod morph;
mod navigation;
mod network;
mod objects;
mod owner;
mod path;
mod physics;
mod place;
mod quaternion;
mod queries;
mod reference;
mod results;
mod rules;
mod save;
mod saved_value;
mod scatter;
mod shape;
mod signature;
mod signposts;
mod sound;
mod states;
mod stubs;
mod terrain;
mod test;
mod time;
mod transform;
mod types;
mod ui;
mod vector;
mod view;
mod world;

pub(crate) use asset::AssetHandle;
pub(crate) use bind::bind;
pub use bind::bound_globals;
pub(crate) use call::{Argument, ToScript};
pub use callbacks::CALLBACKS;
pub(crate) use component::{ComponentHandle, RESERVED_NAMES, is_callback_name};
pub(crate) use convert::{plain_value, stored_value};
pub use declaration::{ApiMember, ApiSection};
use declaration::{Binding, Native, callback, constant, entry, function, method, operator, property, read_only};
pub(crate) use entity::EntityHandle;
pub(crate) use graphs::message_named;
pub use kind_code::KindError;
pub(crate) use kind_code::each_custom_part;
pub(crate) use maths::between;
pub(crate) use objects::Objects;
pub(crate) use owner::plain_copy;
pub use reference::api_reference;
pub(crate) use reference::without_links;
pub(crate) use shape::Shaper;
pub use signature::{ApiType, MemberKind, Parameter, Signature};
pub(crate) use signposts::signpost;
pub use stubs::{api_stubs, class_stubs};
pub(crate) use test::bind_test;
pub(crate) use time::LARGEST_TIME_SCALE;
pub(crate) use transform::TransformHandle;
pub(crate) use view::{view_functions, viewed_field, viewed_place};
pub(crate) use world::WorldHandle;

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
    &navigation::NAV_AGENT,
    &animator::ANIMATOR,
    &morph::MORPH,
    &sound::SOUND,
    &ui::BUTTON,
    &effects::SPRITE,
    &effects::PARTICLES,
    &terrain::TERRAIN,
    &path::PATH,
    &messages::COMPOSER,
    &view::VIEW,
    &asset::ASSET,
    &time::TIME,
    &time::TIMER,
    &time::STOPWATCH,
    &states::STATE_MACHINE,
    &game::GAME,
    &network::NETWORK,
    &save::SAVE,
    &input::INPUT,
    &ui::UI,
    &debug::DEBUG,
    &maths::MATHS,
    &maths::RANDOM,
    &vector::VECTOR,
    &quaternion::QUATERNION,
    &color::COLOR,
    &editor::EDITOR,
    &arrange::ARRANGE,
    &test::TEST,
    &results::HIT,
    &results::CONTACT,
    &results::RAY,
    &navigation::ROUTE,
    &results::FACE,
    &results::BOUNDS,
    &results::OVERRIDE,
    &messages::COMPOSITION,
];
