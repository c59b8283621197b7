//! Holding values against fields, where that takes a [`crate::Library`]: assets must exist, and messages must fit their kinds.

mod accept;
mod assign;
mod composing;
mod messages;
mod naming;

pub use composing::{ranged_fields, ranges_fault};
pub(crate) use naming::NamingFault;
