//! What a world is made of: values, the schema that describes them, entities, types and draw data.
//!
//! Nothing here does I/O. Assets are reached through [`Library`], and every edit goes through [`WorldEditor`], which
//! the project and the running game share.

pub mod animation;
pub mod arrange;
pub mod billboards;
pub mod brush;
pub mod builtin;
pub mod bulk;
pub mod codec;
pub mod draw;
pub mod graph;
pub mod input;
pub mod problems;
pub mod scatter;
pub mod shipped;
pub mod sound;
pub mod terrain;

mod curve;
mod edit;
mod entity;
mod key_map;
mod library;
mod mesh;
mod message;
mod naming;
mod random;
mod record;
mod schema;
mod script;
mod shape;
mod sort_key;
mod spline;
mod suggest;
mod transform;
mod value;
mod world;

pub use curve::{Curve, CurveKey, Gradient, GradientKey, Graph};
pub use edit::{
    Application, Applied, EditError, EditLog, Override, OverrideScope, Place, RowChange, Snippet, Tweak, TweakKind,
    WorldEditor,
};
pub use entity::{Component, Entity, Origin, OverrideState, Role};
pub use key_map::{KeyHasher, KeyMap, KeySet};
pub use library::{AssetInfo, AssetKind, AssetSource, Library};
pub use loam_pack::{ContentHash, Key};
pub use mesh::{Bounds, Influence, Level, MeshData, MorphTarget, Pose, Skin, Stroke, StrokeKind, Vertex};
pub use message::{MessageKind, MessageValue};
pub use problems::{find_injected, play_blockers};
pub use random::Random;
pub use record::Record;
pub use schema::{
    Button, Class, ClassId, CustomKind, Field, FieldKind, Group, HandleSpace, Injection, NetworkTraits, Reading,
    RunsOn, Traits,
};
pub use script::{LoadedScript, Script, ScriptError, ScriptRole};
pub use shape::Shape;
pub use sort_key::SortKey;
pub use spline::Spline;
pub use suggest::{did_you_mean, nearest_name};
pub use transform::{Transform, euler_degrees, rotation_from_degrees};
pub use value::{Color, Name, Value};
pub use world::{Activity, Inheritance, World};
