//! A project as Git tracks it, and the merging of two people's changes.
//!
//! A [`Version`] is a project at one moment, and a [`Delta`] is what differs between two. [`git`] runs the user's own
//! `git`; a [`Tree`] reads and writes a commit's files as a version; [`merge`] joins two deltas; [`describe`] puts one in
//! words. Nothing here knows of the project file. `docs/git-format.md` specifies the files.

pub mod git;

mod delta;
mod describe;
mod error;
mod graphs;
mod merge;
mod overlay;
mod progress;
mod soundness;
mod tree;
mod version;

pub use delta::{Change, Delta, Mark};
pub use describe::{AssetDiff, EntityDiff, FieldDiff, describe, summarise};
pub use error::{Error, Result};
pub use merge::{Choices, Conflict, ConflictKind, ConflictSide, DisputedGround, Merge, ReadPieces, Side, merge};
pub use overlay::Overlay;
pub use progress::Progress;
pub use soundness::{check_soundness, holds_children};
pub use tree::{Draft, Outline, Tree};
pub use version::{Item, Nothing, Pieces, SETTINGS, Version, hash_in, stand_in};
