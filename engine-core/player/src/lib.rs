//! Runs a game in real time, with a window, sound and gamepads.
