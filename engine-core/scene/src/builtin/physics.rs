use glam::Vec3;

use super::{BuiltIn, declare};
use crate::Field;

pub static RIGID_BODY: BuiltIn = declare!(
    "RigidBody",
    "Moves the entity as a solid object. Its shape is the colliders on it and beneath it.",
    [
        Field::choice("kind", &["Dynamic", "Kinematic", "Static"])
            .tip("Forces move a dynamic body, scripts move a kinematic one, and a static one stays"),
        Field::number("mass", 1.0).at_least(0.001).tip("Kilograms"),
        Field::number("gravityScale", 1.0).tip("Multiplies the world's gravity"),
        Field::number("damping", 0.0).at_least(0.0).tip("How quickly it slows down by itself"),
        Field::number("angularDamping", 0.05).at_least(0.0).tip("How quickly it stops spinning by itself"),
        Field::bool("lockRotation", false).tip("Keeps it from tipping or turning"),
        Field::bool("continuous", false).tip("Keeps it from passing through other moving bodies at high speed"),
        Field::vector("startVelocity", Vec3::ZERO).tip("Metres a second, along the world's axes"),
        Field::vector("startAngularVelocity", Vec3::ZERO).tip("Degrees a second, about the world's axes"),
    ],
);

pub static COLLIDER: BuiltIn = declare!(
    "Collider",
    "Makes the entity solid, or a trigger. It belongs to the nearest RigidBody at or above it, or else is static.",
    [
        Field::choice("shape", &["Auto", "Box", "Sphere", "Capsule", "Convex", "Mesh"])
            .tip("Auto follows the entity's mesh, or the meshes beneath it"),
        Field::vector("size", Vec3::ZERO).at_least(0.0).tip("Metres, before scaling. A part that is 0 fits the mesh"),
        Field::vector("center", Vec3::ZERO).tip("Moves the shape from where it was fitted"),
        Field::bool("trigger", false).tip("Lets things through, and calls OnEnter and OnExit"),
        Field::number("friction", 0.5).at_least(0.0).tip("0 is ice and 1 is rubber"),
        Field::number("bounce", 0.0).within(0.0, 1.0).tip("The share of its speed that a rebound keeps"),
        layer(),
        ignored_layers(),
    ],
);

pub static CHARACTER: BuiltIn = declare!(
    "Character",
    "An upright capsule that walks and jumps as a script tells it to. Its feet are at the entity's origin.",
    [
        Field::number("height", 1.8).at_least(0.01).tip("Metres from feet to head"),
        Field::number("radius", 0.4).at_least(0.005).tip("Metres"),
        Field::number("stepHeight", 0.35).at_least(0.0).tip("The highest step that it walks up or down, in metres"),
        Field::number("maxSlope", 50.0).within(0.0, 89.0).tip("Degrees. It slides down anything steeper"),
        Field::number("mass", 70.0).at_least(0.001).tip("Kilograms. A heavier character pushes harder"),
        Field::number("gravityScale", 1.0).tip("Multiplies the world's gravity"),
        layer(),
        ignored_layers(),
    ],
);

pub static JOINT: BuiltIn = declare!(
    "Joint",
    "Ties the entity's body to another, or to the world, as they stand when the joint appears.",
    [
        Field::choice("kind", &["Hinge", "Slider", "Fixed"]),
        Field::entity("other").tip("The body to tie it to; none ties it to the world"),
        Field::vector("anchor", Vec3::ZERO).tip("Where the joint is, in the entity's own space"),
        Field::vector("axis", Vec3::Y).tip("What it turns about or slides along, in the entity's own space"),
        Field::bool("limited", false).tip("Keeps it between min and max"),
        Field::number("min", -90.0).tip("Degrees for a hinge and metres for a slider"),
        Field::number("max", 90.0).tip("Degrees for a hinge and metres for a slider"),
        Field::bool("motor", false).tip("Drives it at motorSpeed"),
        Field::number("motorSpeed", 0.0).tip("Degrees or metres a second"),
        Field::number("motorForce", 1000.0).at_least(0.0).tip("The most it exerts, in newton metres or newtons"),
        Field::bool("collide", false).tip("Lets the two bodies collide with each other"),
    ],
);

fn layer() -> Field {
    Field::string("layer", "Default").tip("Any name, by which colliders ignore it and queries choose it")
}

fn ignored_layers() -> Field {
    Field::list("ignoredLayers", Field::string("", "")).tip("It passes through whatever is on these layers")
}
