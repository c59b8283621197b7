//! Which built-in numbers are angles, to show with a degree sign as a rotation is.

use std::sync::LazyLock;

use loam_scene::{Field, builtin};

/// What follows a field's number.
pub(super) fn of(field: &Field) -> &'static str {
    if ANGLES.contains(&field) { "°" } else { "" }
}

static ANGLES: LazyLock<Vec<&'static Field>> = LazyLock::new(|| {
    let member = |record: Option<&'static Field>, name: &str| record?.members().iter().find(|it| it.name == name);
    let (sky, sun) = (builtin::WORLD_SETTINGS.field("sky"), builtin::WORLD_SETTINGS.field("sun"));
    let angles = [
        builtin::CAMERA.field("fieldOfView"),
        builtin::CHARACTER.field("maxSlope"),
        builtin::LIGHT.field("angle"),
        builtin::NAV_MESH.field("maxSlope"),
        builtin::PARTICLES.field("spread"),
        builtin::RECT.field("rotation"),
        builtin::TERRAIN.field("cliffAngle"),
        member(builtin::MATERIAL.field("mapping"), "rotation"),
        member(sky, "rotation"),
        member(sun, "azimuth"),
        member(sun, "elevation"),
    ];
    angles.into_iter().flatten().collect()
});
