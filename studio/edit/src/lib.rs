//! The open project: commands, undo, checks, import and edit scripts.
//!
//! An edit travels one way. A [`Command`] changes the in-memory project through a [`Transaction`], which records each
//! asset and row before and after. That record becomes an undo step, goes to the writer thread, and shows up in the
//! [`ChangeSet`] that views read.

pub mod commands;
pub mod team;

mod asset;
mod assets;
mod bug;
mod build;
mod change;
mod check;
mod edit_script;
mod error;
mod export;
mod font_gaps;
mod history;
mod import;
mod live_reload;
mod migration;
mod navigation;
mod pieces;
mod project;
mod recovery;
mod renaming;
mod script_folder;
mod seal;
mod secret;
mod selection;
mod solids;
mod step_origin;
mod text_search;
mod tool_progress;
mod writer;
mod xml_form;

pub use asset::{Asset, SourceLink};
pub use assets::{Appearance, AssetIndex, Assets, Census, Child, IndexEntry, Revisions};
pub use bug::{Bug, contain};
pub use build::{AssetSize, Build, BuildError, BuildProgress, BuildReport, BuildStage, usual_player};
pub use change::ChangeSet;
pub use check::{Problem, Severity};
pub use error::{Error, Result};
pub use export::{Export, numbered_clips};
pub use font_gaps::font_warnings;
pub use history::{History, Step};
pub use import::{Converter, Converters, FileReport, Groundwork, ImportBatch, ImportOptions, ImportProgress, Outcome};
pub use live_reload::LiveReload;
pub use loam_mud::{Backup, Backups};
pub use migration::{Effect, StrandedValues, Stray, ValueChange, WorldPlan, field_at, sound_class, strays};
pub use navigation::NavigationBake;
pub use project::{Command, GestureId, Mirror, MirrorEdits, Mirrors, Project, ProjectCopy, Transaction};
pub use recovery::Recovery;
pub use renaming::{Renaming, Rewritten};
pub use script_folder::{Conflict, FolderNews, Keep, ScriptFolder};
pub use seal::keep_user_key_in;
pub use selection::Selection;
pub use step_origin::StepOrigin;
pub use text_search::{TextPattern, TextQuery};
pub use tool_progress::ToolProgress;
pub use writer::SaveState;

/// Called from another thread when there is something new to look at.
pub type Waker = std::sync::Arc<dyn Fn() + Send + Sync>;

/// A poisoned lock means that some other thread panicked; the project's data must stay reachable all the same.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
