//! Team work, with real Git and several clones.

mod branches;
mod concurrent_edits;
mod conflicts;
mod content;
mod crew;
mod graphs;
mod limits;
mod restoring;
mod shapes;
mod syncing;
mod upsets;
