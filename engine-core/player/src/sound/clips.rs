//! Decoded sounds. Each is decoded on a thread of its own, so that a long piece of music does not hold up a footstep.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use kira::sound::static_sound::StaticSoundData;
use loam_runtime::Output;
use loam_scene::{AssetSource, Key};
use rustc_hash::FxHashMap;

use crate::{Waker, asset_error};

pub(super) struct Clips {
    assets: Arc<dyn AssetSource>,
    waker: Waker,
    clips: FxHashMap<Key, Clip>,
    tickets: u64,
    sender: Sender<Decoded>,
    decoded: Receiver<Decoded>,
}

pub(super) enum Clip {
    /// The ticket tells the answer that is wanted from one that a reload has made stale.
    Decoding(u64),
    Ready(Box<StaticSoundData>),
    Failed,
}

type Decoded = (Key, u64, Result<StaticSoundData, String>);

impl Clips {
    pub(super) fn new(assets: Arc<dyn AssetSource>, waker: Waker) -> Self {
        let (sender, decoded) = mpsc::channel();
        Self { assets, waker, clips: FxHashMap::default(), tickets: 0, sender, decoded }
    }

    /// Starts to decode the sound if it is not known.
    pub(super) fn get(&mut self, sound: Key) -> &Clip {
        self.clips.entry(sound).or_insert_with(|| {
            self.tickets += 1;
            let (ticket, assets) = (self.tickets, self.assets.clone());
            let (sender, waker) = (self.sender.clone(), self.waker.clone());
            let work = move || sender.send((sound, ticket, decode(&*assets, sound))).ok().map(|()| waker());
            let thread = std::thread::Builder::new().name("sound decoder".to_owned()).spawn(work);
            thread.map_or(Clip::Failed, |_| Clip::Decoding(ticket))
        })
    }

    pub(super) fn forget(&mut self, sound: Key) {
        self.clips.remove(&sound);
    }

    /// Takes in what has been decoded, and returns the failures.
    pub(super) fn poll(&mut self) -> Vec<Output> {
        let mut errors = Vec::new();
        for (sound, ticket, result) in self.decoded.try_iter() {
            if matches!(self.clips.get(&sound), Some(Clip::Decoding(wanted)) if *wanted == ticket) {
                let ready = result.map_err(|cause| errors.push(asset_error(self.assets.path(sound), cause)));
                self.clips.insert(sound, ready.map_or(Clip::Failed, |data| Clip::Ready(Box::new(data))));
            }
        }
        errors
    }
}

fn decode(assets: &dyn AssetSource, sound: Key) -> Result<StaticSoundData, String> {
    let file = Cursor::new(assets.load_sound(sound)?);
    match catch_unwind(AssertUnwindSafe(|| StaticSoundData::from_cursor(file))) {
        Ok(Ok(data)) if !data.frames.is_empty() => Ok(data),
        Ok(Err(cause)) => Err(format!("The sound cannot be decoded: {cause}")),
        _ => Err("The sound cannot be decoded".to_owned()),
    }
}
