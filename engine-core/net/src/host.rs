use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use quinn::{Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::connection::LONGEST_FAREWELL;
use crate::hub::Hub;
use crate::simulation::SimulatedSocket;
use crate::{Address, Conditions, Event, Peer, Terms, client, lock, quic, server};

/// A server or a client. Dropping it tells its peers, for which it waits a moment.
///
/// What is sent to a peer that has left, or has not joined, is let go.
pub struct Host {
    hub: Arc<Hub>,
    address: SocketAddr,
    /// What its peers are told when it is dropped.
    farewell: &'static str,
    thread: Option<(oneshot::Sender<&'static str>, JoinHandle<()>)>,
}

impl Host {
    /// The error is why it cannot.
    pub fn listen(address: &Address, terms: Terms, most_clients: usize) -> Result<Self, String> {
        let socket = UdpSocket::bind(address.resolve()?).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => "another program has that port".to_owned(),
            ErrorKind::AddrNotAvailable => "that is not an address of this computer".to_owned(),
            _ => error.to_string(),
        })?;
        let config = quic::server_config(&terms).map_err(|cause| cause.to_string())?;
        let accept = move |endpoint, hub| server::accept(endpoint, hub, terms, most_clients);
        Self::start(socket, Some(config), Conditions::default(), accept).map_err(|cause| cause.to_string())
    }

    /// Waits only to look up a name. An event tells how it went, within half of the longest silence if nobody is there.
    pub fn connect(address: &Address, terms: Terms, conditions: Conditions) -> Result<Self, String> {
        let mut server = address.resolve()?;
        let (any, loopback): (IpAddr, IpAddr) = match server {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()),
        };
        if server.port() == 0 {
            return Err("no server has port 0; use the one that the server printed".to_owned());
        }
        // That is what a server prints when it listens everywhere.
        if server.ip() == any {
            server.set_ip(loopback);
        }
        let own = if server.ip().is_loopback() { loopback } else { any };
        let join = move |endpoint, hub| client::join(endpoint, hub, terms, server);
        let host = UdpSocket::bind((own, 0)).and_then(|socket| Self::start(socket, None, conditions, join));
        host.map_err(|cause| cause.to_string())
    }

    /// Its own, with the port that it was given.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// All that has happened since the last call, of which only so much can be any one peer's.
    pub fn take_events(&self) -> Vec<Event> {
        self.hub.take_events()
    }

    /// The packet arrives whole and in order, or the peer leaves. One that has fallen far behind is dropped.
    pub fn send(&self, peer: Peer, packet: Vec<u8>) {
        let keeps_up = lock(&self.hub.links).get(&peer).is_none_or(|link| link.send(packet));
        if !keeps_up {
            self.close(peer, "too much was waiting to be received");
        }
    }

    /// The packet may be lost or overtaken. Any path carries 1,100 bytes; one too large for the path is lost.
    pub fn send_datagram(&self, peer: Peer, packet: Vec<u8>) {
        lock(&self.hub.links).get(&peer).map(|link| link.connection.send_datagram(packet.into()));
    }

    /// The bytes of reliable packets that wait because the peer or the network is slow.
    pub fn backlog(&self, peer: Peer) -> usize {
        lock(&self.hub.links).get(&peer).map_or(0, |link| link.backlog())
    }

    pub fn round_trip(&self, peer: Peer) -> Option<Duration> {
        lock(&self.hub.links).get(&peer).map(|link| link.connection.rtt())
    }

    /// The peer gets what was sent before, if it takes that soon, and then the reason.
    pub fn close(&self, peer: Peer, reason: &str) {
        if let Some(link) = lock(&self.hub.links).remove(&peer) {
            link.close(reason);
        }
    }

    /// Makes a client's network worse, both ways. It does nothing to a server.
    pub fn simulate(&self, conditions: Conditions) {
        *lock(&self.hub.conditions) = conditions;
    }

    fn start<Work: Future<Output = ()> + Send + 'static>(
        socket: UdpSocket,
        server: Option<ServerConfig>,
        conditions: Conditions,
        work: impl FnOnce(Endpoint, Arc<Hub>) -> Work,
    ) -> io::Result<Self> {
        let (hub, address, is_server) = (Arc::<Hub>::default(), socket.local_addr()?, server.is_some());
        *lock(&hub.conditions) = conditions;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = {
            let _entered = runtime.enter();
            let socket = TokioRuntime.wrap_udp_socket(socket)?;
            let socket = if is_server { socket } else { SimulatedSocket::around(socket, hub.clone()) };
            Endpoint::new_with_abstract_socket(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))?
        };
        let (stop, stopped) = oneshot::channel();
        let run = run(work(endpoint.clone(), hub.clone()), stopped, endpoint, hub.clone());
        let thread = std::thread::Builder::new().name("network".to_owned()).spawn(move || runtime.block_on(run))?;
        let farewell = if is_server { "the server has shut down" } else { "the client has quit" };
        Ok(Self { hub, address, farewell, thread: Some((stop, thread)) })
    }
}

async fn run(
    work: impl Future<Output = ()> + Send + 'static,
    stopped: oneshot::Receiver<&'static str>,
    endpoint: Endpoint,
    hub: Arc<Hub>,
) {
    let work = tokio::spawn(work);
    let farewell = stopped.await.unwrap_or_default();
    work.abort();
    endpoint.set_server_config(None);
    lock(&hub.links).drain().for_each(|(_, link)| link.close(farewell));
    timeout(LONGEST_FAREWELL + Duration::from_millis(500), endpoint.wait_idle()).await.ok();
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            stop.send(self.farewell).ok();
            thread.join().ok();
        }
    }
}
