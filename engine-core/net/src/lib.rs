//! Encrypted connections between a game's server and its clients.
