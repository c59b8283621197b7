//! Schema, values, entities and types.
