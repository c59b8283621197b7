//! Refusing what no editing in Loam can make, but editing the files by hand can.
#![allow(unused)]

use crate::{Delta, Result, Version};

/// Looks only at what the delta touches. `before` is where it starts.
pub fn check_soundness(before: &dyn Version, delta: &Delta) -> Result<()> {
    todo!()
}
