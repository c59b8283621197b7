//! Sound. The game's thread only posts orders; a thread of its own opens the device and runs the [`Mixer`], and further
//! ones decode.

mod audition;
mod clips;
mod mixer;
mod speakers;

pub use audition::{Audition, AuditionState};
pub use mixer::Mixer;
pub(crate) use speakers::Speakers;
