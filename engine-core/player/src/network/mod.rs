//! A game as a server or a client. The runtime knows what to say and `loam-net` how to send it, and they meet here.

mod session;

use std::net::SocketAddr;
use std::time::Duration;

use loam_net::{Address, Conditions};
pub(crate) use session::Session;

/// A password is empty for none.
#[derive(Clone, Debug, Default)]
pub enum Role {
    #[default]
    Alone,
    /// It has no sound and reads no gamepad.
    Server { listen: Address, password: String },
    /// Its world comes from the server, and not from whoever starts it. Its steps count from when it has joined.
    Client { server: Address, password: String, conditions: Conditions },
}

/// A client that cannot join, or is dropped, ends with the reason as its [`refusal`](crate::Frame::refusal).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NetworkState {
    /// It is told as soon as the port is open. `step_time` is that of the last step, with what it received and sent.
    Serving {
        address: SocketAddr,
        clients: usize,
        step_time: Duration,
    },
    Joining,
    Joined {
        round_trip: Duration,
    },
}
