//! The commands that the window issues. Each names its step and leaves a fitting selection.

mod entities;
mod fields;
mod naming;
mod transform;

pub use entities::{Blueprint, create, create_several, delete, duplicate, group, paste, reparent, reparent_posed};
pub use fields::{FieldOwner, add_component, edit_components, set_field, set_property};
pub use naming::subject;
pub use transform::{Motion, transform, transform_posed};
