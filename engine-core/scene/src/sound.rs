//! What a runtime tells whoever plays its sounds. The runtime itself needs no device, and times sounds by the
//! `seconds` value of their assets.

use glam::{Quat, Vec3};

use crate::Key;

/// Names one playing of a sound. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VoiceId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub enum SoundChange {
    Play {
        id: VoiceId,
        sound: Key,
        is_looping: bool,
        voice: Voice,
    },
    Change(VoiceId, Voice),
    Stop(VoiceId),
    /// Where the ears are: at the camera.
    Listener(Vec3, Quat),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    /// 1 is as recorded, and 0 silent.
    pub volume: f32,
    /// 2 is twice as fast and an octave higher.
    pub pitch: f32,
    /// For a positional sound: where it is, and the metres at which it fades out.
    pub place: Option<(Vec3, f32)>,
    pub is_paused: bool,
}
