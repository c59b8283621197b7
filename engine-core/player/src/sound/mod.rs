//! Sound. The game's thread only posts orders; a thread of its own opens the device and runs the [`Mixer`], and further
//! ones decode.

mod clips;
mod mixer;
mod speakers;

pub use mixer::Mixer;
pub(crate) use speakers::Speakers;
