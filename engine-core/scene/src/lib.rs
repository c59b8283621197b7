//! What a world is made of: values, the schema that describes them, entities, types and draw data.
//!
//! Nothing here does I/O. Assets are reached through [`Library`], and every edit goes through [`WorldEditor`], which
//! the project and the running game share.
//!
//! The modules lie in layers. From the bottom: `value`, `schema`, `entity`, [`builtin`], `world`, `library`, [`draw`],
//! [`codec`], `checks` and `edit`. A method that needs a higher layer than its type's lies in that layer, so
//! `Field::accept`, which looks assets up, is in `checks`.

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

mod angles;
mod asset;
mod asset_source;
mod checks;
mod clip;
mod controls;
mod curve;
mod edit;
mod entity;
mod error;
mod key_map;
mod library;
mod mesh;
mod message_graph;
mod posture;
mod random;
mod schema;
mod script;
mod shape;
mod sort_key;
mod spline;
mod suggest;
mod transform;
mod value;
mod world;

pub use angles::{euler_degrees, rotation_from_degrees};
pub use asset::{AssetInfo, AssetKind, ScriptRole};
pub use asset_source::AssetSource;
pub use checks::{ranged_fields, ranges_fault};
pub use curve::{Curve, CurveKey, Gradient, GradientKey, Graph};
pub use edit::{
    Application, Applied, EditLog, Override, OverrideScope, Place, RowChange, Snippet, Tweak, TweakKind, WorldEditor,
};
pub use entity::{Component, Entity, Origin, OverrideState, Role};
pub use error::EditError;
pub use key_map::{KeyHasher, KeyMap, KeySet};
pub use library::Library;
pub use loam_pack::{ContentHash, Key};
pub use mesh::{Bounds, Influence, Level, MeshData, MorphTarget, Pose, Skin, Stroke, StrokeKind, Vertex};
pub use problems::{find_injected, play_blockers};
pub use random::Random;
pub use schema::{
    Button, Class, ClassId, CustomKind, Field, FieldKind, Group, HandleSpace, Injection, NetworkTraits, Reading,
    RunsOn, ScriptFilter, Traits,
};
pub use script::{LoadedScript, Script, ScriptError};
pub use shape::Shape;
pub use sort_key::SortKey;
pub use spline::Spline;
pub use suggest::{did_you_mean, nearest_name};
pub use transform::Transform;
pub use value::{Color, MessageKind, MessageValue, Name, Record, Value};
pub use world::{Activity, Inheritance, TypeSource, World};
