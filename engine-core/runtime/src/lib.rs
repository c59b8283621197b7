//! Lua classes, the script API and the live preview of a world.
//!
//! [`analyse_script`] finds a script's fields. [`run_edit_script`] runs one against a project, and [`Preview`] shows a
//! world with what its classes' `OnInit` makes. Both bind the same [`API`] over a [`Host`].

mod analyse;
mod api;
mod edit_script;
mod host;
mod preview;
mod source;
mod vm;

pub use analyse::analyse_script;
pub use api::{API, ApiMember, ApiSection, api_reference};
pub use edit_script::run_edit_script;
pub use host::{EditorHost, Host};
pub use preview::{Changes, Marker, MarkerKind, Output, Preview};
pub use source::{check_syntax, mentions};
