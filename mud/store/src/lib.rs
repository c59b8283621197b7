//! The MUD: a single-file asset database with stored history.
//!
//! A MUD holds a tree of assets. Each has opaque data, any number of [`Row`]s, and references to [`Blob`]s and to other
//! assets. This crate does not know what any of them mean.
//!
//! One [`Mud`] writes to a file, through [`Transaction`]s, while any number of [`Reader`]s read it. A transaction
//! records what it changes, so committing it as a step makes it undoable, also after a restart.
//! `docs/mud-format.md` describes the file and has an example.

mod backups;
mod blob;
mod blob_store;
mod blob_stream;
mod check;
mod checkpoint;
mod checksum;
mod chunk;
mod connection;
mod dependencies;
mod edits;
mod encoding;
mod error;
mod format;
mod history;
mod holder;
mod listing;
mod lock;
mod mud;
mod name;
mod new_file;
mod pending_counts;
mod problem;
mod queries;
mod reader;
mod record;
mod recording;
mod recovery;
mod spill;
mod sql;
mod stamps;
mod transaction;
mod tree;
mod volume;
mod watch;

pub use backups::{Backup, Backups, UnverifiedBackup};
pub use blob::Blob;
pub use blob_stream::BlobStream;
pub use error::{Error, Result};
pub use format::{FORMAT_VERSION, MAX_VALUE_BYTES};
pub use history::{History, Step, StepInfo, StepSummary};
pub use holder::Holder;
pub use listing::Listed;
pub use loam_pack::{ContentHash, Key};
pub use mud::Mud;
pub use name::{MAX_NAME_CHARACTERS, check_name, fold_name};
pub use new_file::NewFile;
pub use problem::{Problem, TreeViolation};
pub use reader::Reader;
pub use record::{AssetRecord, Change, FOLDER_KIND, Row};
pub use recovery::{Loss, Salvage};
pub use stamps::Stamp;
pub use transaction::Transaction;
pub use watch::Whereabouts;
