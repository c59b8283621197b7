//! Loam's own XML, which `docs/xml.md` specifies.
//!
//! What is written tells its own kind, so [`write_tracked`] and [`read_tracked`] need no schema and no project. What
//! people write leans on both: a [`Bundle`] finds the assets in a file and its includes, and a [`Reader`] then makes
//! rows and records of each, asking a [`Scope`] what the names mean.

mod bundle;
mod checks;
mod definition;
mod files;
mod problem;
mod read;
mod reference;
mod scalars;
mod tags;
mod text;
mod tracked;
mod tree;
mod write;

use std::sync::Arc;

use loam_scene::{Entity, Key, Name};

pub use bundle::{Bundle, GameSettings};
pub use definition::Definition;
pub use files::{DATA_FOLDER, check_is_loams, find_file, names_a_file};
pub use problem::{Problem, Problems};
pub use read::{Reader, Scope, read_format, read_tracked};
pub use reference::Reference;
pub use tracked::Tracked;
pub use tree::Spot;
pub use write::{AssetForm, Written, write_asset, write_game, write_tracked};

/// The newest version of the form, and the one that is written.
pub const VERSION: u32 = 1;

/// Stored entities, under their keys.
pub type Rows = Vec<(Key, Arc<Entity>)>;

/// What is needed to make a script again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptForm {
    pub text: Arc<str>,
    /// The version in force, if `text` has an error.
    pub last_good: Option<Arc<str>>,
    /// The old names by which it knows scripts that were renamed, in order.
    pub aliases: Vec<(Name, Key)>,
}
