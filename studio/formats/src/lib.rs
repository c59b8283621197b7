//! Readers for model, image and text files.
