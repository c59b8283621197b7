//! The address of a remote, as a person typed it.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;

use crate::Result;
use crate::error::fail;

/// A checked URL or absolute path. `Display` leaves out any password.
#[derive(Clone)]
pub struct Remote {
    url: String,
    pub(super) may_prompt: bool,
    pub(super) patience: Duration,
}

const PATIENCE: Duration = Duration::from_secs(120);
/// Git is silent while someone looks for their password.
const PATIENCE_WITH_PROMPTS: Duration = Duration::from_secs(300);

impl Remote {
    /// A relative path counts from `directory`. With `may_prompt`, Git may ask for a login on the terminal.
    pub fn new(url: &str, directory: &Path, may_prompt: bool) -> Result<Self> {
        let url = url.trim();
        if url.is_empty() {
            fail!("the remote's address is empty; give the URL or path of a Git repository");
        }
        if url.contains(char::is_control) {
            fail!("the remote's address contains a line break or another control character");
        }
        if url.starts_with('-') {
            fail!("a remote's address cannot start with a dash; put ./ before a path that does");
        }
        let url = if is_path(url, directory) { absolute(url, directory)? } else { checked(url)?.to_owned() };
        Ok(Self { url, may_prompt, patience: if may_prompt { PATIENCE_WITH_PROMPTS } else { PATIENCE } })
    }

    /// How long a transfer may show no sign of life before it is given up.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// With any password.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The text without this remote's password, or the login of any URL in it.
    pub(super) fn censor(&self, text: &str) -> String {
        let mut text = without_logins(text);
        if let Some((_, password)) = login(&self.url).and_then(|login| login.split_once(':')) {
            // Masking a very short one would garble the text, and so give it away.
            for form in [password, &percent_decode_str(password).decode_utf8_lossy()] {
                if form.len() > 3 {
                    text = text.replace(form, "***");
                }
            }
        }
        text
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&without_logins(&self.url))
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Remote").field(&self.to_string()).finish()
    }
}

/// The folder that a path or a `file://` URL names.
pub(super) fn local_path(url: &str) -> Option<PathBuf> {
    let Some(rest) = url.strip_prefix("file://") else {
        return Path::new(url).is_absolute().then(|| url.into());
    };
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = &rest[rest.find('/')?..];
    // On Windows the drive follows either two slashes or three.
    [&rest, &path[1..], path].into_iter().map(PathBuf::from).find(|path| path.is_absolute())
}

/// Like Git, it takes a colon before any slash for the end of a host's name, unless there is such a folder.
fn is_path(text: &str, directory: &Path) -> bool {
    let Some((before, after)) = text.split_once(':') else { return true };
    before.contains(std::path::is_separator)
        || Path::new(text).is_absolute()
        || !after.starts_with("//") && directory.join(text).is_dir()
}

fn absolute(text: &str, directory: &Path) -> Result<String> {
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let mut path = match std::path::absolute(in_home.unwrap_or_else(|| directory.join(text))) {
        Ok(path) => path,
        Err(cause) => fail!("cannot tell where {text} is: {cause}"),
    };
    // What is remembered must not lead through a folder that may be gone by then.
    if path.components().any(|part| part == Component::ParentDir) {
        path = path.canonicalize().unwrap_or(path);
    }
    match path.into_os_string().into_string() {
        Ok(path) if !path.contains(char::is_control) => Ok(path),
        _ => fail!("the full path of {text} is not plain text; move the repository to a folder whose name is"),
    }
}

fn checked(url: &str) -> Result<&str> {
    let (scheme, rest) = url.split_once(':').unwrap_or_default();
    if ["ext", "fd"].iter().any(|unsafe_scheme| scheme.eq_ignore_ascii_case(unsafe_scheme))
        && rest.starts_with([':', '/'])
    {
        fail!("a remote cannot be a command ({scheme}::); give the URL or path of a Git repository");
    }
    let authority = rest.strip_prefix("//").map_or(scheme, |rest| rest.split('/').next().unwrap_or_default());
    let host = authority.rsplit('@').next().unwrap_or_default();
    if [authority, host].iter().any(|part| part.trim_start_matches('[').starts_with('-')) || rest.starts_with('-') {
        fail!("the host, user and path in a remote's address cannot start with a dash");
    }
    if host.is_empty() && scheme != "file" {
        fail!("the remote's address names no host");
    }
    // Git would take a part of such a password for the host, and show it.
    let port = host.rsplit(']').next().and_then(|host| host.split_once(':')).map_or("", |(_, port)| port);
    let is_cut_short = rest.contains('@') && !port.bytes().all(|byte| byte.is_ascii_digit());
    let password = login(url).and_then(|login| login.split_once(':')).map_or("", |(_, password)| password);
    if scheme != "file" && (is_cut_short || password.contains(['@', '#', '?', ' '])) {
        fail!("in a password in the remote's address, write / as %2F, @ as %40, # as %23, ? as %3F and a space as %20");
    }
    Ok(url)
}

fn login(url: &str) -> Option<&str> {
    Some(url.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0)
}

/// Over HTTP a token may stand where the user's name does, so only SSH keeps the name.
fn without_logins(text: &str) -> String {
    let mut pieces = text.split("://");
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_ssh = shown.ends_with("ssh");
        shown.push_str("://");
        let authority = piece.split(['/', '\n']).next().unwrap_or_default();
        let Some((login, _)) = authority.rsplit_once('@') else {
            shown.push_str(piece);
            continue;
        };
        if is_ssh {
            shown.extend([login.split(':').next().unwrap_or_default(), "@"]);
        }
        shown.push_str(&piece[login.len() + 1..]);
    }
    shown
}
