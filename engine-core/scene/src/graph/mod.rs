//! Editing, checking and measuring message graphs. `docs/graphs.md` says how one runs.

mod check;
mod edits;
mod loops;
mod measure;
mod plain;
mod succession;
mod wording;

pub use check::{Fault, check};
pub use edits::GraphEdit;
pub use loops::{Loop, find_loops};
pub use measure::{Measure, measure};
pub use succession::Succession;

pub use crate::message_graph::{
    MOST_BUDGET, MOST_DEPTH, MessageGraph, Node, PARAMETER_KINDS, Parameter, Source, new_id,
};
use crate::message_graph::{MOST_NODES, MOST_PARAMETERS};
