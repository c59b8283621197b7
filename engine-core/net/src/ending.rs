//! Why a connection ended, in words that go after a colon.

use quinn::{Connection, ConnectionError, VarInt};

/// It must fit in one packet.
const LONGEST_REASON: usize = 500;

/// Tells the other end, which shows the reason as it is. Gives the reason back.
pub(crate) fn close(connection: &Connection, reason: impl Into<String>) -> String {
    let reason = reason.into();
    connection.close(VarInt::from_u32(0), &reason.as_bytes()[..reason.floor_char_boundary(LONGEST_REASON)]);
    reason
}

pub(crate) fn describe(error: &ConnectionError) -> String {
    let reason = match error {
        ConnectionError::ApplicationClosed(close) if !close.reason.is_empty() => {
            String::from_utf8_lossy(&close.reason).into_owned()
        }
        ConnectionError::ApplicationClosed(_) | ConnectionError::LocallyClosed => "the connection was closed".into(),
        ConnectionError::TimedOut => "the other end has stopped answering".into(),
        ConnectionError::Reset => "the other end has started anew".into(),
        other => format!("the connection failed ({other})"),
    };
    // A stranger wrote it, and a terminal will show it.
    reason.chars().map(|c| if c.is_control() { ' ' } else { c }).take(LONGEST_REASON).collect()
}

/// Why a stream has failed. If its connection is sound, the other end broke the rules and is dropped for it.
pub(crate) fn of_broken_stream(connection: &Connection) -> String {
    connection.close_reason().map_or_else(|| close(connection, "a packet was cut short"), |error| describe(&error))
}
