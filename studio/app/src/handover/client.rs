//! The command line's end.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::protocol::{VERSION, receive, send};
use super::{Order, Reply, channel};

/// A live editor says something ten times a second.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

/// Tells whether the command succeeded; `None` if no editor of this user has the project.
pub(crate) fn hand_over(project: &Path, order: Order, mut show: impl FnMut(Reply)) -> Result<Option<bool>> {
    let addresses = channel::addresses(project);
    let (greeter, greeting) = mpsc::channel();
    let (replier, replies) = mpsc::sync_channel(64);
    // Every call that can block is made here, so that the wait for it can be given up.
    std::thread::spawn(move || {
        let stream = Arc::new(addresses.iter().find_map(|address| channel::connect(address).ok())?);
        let mut reader = BufReader::new(&*stream);
        let version: String = receive(&mut reader).ok()?;
        let is_same = version == VERSION;
        greeter.send(version).ok().filter(|()| is_same)?;
        send(&*stream, &order).ok()?;
        while replier.send(receive::<Reply>(&mut reader).ok()?).is_ok() {}
        Some(())
    });
    match greeting.recv_timeout(LONGEST_SILENCE) {
        Ok(version) if version == VERSION => {}
        Ok(version) => bail!(
            "the project is open in Loam {version}, and this is Loam {VERSION}; close it there, or use that version"
        ),
        Err(RecvTimeoutError::Timeout) => bail!("the editor that has the project does not answer; nothing was changed"),
        Err(RecvTimeoutError::Disconnected) => return Ok(None),
    }
    loop {
        match next(&replies)? {
            Reply::Finished(has_succeeded) => return Ok(Some(has_succeeded)),
            reply => show(reply),
        }
    }
}

fn next(replies: &Receiver<Reply>) -> Result<Reply> {
    replies.recv_timeout(LONGEST_SILENCE).map_err(|failure| {
        let what = if failure == RecvTimeoutError::Timeout { "stopped answering" } else { "closed" };
        anyhow!("the editor {what} before the command had finished; 'loam history' shows which steps were made")
    })
}
