//! How the gizmo places things, beyond its grid.

use serde::{Deserialize, Serialize};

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
