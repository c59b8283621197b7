//! The thread that holds the sound device. It starts when a sound is first needed, and ends at once if there is no device.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};
use loam_runtime::Output;
use loam_scene::sound::SoundChange;
use loam_scene::{AssetSource, Key};

use super::mixer::{MOST_VOICES, Mixer};

/// No call waits. Dropping it silences the game.
pub(crate) struct Speakers {
    assets: Arc<dyn AssetSource>,
    thread: Option<(Sender<Order>, Receiver<Output>)>,
    /// What the thread must be told when it starts.
    listener: Option<SoundChange>,
    is_paused: bool,
    volume: f32,
}

enum Order {
    Apply(Vec<SoundChange>),
    SetPaused(bool),
    SetVolume(f32),
    Prepare(Vec<Key>),
    Reload(Vec<Key>),
    Update,
    Close,
}

impl Speakers {
    pub(crate) fn new(assets: Arc<dyn AssetSource>) -> Self {
        Self { assets, thread: None, listener: None, is_paused: false, volume: 1.0 }
    }

    pub(crate) fn prepare(&mut self, sounds: Vec<Key>) {
        if !sounds.is_empty() {
            self.open();
            self.order(Order::Prepare(sounds));
        }
    }

    pub(crate) fn apply(&mut self, changes: Vec<SoundChange>) {
        if changes.iter().any(|change| matches!(change, SoundChange::Play { .. })) {
            self.open();
        }
        if let Some(listener) = changes.iter().rfind(|change| matches!(change, SoundChange::Listener(..))) {
            self.listener = Some(listener.clone());
        }
        if !changes.is_empty() {
            self.order(Order::Apply(changes));
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.order(Order::SetPaused(is_paused));
    }

    pub(crate) fn set_volume(&mut self, volume: f32) {
        if std::mem::replace(&mut self.volume, volume) != volume {
            self.order(Order::SetVolume(volume));
        }
    }

    pub(crate) fn reload(&self, assets: Vec<Key>) {
        self.order(Order::Reload(assets));
    }

    pub(crate) fn take_errors(&self) -> impl Iterator<Item = Output> {
        self.thread.iter().flat_map(|(_, errors)| errors.try_iter())
    }

    fn open(&mut self) {
        if self.thread.is_some() {
            return;
        }
        let ((orders, received), (failures, errors)) = (mpsc::channel(), mpsc::channel());
        let (assets, own_orders) = (self.assets.clone(), orders.clone());
        let thread = std::thread::Builder::new().name("sound".to_owned());
        thread.spawn(move || serve(assets, own_orders, &received, &failures)).ok();
        self.thread = Some((orders, errors));
        self.order(Order::SetPaused(self.is_paused));
        self.order(Order::SetVolume(self.volume));
        self.order(Order::Apply(Vec::from_iter(self.listener.clone())));
    }

    fn order(&self, order: Order) {
        if let Some((orders, _)) = &self.thread {
            orders.send(order).ok();
        }
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        self.order(Order::Close);
    }
}

fn serve(assets: Arc<dyn AssetSource>, own_orders: Sender<Order>, orders: &Receiver<Order>, errors: &Sender<Output>) {
    let Some(manager) = open_device() else { return };
    let mut mixer = Mixer::new(manager, assets, Arc::new(move || drop(own_orders.send(Order::Update))));
    for first in orders {
        for order in std::iter::once(first).chain(orders.try_iter()) {
            match order {
                Order::Apply(changes) => changes.into_iter().for_each(|change| mixer.apply(change)),
                Order::SetPaused(is_paused) => mixer.set_paused(is_paused),
                Order::SetVolume(volume) => mixer.set_volume(volume),
                Order::Prepare(sounds) => sounds.into_iter().for_each(|sound| mixer.prepare(sound)),
                Order::Reload(assets) => mixer.reload(&assets),
                Order::Update => {}
                Order::Close => return,
            }
        }
        mixer.update().into_iter().for_each(|error| drop(errors.send(error)));
    }
}

pub(super) fn open_device() -> Option<AudioManager<DefaultBackend>> {
    // With no sound card, ALSA would write a dozen lines to standard error.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    // Voices that are fading out still take a place.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MOST_VOICES);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..AudioManagerSettings::default() }).ok()
}
