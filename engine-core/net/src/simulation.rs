//! A poor network on purpose. It lies beneath QUIC, which sends again what is lost as it would on a real one.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::sync::mpsc;
use tokio::time::{Instant, Sleep, sleep_until};

use crate::hub::Hub;
use crate::{Conditions, lock};

pub(crate) struct SimulatedSocket {
    real: Arc<dyn AsyncUdpSocket>,
    hub: Arc<Hub>,
    leaving: mpsc::Sender<Held>,
    /// With the timer for the first of them.
    arriving: Mutex<(VecDeque<Held>, Pin<Box<Sleep>>)>,
}

struct Held {
    due: Instant,
    other_end: SocketAddr,
    bytes: Vec<u8>,
}

/// Like a router's queue, it loses what does not fit.
const MOST_HELD: usize = 4096;
const LONGEST_DELAY: Duration = Duration::from_secs(60);

impl SimulatedSocket {
    pub(crate) fn around(real: Arc<dyn AsyncUdpSocket>, hub: Arc<Hub>) -> Arc<dyn AsyncUdpSocket> {
        let (leaving, mut held) = mpsc::channel(MOST_HELD);
        let socket = real.clone();
        tokio::spawn(async move {
            while let Some(Held { due, other_end: destination, bytes }) = held.recv().await {
                sleep_until(due).await;
                let transmit = Transmit { destination, ecn: None, contents: &bytes, segment_size: None, src_ip: None };
                socket.try_send(&transmit).ok();
            }
        });
        let arriving = Mutex::new((VecDeque::new(), Box::pin(sleep_until(Instant::now()))));
        Arc::new(Self { real, hub, leaving, arriving })
    }

    /// `None` if the network is to be left as it is.
    fn conditions(&self) -> Option<Conditions> {
        Some(*lock(&self.hub.conditions)).filter(|conditions| *conditions != Conditions::default())
    }
}

impl Conditions {
    /// `None` if it is lost.
    fn hold(self, other_end: SocketAddr, bytes: &[u8]) -> Option<Held> {
        let due = Instant::now() + self.delay.min(LONGEST_DELAY);
        (fastrand::f32() >= self.loss).then(|| Held { due, other_end, bytes: bytes.to_vec() })
    }
}

impl AsyncUdpSocket for SimulatedSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.real.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        let Some(conditions) = self.conditions() else { return self.real.try_send(transmit) };
        conditions.hold(transmit.destination, transmit.contents).map(|held| self.leaving.try_send(held));
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context<'_>,
        buffers: &mut [IoSliceMut<'_>],
        notes: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let (held, timer) = &mut *lock(&self.arriving);
        let conditions = match self.conditions() {
            None if held.is_empty() => return self.real.poll_recv(context, buffers, notes),
            conditions => conditions.unwrap_or_default(),
        };
        while let Poll::Ready(count) = self.real.poll_recv(context, buffers, notes)? {
            for (buffer, note) in buffers.iter().zip(&notes[..count]) {
                let packets = buffer[..note.len].chunks(note.stride.max(1));
                held.extend(packets.filter_map(|bytes| conditions.hold(note.addr, bytes)));
                held.truncate(MOST_HELD);
            }
        }
        let Some(due) = held.front().map(|first| first.due) else { return Poll::Pending };
        if due > Instant::now() {
            timer.as_mut().reset(due);
            std::task::ready!(timer.as_mut().poll(context));
        }
        let Some(Held { other_end, bytes, .. }) = held.pop_front() else { return Poll::Pending };
        buffers[0][..bytes.len()].copy_from_slice(&bytes);
        notes[0] = RecvMeta { addr: other_end, len: bytes.len(), stride: bytes.len(), ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.real.local_addr()
    }

    fn max_receive_segments(&self) -> usize {
        self.real.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.real.may_fragment()
    }
}

impl fmt::Debug for SimulatedSocket {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.real.fmt(out)
    }
}
