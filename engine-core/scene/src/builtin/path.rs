use glam::Vec3;

use super::{BuiltIn, declare};
use crate::Field;

pub(crate) const MOST_POINTS: usize = 1000;

pub static PATH: BuiltIn = declare!(
    "Path",
    "A curve through points, for scripts to follow. Only the editor draws it.",
    [
        Field { max_length: Some(MOST_POINTS), ..Field::list("points", Field::vector("", Vec3::ZERO)) }
            .tip("Metres from the entity, along its axes"),
        Field::bool("closed", false).tip("Joins the last point to the first"),
        Field::bool("smooth", true).tip("Turn it off for straight lines between the points"),
    ],
);
