use glam::Vec3;
use loam_edit::commands::{self, Blueprint};
use loam_scene::{AssetKind, Class, Place, Record, Shape, builtin};
use loam_ui_assets::icons;

use super::{Action, Menu, assets, edit, effects, has_world, interface};
use crate::session::{Context, ViewRequest};

pub(super) const MENU: Menu = &[
    &[&EMPTY, &CHILD],
    SHAPES,
    super::brush::DRAWING,
    LIGHTS,
    &[&CAMERA, &SOUND, &effects::SPRITE, &SWITCH],
    effects::EMITTERS,
    interface::CREATE,
    PHYSICS,
    &[&SCRIPT, &GRAPH, &MATERIAL],
];

/// For the Entities panel and the viewport.
pub(crate) const ENTITY_MENU: Menu = &[
    &[&EMPTY],
    SHAPES,
    LIGHTS,
    &[&CAMERA, &SOUND, &effects::SPRITE, &SWITCH],
    effects::EMITTERS,
    interface::CREATE,
    PHYSICS,
    &[&edit::PASTE],
];

const EMPTY: Action =
    Action::new("Empty entity", icons::CIRCLE_DASHED, |cx| add(cx, "Entity", Blueprint::Empty, 0.0)).when(has_world);

pub(super) const CHILD: Action = Action::new("Empty child", icons::ARROW_ELBOW_DOWN_RIGHT, |cx| {
    if let Some(open) = &cx.open {
        cx.request(commands::create(
            open.key,
            "Entity",
            Blueprint::Empty,
            Place::LastIn(cx.selection().active()),
            None,
        ));
    }
})
.when(edit::has_entities);

const SHAPES: &[&Action] = &[
    &Action::new("Cube", icons::CUBE, |cx| add_shape(cx, Shape::Cube)).when(has_world),
    &Action::new("Sphere", icons::SPHERE, |cx| add_shape(cx, Shape::Sphere)).when(has_world),
    &Action::new("Cylinder", icons::CYLINDER, |cx| add_shape(cx, Shape::Cylinder)).when(has_world),
    &Action::new("Cone", icons::TRIANGLE, |cx| add_shape(cx, Shape::Cone)).when(has_world),
    &Action::new("Capsule", icons::PILL, |cx| add_shape(cx, Shape::Capsule)).when(has_world),
    &Action::new("Wedge", icons::ANGLE, |cx| add_shape(cx, Shape::Wedge)).when(has_world),
    &Action::new("Plane", icons::PARALLELOGRAM, |cx| add_shape(cx, Shape::Plane)).when(has_world),
    &super::terrain::CREATE,
];

const LIGHTS: &[&Action] = &[
    &Action::new("Point light", icons::LIGHTBULB, |cx| add_light(cx, "Point")).when(has_world),
    &Action::new("Spot light", icons::FLASHLIGHT, |cx| add_light(cx, "Spot")).when(has_world),
    &Action::new("Directional light", icons::SUN, |cx| add_light(cx, "Directional")).when(has_world),
];

const CAMERA: Action =
    Action::new("Camera", icons::VIDEO_CAMERA, |cx| add(cx, "Camera", with(&builtin::CAMERA, Record::EMPTY), 1.5))
        .when(has_world);

const SOUND: Action =
    Action::new("Sound source", icons::SPEAKER_HIGH, |cx| add(cx, "Sound", with(&builtin::SOUND, Record::EMPTY), 1.0))
        .when(has_world);

const SWITCH: Action = Action::new("Switch", icons::TOGGLE_RIGHT, |cx| {
    let trigger = (&**builtin::TRIGGER, Record::EMPTY.with("when", "Click").with("fromClients", true));
    add(cx, "Switch", several([trigger, (&builtin::MESH, Record::EMPTY), (&builtin::COLLIDER, Record::EMPTY)]), 0.5);
})
.when(has_world);

const PHYSICS: &[&Action] = &[
    &Action::new("Solid block", icons::WALL, |cx| add(cx, "Block", plain(&[&builtin::MESH, &builtin::COLLIDER]), 0.5))
        .when(has_world),
    &Action::new("Rigid body", icons::BOWLING_BALL, |cx| {
        add(cx, "Body", plain(&[&builtin::MESH, &builtin::COLLIDER, &builtin::RIGID_BODY]), 0.5);
    })
    .when(has_world),
    &Action::new("Trigger zone", icons::CUBE_TRANSPARENT, |cx| {
        let values = Record::EMPTY.with("shape", "Box").with("size", Vec3::splat(2.0)).with("trigger", true);
        add(cx, "Trigger", several([(&builtin::TRIGGER, Record::EMPTY), (&builtin::COLLIDER, values)]), 1.0);
    })
    .when(has_world),
    &Action::new("Character", icons::PERSON_SIMPLE_RUN, |cx| add(cx, "Character", plain(&[&builtin::CHARACTER]), 0.0))
        .when(has_world),
];

const SCRIPT: Action =
    Action::new("Script", icons::FILE_CODE, |cx| assets::create_script(cx, &super::scripts::CLASS, Some("Scripts")));

const GRAPH: Action = Action::new("Message graph", icons::FLOW_ARROW, |cx| {
    assets::create(cx, AssetKind::Graph, Some(super::graphs::FOLDER))
});

const MATERIAL: Action =
    Action::new("Material", icons::PALETTE, |cx| assets::create(cx, AssetKind::Material, Some("Materials")));

fn add_shape(cx: &Context<'_>, shape: Shape) {
    let blueprint = with(&builtin::MESH, Record::EMPTY.with("shape", shape.name()));
    add(cx, shape.name(), blueprint, if shape == Shape::Plane { 0.0 } else { 0.5 });
}

fn add_light(cx: &Context<'_>, kind: &str) {
    let pitch = match kind {
        "Spot" => -90.0,
        "Directional" => -50.0,
        _ => 0.0,
    };
    let (values, aim) = (Record::EMPTY.with("kind", kind), loam_scene::rotation_from_degrees(Vec3::X * pitch));
    add(cx, &format!("{kind} light"), Blueprint::Aimed(builtin::LIGHT.id.clone(), values, aim), 2.0);
}

pub(super) fn with(class: &Class, values: Record) -> Blueprint {
    Blueprint::Component(class.id.clone(), values)
}

fn plain(classes: &[&Class]) -> Blueprint {
    Blueprint::Components(classes.iter().map(|class| (class.id.clone(), Record::EMPTY)).collect())
}

fn several<const N: usize>(components: [(&Class, Record); N]) -> Blueprint {
    Blueprint::Components(components.map(|(class, values)| (class.id.clone(), values)).into())
}

/// Adds an entity `height` above the spot in the middle of the view.
pub(super) fn add(cx: &Context<'_>, name: &str, blueprint: Blueprint, height: f32) {
    if let Some(open) = &cx.open {
        let (world, name) = (open.key, name.to_owned());
        cx.request(ViewRequest::PlaceInView(Box::new(move |spot| {
            commands::create(world, &name, blueprint, Place::LastIn(None), Some(spot + Vec3::Y * height))
        })));
    }
}
