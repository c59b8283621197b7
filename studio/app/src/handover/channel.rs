//! Sockets that only their user can reach: they lie in a directory that is closed to others, and each end checks who is
//! at the other.

use std::io;
use std::path::{Path, PathBuf};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Listener, ListenerOptions, Stream};
use loam_scene::ContentHash;

/// What the address of a socket holds on every system.
const LONGEST_ADDRESS: usize = 100;

/// Where the editor of this project listens. There may be two, since a shell need not share the desktop's variables.
pub(super) fn addresses(project: &Path) -> Vec<PathBuf> {
    let Some((real, user)) = project.canonicalize().ok().zip(system::user()) else { return Vec::new() };
    let name = ContentHash::of(real.as_os_str().as_encoded_bytes()).to_string();
    let within = |directory: PathBuf| {
        let address = directory.join(format!("loam-{user}")).join(&name[..24]);
        (address.is_absolute() && address.as_os_str().len() <= LONGEST_ADDRESS).then_some(address)
    };
    let temporary = within(std::env::temp_dir()).or_else(|| within("/tmp".into()));
    let mut addresses = Vec::from_iter(dirs::runtime_dir().and_then(within).into_iter().chain(temporary));
    addresses.dedup();
    addresses
}

/// Only the holder of the project's lock may call this, so a socket that is there already is a dead one.
pub(super) fn listen(address: &Path) -> io::Result<Listener> {
    system::make_private(address.parent().unwrap_or(address));
    check_is_private(address)?;
    std::fs::remove_file(address).ok();
    ListenerOptions::new().name(address.to_fs_name::<GenericFilePath>()?).reclaim_name(false).create_sync()
}

pub(super) fn connect(address: &Path) -> io::Result<Stream> {
    check_is_private(address)?;
    let stream = Stream::connect(address.to_fs_name::<GenericFilePath>()?)?;
    if is_own(&stream) { Ok(stream) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// Whether the program at the other end runs as this user.
pub(super) fn is_own(stream: &Stream) -> bool {
    system::peer(stream).is_some_and(|peer| Some(peer) == system::user())
}

fn check_is_private(address: &Path) -> io::Result<()> {
    let directory = address.parent().unwrap_or(address);
    if system::is_private(&directory.symlink_metadata()?) {
        return Ok(());
    }
    Err(io::Error::other(format!("{} is not a folder that only you can enter", directory.display())))
}

#[cfg(unix)]
mod system {
    use std::fs::{DirBuilder, Metadata};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::path::Path;

    use interprocess::local_socket::Stream;
    use interprocess::local_socket::prelude::*;

    pub(super) fn user() -> Option<u32> {
        Some(rustix::process::geteuid().as_raw())
    }

    pub(super) fn peer(stream: &Stream) -> Option<u32> {
        stream.peer_creds().ok()?.euid()
    }

    pub(super) fn make_private(directory: &Path) -> bool {
        DirBuilder::new().mode(0o700).create(directory).is_ok()
    }

    pub(super) fn is_private(directory: &Metadata) -> bool {
        directory.is_dir() && Some(directory.uid()) == user() && directory.mode() & 0o077 == 0
    }
}

/// Where users cannot be told apart, there is no channel.
#[cfg(not(unix))]
mod system {
    pub(super) fn user() -> Option<u32> {
        None
    }

    pub(super) fn peer(_: &super::Stream) -> Option<u32> {
        None
    }

    pub(super) fn make_private(_: &std::path::Path) -> bool {
        false
    }

    pub(super) fn is_private(_: &std::fs::Metadata) -> bool {
        false
    }
}
