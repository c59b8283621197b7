//! Letting clients in.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use blake3::Hash;
use quinn::{Connection, Endpoint, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::admission::{Guesses, Handshakes, Origin};
use crate::allowance::Allowance;
use crate::connection::{self, Limits};
use crate::greeting::{BY_CLIENT, BY_SERVER, Credentials, Greeted, NO_PROOF};
use crate::hub::Hub;
use crate::{Event, Peer, Terms, ending, lock};

struct Door {
    hub: Arc<Hub>,
    credentials: Credentials,
    limits: Limits,
    most_clients: usize,
    places: Arc<Semaphore>,
    last_peer: AtomicU64,
    guesses: Mutex<Guesses>,
    reports: Mutex<Allowance>,
}

const LONGEST_HANDSHAKE: Duration = Duration::from_secs(15);
/// Each costs a signature, on the thread that also serves those who have joined.
const HANDSHAKES_A_SECOND: f64 = 500.0;
/// Refusals that may be told at once, and then in each second.
const REPORTS: (f64, f64) = (20.0, 0.2);

/// Dropping it ends the handshakes, and leaves those who have joined.
pub(crate) async fn accept(endpoint: Endpoint, hub: Arc<Hub>, terms: Terms, most_clients: usize) {
    let door = Arc::new(Door {
        hub,
        credentials: Credentials::of(&terms),
        limits: Limits { largest_packet: terms.largest_from_client, is_client: true },
        most_clients,
        places: Arc::new(Semaphore::new(most_clients.min(Semaphore::MAX_PERMITS))),
        last_peer: AtomicU64::new(Peer::SERVER.0),
        guesses: Mutex::default(),
        reports: Mutex::new(Allowance::new(REPORTS.1, REPORTS.0)),
    });
    let (mut tasks, mut handshakes) = (JoinSet::new(), Handshakes::default());
    let mut allowance = Allowance::new(HANDSHAKES_A_SECOND, HANDSHAKES_A_SECOND);
    while let Some(caller) = endpoint.accept().await {
        while tasks.try_join_next().is_some() {}
        if !caller.remote_address_validated() {
            // Nothing is kept for a caller until it has shown that its address is its own.
            caller.retry().ok();
        } else if allowance.wait_for(1.0).is_zero() {
            allowance.spend(1.0);
            handshakes.add(caller.remote_address().ip().into(), tasks.spawn(door.clone().answer(caller)));
        } else {
            caller.ignore();
        }
        tokio::task::coop::consume_budget().await;
    }
}

impl Door {
    async fn answer(self: Arc<Self>, caller: Incoming) {
        let address = caller.remote_address();
        let greeting = async { Some(self.greet(caller.await.ok()?).await) };
        match timeout(LONGEST_HANDSHAKE, greeting).await {
            Ok(Some(Ok((greeted, place)))) => {
                let peer = Peer(self.last_peer.fetch_add(1, Relaxed) + 1);
                tokio::spawn(connection::open(&self.hub, peer, greeted, self.limits, Some(place)));
            }
            Ok(Some(Err(reason))) => {
                let mut reports = lock(&self.reports);
                if reports.wait_for(1.0).is_zero() {
                    reports.spend(1.0);
                    self.hub.tell(Event::Refused(address, reason), None);
                }
            }
            Ok(None) | Err(_) => {}
        }
    }

    async fn greet(&self, connection: Connection) -> Result<(Greeted, OwnedSemaphorePermit), String> {
        let (send, receive) = connection.accept_bi().await.map_err(|error| ending::describe(&error))?;
        let mut greeted = Greeted { connection: connection.clone(), send, receive };
        let refuse = |reason: String| ending::close(&connection, reason);

        let (theirs, ours) = (u32::from_le_bytes(greeted.read().await?), self.credentials.version);
        if theirs != ours {
            let versions = format!("its protocol is {ours}, and the client's is {theirs}");
            return Err(refuse(format!("the server runs another version of Loam ({versions})")));
        }
        if Hash::from_bytes(greeted.read().await?) != self.credentials.project {
            return Err(refuse("the server runs another game (the projects' ids differ)".to_owned()));
        }
        self.check_password(&connection, Hash::from_bytes(greeted.read().await?)).await.map_err(refuse)?;
        let place = self.places.clone().try_acquire_owned();
        let place = place.map_err(|_| refuse(format!("the server is full (its limit is {})", self.most_clients)))?;
        greeted.write(self.credentials.proof(&connection, BY_SERVER)?.as_bytes()).await?;
        Ok((greeted, place))
    }

    /// The wait comes before the look, so a guesser gains nothing by hanging up early or by calling many times at once.
    async fn check_password(&self, connection: &Connection, proof: Hash) -> Result<(), String> {
        let right = self.credentials.proof(connection, BY_CLIENT)?;
        match (right == NO_PROOF, proof == NO_PROOF) {
            (true, true) => return Ok(()),
            (true, false) => return Err("the server has no password, and one was given".to_owned()),
            (false, true) => return Err("the server needs a password".to_owned()),
            (false, false) => {}
        }
        let origin = Origin::from(connection.remote_address().ip());
        let wait = lock(&self.guesses).wait(origin);
        if !wait.is_zero() {
            sleep(wait + Duration::from_millis(1)).await;
        }
        let mut guesses = lock(&self.guesses);
        if !guesses.wait(origin).is_zero() {
            return Err("too many wrong passwords have come from this address; try again in a moment".to_owned());
        }
        if proof != right {
            guesses.note_wrong(origin);
            return Err("the password is wrong".to_owned());
        }
        Ok(())
    }
}
