use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

/// A host and a port as a person writes them. Either may be left out, for this computer or the usual port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
}

impl Address {
    const USUAL_PORT: u16 = 5626;

    /// Only programs on this computer can reach it. To listen on port 0 is to take any that is free.
    pub fn loopback(port: u16) -> Self {
        SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into()
    }

    /// Waits while a name is looked up. IPv4 goes first, so that both ends take `localhost` alike.
    pub(crate) fn resolve(&self) -> Result<SocketAddr, String> {
        let found = (self.host.as_str(), self.port).to_socket_addrs().ok();
        let best = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        best.ok_or_else(|| format!("no computer named '{}' was found", self.host))
    }
}

impl Default for Address {
    fn default() -> Self {
        Self::loopback(Self::USUAL_PORT)
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self { host: address.ip().to_string(), port: address.port() }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (host, port) = match text.rsplit_once(':') {
            _ if text.parse::<IpAddr>().is_ok() || text.ends_with(']') => (text, None),
            Some((host, port)) => (host, Some(port)),
            None if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(text)),
            None => (text, None),
        };
        let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        let is_number = in_brackets.unwrap_or(host).parse::<IpAddr>().is_ok();
        let is_name = host.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if text.is_empty() || !(is_number || is_name) {
            let port = Self::USUAL_PORT;
            return Err(format!("expected a host, a port or both, as in 127.0.0.1:{port} or [::1]:{port}"));
        }
        let port = port.map_or(Ok(Self::USUAL_PORT), str::parse).map_err(|_| "a port is a number from 0 to 65535")?;
        Ok(if host.is_empty() { Self::loopback(port) } else { Self { host: in_brackets.unwrap_or(host).into(), port } })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(out, "[{host}]:{port}") } else { write!(out, "{host}:{port}") }
    }
}
