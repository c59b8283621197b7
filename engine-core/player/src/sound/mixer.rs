//! Voices on kira. Distance and direction become each voice's volume and panning here, because kira's spatial tracks
//! fix their range when they are made, and a game may change it at any time.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use kira::backend::Backend;
use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{AudioManager, Decibels, Panning, PlaybackRate, Tween};
use loam_runtime::Output;
use loam_scene::sound::{SoundChange, Voice, VoiceId};
use loam_scene::{AssetSource, Key};

use super::clips::{Clip, Clips};
use crate::Waker;

/// Plays a game's sounds on any kira backend. Changes are heard after the next [`Self::update`].
pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    clips: Clips,
    channels: BTreeMap<VoiceId, Channel>,
    ears: (Vec3, Quat),
    is_paused: bool,
    volume: f32,
}

/// A voice that plays, or waits for its sound to be decoded. Dropping it stops it.
struct Channel {
    sound: Key,
    is_looping: bool,
    voice: Voice,
    playing: Option<(StaticSoundHandle, Levels)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Levels {
    volume: Decibels,
    panning: Panning,
    rate: PlaybackRate,
}

/// Sounds started beyond this many at once are not played.
pub(super) const MOST_VOICES: usize = 256;

/// A sound from one side still reaches the other ear.
const WIDEST_PANNING: f32 = 0.8;
const LOUDEST: f32 = 16.0;
const FASTEST: f32 = 16.0;

impl<B: Backend> Mixer<B> {
    /// `waker` is called when a sound has been decoded, and an update would start it.
    pub fn new(manager: AudioManager<B>, assets: Arc<dyn AssetSource>, waker: Waker) -> Self {
        let (clips, channels) = (Clips::new(assets, waker), BTreeMap::new());
        Self { manager, clips, channels, ears: (Vec3::ZERO, Quat::IDENTITY), is_paused: false, volume: 1.0 }
    }

    pub fn apply(&mut self, change: SoundChange) {
        match change {
            SoundChange::Play { id, sound, is_looping, voice } if self.channels.len() < MOST_VOICES => {
                self.channels.insert(id, Channel { sound, is_looping, voice, playing: None });
            }
            SoundChange::Play { .. } => {}
            SoundChange::Change(id, voice) => {
                self.channels.entry(id).and_modify(|channel| channel.voice = voice);
            }
            SoundChange::Stop(id) => drop(self.channels.remove(&id)),
            SoundChange::Listener(position, rotation) => self.ears = (position, rotation),
        }
    }

    /// Holds every voice where it is.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Scales every voice.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
    }

    /// Decodes a sound ahead of its first use.
    pub fn prepare(&mut self, sound: Key) {
        self.clips.get(sound);
    }

    /// Forgets these assets' sounds. Loops begin again with the new sound, and other voices finish with the old one.
    pub fn reload(&mut self, assets: &[Key]) {
        assets.iter().for_each(|asset| self.clips.forget(*asset));
        let is_stale = |channel: &&mut Channel| channel.is_looping && assets.contains(&channel.sound);
        self.channels.values_mut().filter(is_stale).for_each(Channel::stop);
    }

    /// Starts and adjusts the voices. Returns an error, once, for each sound that cannot be decoded.
    pub fn update(&mut self) -> Vec<Output> {
        let errors = self.clips.poll();
        self.channels.retain(|_, channel| {
            let voice = Voice { volume: within(channel.voice.volume, LOUDEST) * self.volume, ..channel.voice };
            let levels = Levels::of(&voice, self.ears, self.is_paused);
            if let Some((handle, old)) = &mut channel.playing {
                if std::mem::replace(old, levels) != levels {
                    handle.set_volume(levels.volume, Tween::default());
                    handle.set_panning(levels.panning, Tween::default());
                    handle.set_playback_rate(levels.rate, Tween::default());
                }
                return handle.state() != PlaybackState::Stopped;
            }
            match self.clips.get(channel.sound) {
                Clip::Decoding(_) => return true,
                Clip::Failed => {}
                Clip::Ready(data) => {
                    let data = data.volume(levels.volume).panning(levels.panning).playback_rate(levels.rate);
                    let data = if channel.is_looping { data.loop_region(..) } else { data };
                    channel.playing = self.manager.play(data).ok().zip(Some(levels));
                }
            }
            // A loop that could not start may yet: its file can be mended, or another voice can end.
            channel.playing.is_some() || channel.is_looping
        });
        errors
    }

    /// Whether the voice plays, or waits for its sound.
    pub(super) fn has_voice(&self, id: VoiceId) -> bool {
        self.channels.contains_key(&id)
    }

    pub(super) fn seconds_played(&self, id: VoiceId) -> Option<f64> {
        Some(self.channels.get(&id)?.playing.as_ref()?.0.position())
    }

    pub fn backend(&mut self) -> &mut B {
        self.manager.backend_mut()
    }
}

impl Channel {
    fn stop(&mut self) {
        if let Some((mut handle, _)) = self.playing.take() {
            handle.stop(Tween::default());
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Levels {
    fn of(voice: &Voice, (position, rotation): (Vec3, Quat), is_paused: bool) -> Self {
        let (nearness, side) = voice.place.map_or((1.0, 0.0), |(place, range)| {
            let offset = rotation.inverse() * (place - position);
            // Within a metre a sound drifts to the middle, rather than jumping from ear to ear.
            (within(1.0 - offset.length() / range, 1.0), offset.x / offset.length().max(1.0))
        });
        // Pausing is a rate of 0. Kira's own pause loses to a resume in the same buffer, whichever came last.
        let running = if is_paused || voice.is_paused { 0.0 } else { 1.0 };
        let amplitude = within(voice.volume, LOUDEST) * nearness * nearness * running;
        Self {
            volume: Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0)),
            panning: Panning(if side.is_finite() { side * WIDEST_PANNING } else { 0.0 }),
            rate: PlaybackRate((within(voice.pitch, FASTEST) * running).into()),
        }
    }
}

/// From 0 to `most`; what is not a number is 0.
fn within(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
