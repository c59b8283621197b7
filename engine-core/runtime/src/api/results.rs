//! The plain tables that the API gives out.

use super::{ApiSection, entry};

pub(super) static HIT: ApiSection = ApiSection {
    title: "Hit",
    doc: "What a ray or a moving shape met.",
    members: &[
        entry("hit.entity: Entity", "The entity of the collider."),
        entry("hit.point: Vector3", "Where they touch, in the world."),
        entry("hit.normal: Vector3", "The way that the surface faces there."),
        entry("hit.distance: number", "Metres from the start."),
    ],
};

pub(super) static CONTACT: ApiSection = ApiSection {
    title: "Contact",
    doc: "What `OnCollision` is told.",
    members: &[
        entry("contact.point: Vector3", "Where they touch, in the world."),
        entry("contact.normal: Vector3", "It points away from the other entity."),
        entry("contact.speed: number", "Metres a second at which they closed."),
    ],
};

pub(super) static RAY: ApiSection = ApiSection {
    title: "Ray",
    doc: "A half line in the world.",
    members: &[
        entry("ray.origin: Vector3", "Where it starts."),
        entry("ray.direction: Vector3", "The way that it goes, one metre long."),
    ],
};

pub(super) static FACE: ApiSection = ApiSection {
    title: "Face",
    doc: "A face of a `Brush`, in its entity's space.",
    members: &[
        entry("face.center: Vector3", "Its middle."),
        entry("face.normal: Vector3", "The way that it faces."),
        entry("face.corners: {Vector3}", "Its corners, in order around it."),
        entry("face.material: Asset?", "Its own material."),
    ],
};

pub(super) static BOUNDS: ApiSection = ApiSection {
    title: "Bounds",
    doc: "A box along the world's axes.",
    members: &[entry("bounds.min: Vector3", "Its least corner."), entry("bounds.max: Vector3", "Its greatest corner.")],
};

pub(super) static OVERRIDE: ApiSection = ApiSection {
    title: "Override",
    doc: "A way in which an instance differs from its type.",
    members: &[
        entry("override.description: string", "What differs, in words."),
        entry("override.orphaned: boolean", "Whether its target is no longer in the type."),
        entry("override.entity: Entity?", "The entity that it is on, if that exists."),
    ],
};
