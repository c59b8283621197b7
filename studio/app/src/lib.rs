//! The Loam level editor and its command line.
