use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{ANIMATOR, BRUSH, BuiltIn, CHARACTER, COLLIDER, JOINT, MORPH, PATH, RIGID_BODY, SKIN, TERRAIN, declare};
use crate::{AssetKind, Class, Color, Field, Shape};

/// The built-in components that can be added to an entity.
pub fn addable_components() -> impl Iterator<Item = &'static Arc<Class>> {
    [
        &*MESH,
        &*BRUSH,
        &*TERRAIN,
        &*super::SPRITE,
        &*super::PARTICLES,
        &*LIGHT,
        &*CAMERA,
        &*SOUND,
        &*PATH,
        &*RIGID_BODY,
        &*COLLIDER,
        &*CHARACTER,
        &*JOINT,
        &*super::TRIGGER,
        &*super::COMPOSER,
        &*super::NAV_AGENT,
        &*super::NAV_MESH,
        &*super::EXEMPTION,
        &*ANIMATOR,
        &*SKIN,
        &*MORPH,
        &*super::TEXT,
        &*super::IMAGE,
        &*super::BUTTON,
        &*super::RECT,
        &*super::LAYOUT,
        &*super::CANVAS,
        &*super::NETWORK,
    ]
    .into_iter()
}

pub static PROPERTIES: BuiltIn = declare!(
    "Entity",
    "What every entity has, besides its transform.",
    [
        Field::string("name", "Entity"),
        Field::bool("active", true).tip("An inactive entity and its children take no part in the game"),
        Field::bool("hidden", false).tip("Hides it and its children in the editor only"),
        Field::bool("locked", false).tip("Keeps it and its children from being picked or dragged in the viewport"),
        Field::list("tags", Field::string("", "")).tip("Words by which scripts and the search find it"),
    ],
);

pub static TRANSFORM: BuiltIn = declare!(
    "Transform",
    "Where the entity is, relative to its parent.",
    [
        Field::vector("position", Vec3::ZERO).tip("Metres from the parent"),
        Field::rotation("rotation", Quat::IDENTITY).tip("Degrees, applied about Z, then X, then Y"),
        Field::vector("scale", Vec3::ONE).tip("A negative part mirrors"),
    ],
);

pub static MESH: BuiltIn = declare!(
    "Mesh",
    "Draws a built-in shape or an imported mesh.",
    [
        Field::choice("shape", &Shape::ALL.map(Shape::name)).tip("Drawn when no mesh is chosen"),
        Field::asset("mesh", AssetKind::Mesh).tip("An imported mesh to draw instead of the shape"),
        Field::vector("size", Vec3::ONE).tip("The shape's size in metres; it scales an imported mesh"),
        Field::asset("material", AssetKind::Material).tip("Replaces the mesh's own materials"),
        Field::list(
            "partMaterials",
            Field::record(
                "",
                vec![Field::integer("part", 1).at_least(1.0), Field::asset("material", AssetKind::Material)]
            )
        )
        .tip("Replaces the materials of single parts of the mesh, counted from 1"),
        Field::color("color", Color::WHITE).tip("Tints the material"),
    ],
);

pub static LIGHT: BuiltIn = declare!(
    "Light",
    "Lights the world. Spot and directional lights shine along the entity's -Z.",
    [
        Field::choice("kind", &["Point", "Spot", "Directional"]),
        Field::color("color", Color::WHITE),
        Field::number("intensity", 1.0).at_least(0.0).tip("1 is as bright as the default sun"),
        Field::number("range", 10.0).at_least(0.0).tip("Metres at which a point or spot light fades out"),
        Field::number("angle", 45.0).within(1.0, 179.0).tip("Degrees across a spot light's cone"),
        Field::number("softness", 0.25).within(0.0, 1.0).tip("The share of the cone's angle over which its edge fades"),
        Field::bool("shadows", false).tip("Of the lights that cast shadows, only the nearest few do at a time"),
    ],
);

pub static CAMERA: BuiltIn = declare!(
    "Camera",
    "A point of view, looking along the entity's -Z.",
    [
        Field::choice("projection", &["Perspective", "Orthographic"]),
        Field::number("fieldOfView", 60.0).within(1.0, 179.0).tip("Degrees from top to bottom, in perspective"),
        Field::number("size", 10.0).at_least(0.001).tip("Metres from top to bottom, when orthographic"),
        Field::number("near", 0.1).at_least(0.001).tip("Nothing nearer is drawn"),
        Field::number("far", 1000.0).at_least(0.01).tip("Nothing farther is drawn"),
    ],
);

pub static SOUND: BuiltIn = declare!(
    "Sound",
    "Plays a sound, from the entity's place or from nowhere.",
    [
        Field::asset("sound", AssetKind::Sound),
        Field::number("volume", 1.0).within(0.0, 4.0).tip("1 is as recorded, and 0 silent"),
        Field::number("pitch", 1.0).within(0.05, 8.0).tip("2 is twice as fast and an octave higher"),
        Field::bool("looping", false),
        Field::bool("autoplay", true).tip("Starts by itself, without a script"),
        Field::bool("positional", true).tip("Comes from the entity and fades with distance. Turn it off for music"),
        Field::number("range", 30.0).at_least(0.0).tip("Metres at which a positional sound fades out"),
    ],
);
