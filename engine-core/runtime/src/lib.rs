//! Lua classes, the script API and the live preview of a world.
