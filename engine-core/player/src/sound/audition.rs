//! One sound, played by itself outside any game. The device is held only for as long as it plays.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use loam_runtime::Output;
use loam_scene::sound::{SoundChange, Voice, VoiceId};
use loam_scene::{AssetSource, Key};

use super::mixer::Mixer;
use super::speakers::open_device;
use crate::{Waker, lock};

/// No call waits. Dropping it stops the sound.
pub struct Audition {
    state: Arc<Mutex<AuditionState>>,
    _stop_on_drop: Sender<()>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AuditionState {
    /// The device is being opened, or the sound decoded.
    Starting,
    /// So many seconds in.
    Playing(f64),
    Ended,
    Failed(String),
}

const REPORT_EVERY: Duration = Duration::from_millis(33);

/// A sound ends when it has been mixed, and the device takes a little longer to play that.
const TAIL: Duration = Duration::from_millis(250);

impl Audition {
    /// `waker` is called whenever the state changes.
    pub fn start(assets: Arc<dyn AssetSource>, sound: Key, waker: Waker) -> Self {
        let (state, (stop_on_drop, stop)) = (Arc::new(Mutex::new(AuditionState::Starting)), mpsc::channel());
        let shared = state.clone();
        let report = move |new: AuditionState| {
            let old = std::mem::replace(&mut *lock(&shared), new.clone());
            if old != new {
                waker();
            }
        };
        let thread = std::thread::Builder::new().name("sound".to_owned());
        if let Err(cause) = thread.spawn(move || play(assets, sound, &stop, report)) {
            *lock(&state) = AuditionState::Failed(format!("The sound cannot be played: {cause}"));
        }
        Self { state, _stop_on_drop: stop_on_drop }
    }

    pub fn state(&self) -> AuditionState {
        lock(&self.state).clone()
    }
}

fn play(assets: Arc<dyn AssetSource>, sound: Key, stop: &Receiver<()>, report: impl Fn(AuditionState)) {
    let Some(manager) = open_device() else {
        return report(AuditionState::Failed("There is no sound device to play it on.".to_owned()));
    };
    let mut mixer = Mixer::new(manager, assets, Arc::new(|| ()));
    let (id, voice) = (VoiceId(0), Voice { volume: 1.0, pitch: 1.0, place: None, is_paused: false });
    mixer.apply(SoundChange::Play { id, sound, is_looping: false, voice });
    mixer.prepare(sound);
    while stop.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
        if let Some(Output::Error { error, .. }) = mixer.update().pop() {
            return report(AuditionState::Failed(error.message));
        }
        if !mixer.has_voice(id) {
            report(AuditionState::Ended);
            return std::thread::sleep(TAIL);
        }
        report(mixer.seconds_played(id).map_or(AuditionState::Starting, AuditionState::Playing));
    }
}
