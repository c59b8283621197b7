//! The commands that the window issues. Each names its step and leaves a fitting selection.

mod brushes;
mod entities;
mod fields;
mod naming;
mod transform;
mod types;

pub use brushes::{hollow_brushes, subtract_brushes};
pub use entities::{Blueprint, create, create_several, delete, duplicate, group, paste, reparent, reparent_posed};
pub use fields::{FieldOwner, add_component, edit_components, set_field, set_property};
pub use loam_scene::arrange::Motion;
pub use naming::subject;
pub use transform::{Manoeuvre, arranging, manoeuvre, then_move, transform};
pub use types::{apply_overrides, extend_type, free_type_name, make_type, revert_overrides, unpack};
