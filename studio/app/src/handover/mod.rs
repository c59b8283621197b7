//! Handing a command to the editor that has its project open.
//!
//! The editor runs the command on a thread of its own and streams its output back. The command borrows the project only
//! for as long as it changes it. A caller that goes away has cancelled.

mod caller;
mod channel;
mod client;
mod protocol;
mod server;

pub(crate) use caller::{Caller, Event, Loan};
pub(crate) use client::hand_over;
pub(crate) use protocol::{Order, Reply};
pub(crate) use server::{Runner, Server};
