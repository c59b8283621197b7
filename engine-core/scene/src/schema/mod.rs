//! One schema, held as data. Built-in components, Lua classes, materials and settings all describe themselves with
//! [`Field`]s, so the grid, storage and the Lua binding need no code for any one of them.

mod class;
mod conform;
mod field;
mod keys;
mod traits;

pub use class::{Button, Class, ClassId, Group, Injection};
pub use conform::Reading;
pub(crate) use conform::same_kind;
pub use field::{CustomKind, Field, FieldKind, HandleSpace, ScriptFilter};
pub use traits::{NetworkTraits, RunsOn, Traits};
