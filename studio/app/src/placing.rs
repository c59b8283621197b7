//! How the gizmo places things, beyond its grid.

use serde::{Deserialize, Serialize};

use crate::preferences::Tools;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Placing {
    pub(crate) pivot: Pivot,
    pub(crate) to_vertices: bool,
    pub(crate) to_surfaces: bool,
    /// What lands on a surface is tilted to stand on it.
    pub(crate) tilts: bool,
}

/// What a selection turns and scales about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pivot {
    #[default]
    Center,
    Active,
    Each,
}

impl Tools {
    /// In metres: the shortest decimal of the setting, so that ten steps of 0.1 make 1.
    pub(crate) fn grid_step(&self) -> f64 {
        self.snap_metres.to_string().parse().unwrap_or(1.0)
    }
}
