use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use quinn::Connection;
use tokio::sync::{mpsc, oneshot};

/// The sending end, which a host's owner uses.
pub(crate) struct Link {
    pub(crate) connection: Connection,
    pub(crate) packets: mpsc::UnboundedSender<Vec<u8>>,
    pub(crate) backlog: Arc<AtomicUsize>,
    pub(crate) farewell: oneshot::Sender<String>,
}

/// A peer that has this much still to take when more is sent has stalled.
const MOST_BACKLOG: usize = 32 << 20;

impl Link {
    /// Tells whether the peer keeps up.
    pub(crate) fn send(&self, packet: Vec<u8>) -> bool {
        self.backlog.fetch_add(packet.len() + size_of::<u32>(), Relaxed) < MOST_BACKLOG && {
            self.packets.send(packet).ok();
            true
        }
    }

    pub(crate) fn backlog(&self) -> usize {
        self.backlog.load(Relaxed)
    }

    pub(crate) fn close(self, reason: &str) {
        self.farewell.send(reason.to_owned()).ok();
    }
}
