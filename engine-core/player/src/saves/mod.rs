//! Saves on the disk. The game only posts its changes; a thread of its own makes them durable.

mod file;
mod folder;
mod place;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use folder::Folder;
use loam_runtime::{Output, SaveChanges, SavedValues};
pub(crate) use place::game_id;
pub use place::{clear_saves, save_folder};

use crate::asset_error;

/// Dropping it waits for what has not been written.
#[derive(Default)]
pub(crate) struct SaveWriter {
    /// Without one, saves last as long as the game.
    folder: Option<Folder>,
    /// It starts with the first change.
    thread: Option<Writing>,
    news: Vec<Output>,
}

struct Writing {
    changes: Sender<SaveChanges>,
    news: Receiver<Output>,
    thread: JoinHandle<()>,
}

/// A game that saves at every step wears the disk only this often.
const REST: Duration = Duration::from_millis(250);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(2);

impl SaveWriter {
    /// Saves that cannot be read are left as they are, and the game runs without writing any.
    pub(crate) fn open(path: Option<PathBuf>) -> (Self, SavedValues) {
        let mut writer = Self::default();
        let Some(folder) = path.map(Folder::new) else { return (writer, SavedValues::new()) };
        match folder.read() {
            Ok((values, damage)) => {
                writer.news.extend(damage.map(Output::warning));
                writer.folder = Some(folder);
                (writer, values)
            }
            Err(cause) => {
                let text = format!("The saves in {folder} cannot be read, so nothing will be saved: {cause}");
                writer.news.push(Output::warning(text));
                (writer, SavedValues::new())
            }
        }
    }

    /// Never waits. The changes reach the disk together or not at all.
    pub(crate) fn write(&mut self, changes: SaveChanges) {
        let Some(folder) = self.folder.as_ref().filter(|_| !changes.is_empty()) else { return };
        if self.thread.is_none() {
            let ((changes, received), (told, news), own) = (mpsc::channel(), mpsc::channel(), folder.clone());
            match std::thread::Builder::new().name("saves".to_owned()).spawn(move || serve(&own, &received, &told)) {
                Ok(thread) => self.thread = Some(Writing { changes, news, thread }),
                Err(cause) => self.news.push(not_saved(folder, &cause.to_string())),
            }
        }
        if let Some(writing) = &self.thread {
            writing.changes.send(changes).ok();
        }
    }

    pub(crate) fn take_output(&mut self) -> Vec<Output> {
        self.news.extend(self.thread.iter().flat_map(|writing| writing.news.try_iter()));
        std::mem::take(&mut self.news)
    }

    /// Waits until all is written or has failed to be.
    pub(crate) fn finish(&mut self) {
        if let Some(Writing { changes, news, thread }) = self.thread.take() {
            drop(changes);
            thread.join().ok();
            self.news.extend(news);
        }
    }
}

impl Drop for SaveWriter {
    fn drop(&mut self) {
        self.finish();
    }
}

fn serve(folder: &Folder, changes: &Receiver<SaveChanges>, news: &Sender<Output>) {
    let (mut waiting, mut is_failing, mut is_last) = (SaveChanges::new(), false, false);
    loop {
        if waiting.is_empty() {
            let Ok(first) = changes.recv() else { return };
            waiting = first;
        }
        waiting.extend(changes.try_iter().flatten());
        let result = folder.write(&waiting);
        let was_failing = std::mem::replace(&mut is_failing, result.is_err());
        let told = match result {
            Ok(damage) => {
                waiting.clear();
                damage.map(Output::warning)
            }
            Err(cause) if is_last => Some(not_saved(folder, &cause)),
            Err(_) if was_failing => None,
            Err(cause) => Some(Output::warning(format!("The game cannot save in {folder}, and keeps trying: {cause}"))),
        };
        told.map(|told| news.send(told));
        if is_last {
            return;
        }
        is_last = rest(if is_failing { REST_AFTER_FAILURE } else { REST }, changes, &mut waiting);
    }
}

/// Gathers changes for a while. Tells whether the game has ended, which cuts that short.
fn rest(length: Duration, changes: &Receiver<SaveChanges>, waiting: &mut SaveChanges) -> bool {
    let end = Instant::now() + length;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        match changes.recv_timeout(left) {
            Ok(more) => waiting.extend(more),
            Err(error) => return error == RecvTimeoutError::Disconnected,
        }
    }
    false
}

fn not_saved(folder: &Folder, cause: &str) -> Output {
    asset_error(folder.to_string(), format!("The latest changes were not saved: {cause}"))
}
