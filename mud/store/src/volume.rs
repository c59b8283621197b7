//! What the system knows of the volume that a file lies on.

use std::path::Path;

use crate::{Error, Result};

/// Whether other computers may reach the file. A write-ahead log needs memory that they cannot share, and SQLite does
/// not always notice.
pub(crate) fn is_shared(canonical: &Path) -> Result<bool> {
    match std::env::var_os("LOAM_JOURNAL").filter(|journal| !journal.is_empty()) {
        None => Ok(is_on_network(canonical)),
        Some(journal) if journal.eq_ignore_ascii_case("rollback") => Ok(true),
        // Whoever mistyped it believes that the project is safe on a share.
        Some(other) => Err(Error::UnknownJournal(other.to_string_lossy().into_owned())),
    }
}

#[cfg(target_os = "linux")]
fn is_on_network(canonical: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const NETWORK_SYSTEMS: &str = "nfs nfs4 cifs smb3 afs ceph coda gfs2 glusterfs gpfs lustre ocfs2 vboxsf prl_fs \
                                   sshfs rclone s3fs gvfsd-fuse kio-fuse ceph-fuse vmhgfs-fuse";
    let (Ok(file), Ok(mounts)) = (canonical.metadata(), std::fs::read("/proc/self/mountinfo")) else { return false };
    let device = format!("{}:{}", rustix::fs::major(file.dev()), rustix::fs::minor(file.dev()));
    let mounts = String::from_utf8_lossy(&mounts);
    let mount = mounts.lines().find(|line| line.split(' ').nth(2) == Some(&device));
    let system = mount.and_then(|line| line.split_once(" - ")?.1.split(' ').next());
    system.is_some_and(|system| NETWORK_SYSTEMS.split(' ').any(|known| known == system.trim_start_matches("fuse.")))
}

/// A mapped drive has this form too, once it is canonical.
#[cfg(windows)]
fn is_on_network(canonical: &Path) -> bool {
    canonical.as_os_str().as_encoded_bytes().starts_with(br"\\?\UNC\")
}

/// On macOS, SQLite looks for itself and refuses the log.
#[cfg(not(any(target_os = "linux", windows)))]
fn is_on_network(_: &Path) -> bool {
    false
}

#[cfg(unix)]
pub(crate) fn free_bytes(directory: &Path) -> Option<u64> {
    let volume = rustix::fs::statvfs(directory).ok().filter(|volume| volume.f_blocks > 0)?;
    Some(volume.f_bavail.saturating_mul(volume.f_frsize))
}

#[cfg(not(unix))]
pub(crate) fn free_bytes(_: &Path) -> Option<u64> {
    None
}
