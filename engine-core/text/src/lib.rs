//! Shaping, wrapping and drawing data for the text of a game.
