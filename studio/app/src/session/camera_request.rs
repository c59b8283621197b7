use loam_scene::Key;
use serde::{Deserialize, Serialize};

use super::{Request, ViewRequest};

/// What can be asked of the viewport's camera.
#[derive(Clone, Copy)]
pub(crate) enum CameraRequest {
    /// With `None`, in perspective.
    LookFrom(Option<Side>),
    SetBookmark(usize),
    GoToBookmark(usize),
    /// Start or stop looking through a camera of the world.
    LookThrough,
    /// Move this entity to where the view is.
    Align(Key),
}

/// Where an orthographic view looks from. The right is +X, the top +Y and the front +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Top,
    Bottom,
    Front,
    Back,
    Right,
    Left,
}

impl Side {
    pub(crate) fn name(self) -> &'static str {
        ["Top", "Bottom", "Front", "Back", "Right", "Left"][self as usize]
    }
}

impl From<CameraRequest> for Request {
    fn from(request: CameraRequest) -> Self {
        Self::View(ViewRequest::Camera(request))
    }
}
