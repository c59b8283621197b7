//! The widgets, driven as a user drives them.
