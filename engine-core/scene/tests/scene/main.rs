//! Tests of the scene model.
