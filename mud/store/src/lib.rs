//! The MUD: a single-file asset database with stored history.
