//! What passes over the channel, a line of JSON each: the editor's [`VERSION`], an [`Order`], and then replies.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};

use loam_edit::Converters;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Both sides must agree on it, since the editor reads the arguments.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

const LONGEST_MESSAGE: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub(crate) arguments: Vec<OsString>,
    pub(crate) directory: OsString,
    pub(crate) converters: Converters,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Out(String),
    Err(String),
    /// Files read, and files in all. It also shows that the editor is alive.
    Progress(usize, usize),
    /// The same for team work: what is being done, and the share of it that is done.
    Stage(String, Option<f32>),
    /// Whether it succeeded. What it changed is durable.
    Finished(bool),
}

pub(super) fn send(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

pub(super) fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    Read::take(from, LONGEST_MESSAGE).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
