//! Joining a server.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use quinn::{Connection, Endpoint};
use tokio::time::timeout;

use crate::connection::{self, Limits};
use crate::greeting::{BY_CLIENT, BY_SERVER, Credentials, Greeted};
use crate::hub::Hub;
use crate::{Event, Peer, Terms, ending, quic};

const LONGEST_GREETING: Duration = Duration::from_secs(15);

/// Dropping it gives up the attempt, and leaves a connection that was made.
pub(crate) async fn join(endpoint: Endpoint, hub: Arc<Hub>, terms: Terms, server: SocketAddr) {
    match connect(&endpoint, &terms, server).await {
        Ok(greeted) => {
            let limits = Limits { largest_packet: terms.largest_from_server, is_client: false };
            tokio::spawn(connection::open(&hub, Peer::SERVER, greeted, limits, None));
        }
        Err(reason) => hub.tell(Event::Left(Peer::SERVER, reason), None),
    }
}

async fn connect(endpoint: &Endpoint, terms: &Terms, server: SocketAddr) -> Result<Greeted, String> {
    let credentials = Credentials::of(terms);
    let config = quic::client_config(terms).map_err(|cause| cause.to_string())?;
    let calling = endpoint.connect_with(config, server, quic::NAME).map_err(|cause| cause.to_string())?;
    let connection = match timeout(terms.longest_silence / 2, calling).await {
        Err(_) | Ok(Err(quinn::ConnectionError::TimedOut)) => {
            return Err("no server answers there; check the address, and that UDP can pass".to_owned());
        }
        Ok(answer) => answer.map_err(|error| ending::describe(&error))?,
    };
    let greeted = timeout(LONGEST_GREETING, greet(connection, &credentials)).await;
    greeted.map_err(|_| "the server did not finish its greeting")?
}

async fn greet(connection: Connection, credentials: &Credentials) -> Result<Greeted, String> {
    let (send, receive) = connection.open_bi().await.map_err(|error| ending::describe(&error))?;
    let (ours, theirs) = (credentials.proof(&connection, BY_CLIENT)?, credentials.proof(&connection, BY_SERVER)?);
    let mut greeted = Greeted { connection, send, receive };
    greeted
        .write(&[&credentials.version.to_le_bytes()[..], credentials.project.as_bytes(), ours.as_bytes()].concat())
        .await?;
    if Hash::from_bytes(greeted.read().await?) != theirs {
        return Err(ending::close(
            &greeted.connection,
            "the server does not know the password, so it is not the real one",
        ));
    }
    Ok(greeted)
}
