//! Holding values against fields, where that takes a [`crate::Library`]: assets must exist, and messages must fit their kinds.

mod accept;
mod assign;
mod messages;
mod naming;

pub(crate) use naming::NamingFault;
