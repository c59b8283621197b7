//! One schema, held as data. Built-in components, Lua classes, materials and settings all describe themselves with
//! [`Field`]s, so the grid, storage and the Lua binding need no code for any one of them.

mod class;
mod conform;
mod field;

pub use class::{Button, Class, ClassId, Group, Injection};
pub use conform::Reading;
pub use field::{CustomKind, Field, FieldKind, HandleSpace};
