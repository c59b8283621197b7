//! One connection, from its greeting to its end. On its stream, each packet follows its length in 4 bytes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quinn::{Connection, RecvStream, SendStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{sleep, timeout};

use crate::allowance::Allowance;
use crate::greeting::Greeted;
use crate::hub::Hub;
use crate::link::Link;
use crate::{Event, Peer, ending, lock};

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) largest_packet: usize,
    /// Whether the peer is held to a rate.
    pub(crate) is_client: bool,
}

struct Reader {
    hub: Arc<Hub>,
    peer: Peer,
    connection: Connection,
    largest_packet: usize,
    allowance: Option<Mutex<Allowance>>,
}

/// What a packet counts for beyond its bytes, so that empty ones are not free.
const PACKET_BYTES: usize = 256;
const CLIENT_BYTES_A_SECOND: f64 = (256 << 10) as f64;
const CLIENT_BYTES_AT_ONCE: f64 = 2.0 * CLIENT_BYTES_A_SECOND;
/// A client whose datagrams put it this far ahead of its rate is dropped.
const FLOOD: Duration = Duration::from_secs(4);
/// How much of one peer's may wait for the host's owner. A larger packet waits alone.
const MOST_WAITING_BYTES: usize = 256 << 10;
const MOST_WAITING_DATAGRAMS: usize = 256;
/// How long closing waits for what was sent before it to arrive.
pub(crate) const LONGEST_FAREWELL: Duration = Duration::from_secs(2);

/// Tells of the joining. The future does all the work, and tells of the leaving. `place` is held until that is heard.
pub(crate) fn open(
    hub: &Arc<Hub>,
    peer: Peer,
    Greeted { connection, mut send, mut receive }: Greeted,
    Limits { largest_packet, is_client }: Limits,
    place: Option<OwnedSemaphorePermit>,
) -> impl Future<Output = ()> + use<> {
    let ((packets, queued), (farewell, closing)) = (mpsc::unbounded_channel(), oneshot::channel());
    let backlog = Arc::<AtomicUsize>::default();
    lock(&hub.links).insert(peer, Link { connection: connection.clone(), packets, backlog: backlog.clone(), farewell });
    hub.tell(Event::Joined(peer, connection.remote_address()), None);
    let allowance = is_client.then(|| Mutex::new(Allowance::new(CLIENT_BYTES_A_SECOND, CLIENT_BYTES_AT_ONCE)));
    let reader = Reader { hub: hub.clone(), peer, connection, largest_packet, allowance };
    async move {
        let writing = write(&mut send, queued, &backlog);
        let reason = reader.run(&mut receive, writing, closing).await;
        ending::close(&reader.connection, &*reason);
        lock(&reader.hub.links).remove(&peer);
        reader.hub.tell(Event::Left(peer, reason), place);
    }
}

/// Ends when the link has been dropped and the other end has all that was sent, or when the stream fails.
async fn write(
    stream: &mut SendStream,
    mut queued: mpsc::UnboundedReceiver<Vec<u8>>,
    backlog: &AtomicUsize,
) -> Option<()> {
    while let Some(packet) = queued.recv().await {
        let length = u32::try_from(packet.len()).unwrap_or(u32::MAX).to_le_bytes();
        for piece in std::iter::once(&length[..]).chain(packet.chunks(16 << 10)) {
            stream.write_all(piece).await.ok()?;
            backlog.fetch_sub(piece.len(), Relaxed);
        }
    }
    stream.finish().ok()?;
    stream.stopped().await.ok().map(drop)
}

impl Reader {
    /// Gives the reason for the end.
    async fn run(
        &self,
        stream: &mut RecvStream,
        writing: impl Future<Output = Option<()>>,
        mut closing: oneshot::Receiver<String>,
    ) -> String {
        let mut writing = std::pin::pin!(writing);
        let mut reading = std::pin::pin!(self.read_packets(stream));
        let mut datagrams = std::pin::pin!(self.read_datagrams());
        let mut is_writing = true;
        loop {
            tokio::select! {
                biased;
                reason = &mut closing => {
                    if is_writing {
                        timeout(LONGEST_FAREWELL, writing).await.ok();
                    }
                    return reason.unwrap_or_default();
                }
                // What came before the other end closed is still to be read.
                _ = &mut writing, if is_writing => is_writing = false,
                reason = &mut reading => return reason,
                reason = &mut datagrams => return reason,
            }
        }
    }

    /// While a peer is over its rate or its share, nothing is read, and QUIC makes it wait.
    async fn read_packets(&self, stream: &mut RecvStream) -> String {
        let share = Arc::new(Semaphore::new(MOST_WAITING_BYTES));
        loop {
            let mut length = [0; 4];
            if stream.read_exact(&mut length).await.is_err() {
                // The stream ends just before the reason comes.
                let closed = timeout(2 * LONGEST_FAREWELL, self.connection.closed()).await;
                return closed.map_or_else(|_| "the other end has stopped sending".into(), |it| ending::describe(&it));
            }
            let (length, most) = (u32::from_le_bytes(length) as usize, self.largest_packet);
            if length > most {
                return format!("a packet had {length} bytes, and the most is {most}");
            }
            let overdrawn = self.spend(length);
            if !overdrawn.is_zero() {
                sleep(overdrawn).await;
            }
            let weight = (length + PACKET_BYTES).min(MOST_WAITING_BYTES) as u32;
            let place = share.clone().acquire_many_owned(weight).await.ok();
            let mut packet = vec![0; length];
            if stream.read_exact(&mut packet).await.is_err() {
                return ending::of_broken_stream(&self.connection);
            }
            self.hub.tell(Event::Packet(self.peer, packet), place);
            tokio::task::coop::consume_budget().await;
        }
    }

    /// Those over the rate or the share are let go. It ends only for a flood.
    async fn read_datagrams(&self) -> String {
        let share = Arc::new(Semaphore::new(MOST_WAITING_DATAGRAMS));
        while let Ok(datagram) = self.connection.read_datagram().await {
            let overdrawn = self.spend(datagram.len());
            if overdrawn > FLOOD {
                return "the client sent too much at once".to_owned();
            }
            if let (Duration::ZERO, Ok(place)) = (overdrawn, share.clone().try_acquire_owned()) {
                self.hub.tell(Event::Packet(self.peer, datagram.to_vec()), Some(place));
            }
            tokio::task::coop::consume_budget().await;
        }
        std::future::pending().await
    }

    /// Tells how long it is until the peer is back within its rate.
    fn spend(&self, bytes: usize) -> Duration {
        let Some(mut allowance) = self.allowance.as_ref().map(lock) else { return Duration::ZERO };
        allowance.spend((bytes + PACKET_BYTES) as f64);
        allowance.wait_for(0.0)
    }
}
