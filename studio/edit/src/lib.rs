//! The open project: commands, undo, checks, import and edit scripts.
