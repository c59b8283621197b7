//! Playing clips: how their keys find the entities of a skeleton, and the postures that result.

mod binding;
mod blend;
mod playhead;
mod retarget;
mod rig;
mod span;

pub use blend::Blend;
pub use playhead::Playhead;
pub use rig::Rig;
pub use span::{ClipEvent, Span, clip_name, clip_sources};

pub use crate::clip::{Channel, ClipData, ClipNode, Interpolation, Sample, Track};
pub use crate::posture::Posture;
