#![allow(clippy::unwrap_used)]

mod damage;
mod drawing;
mod fonts;
mod shaping;
mod stage;
mod wrapping;
