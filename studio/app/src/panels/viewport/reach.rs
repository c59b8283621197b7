//! The shape of what a light, a camera or an emitter reaches: the lines that show it, and the knobs that change it.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};
use loam_runtime::{Marker, MarkerKind};
use loam_scene::billboards::{EmitterShape, Settings};
use loam_scene::draw::{Lens, Light, LightKind, Projection};
use loam_ui_assets::icons;

pub(super) struct Reach {
    pose: Affine3A,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Ball {
        range: f32,
    },
    Cone {
        range: f32,
        degrees_across: f32,
    },
    Rays,
    /// Nothing more, since paths and colliders are drawn elsewhere.
    Icon(&'static str),
    Frustum(Projection),
    Emitter {
        shape: EmitterShape,
        spread: f32,
        matrix: Affine3A,
    },
}

/// A point that stands for one field.
pub(super) struct Knob {
    pub(super) field: &'static str,
    pub(super) label: &'static str,
    pub(super) is_angle: bool,
    pub(super) value: f32,
    /// Where it lies for any value.
    pub(super) place: Box<dyn Fn(f32) -> Vec3>,
}

pub(super) const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
/// Metres to which what has no range is drawn.
const DEPTH: f32 = 2.0;
const SCREEN: Vec2 = Vec2::new(16.0 / 9.0, 1.0);

impl Reach {
    pub(super) fn of(marker: &Marker) -> Self {
        let (_, rotation, apex) = marker.matrix.to_scale_rotation_translation();
        let shape = match marker.kind {
            MarkerKind::Camera => Shape::Frustum(Lens::from_values(&marker.values).projection),
            MarkerKind::Path => Shape::Icon(icons::BEZIER_CURVE),
            MarkerKind::Particles => {
                let Settings { shape, spread, .. } = Settings::from_values(&marker.values);
                Shape::Emitter { shape, spread, matrix: marker.matrix }
            }
            MarkerKind::Character => Shape::Icon(icons::PERSON_SIMPLE_RUN),
            MarkerKind::Sound => Shape::Icon(icons::SPEAKER_HIGH),
            MarkerKind::Trigger => Shape::Icon(icons::CUBE_TRANSPARENT),
            MarkerKind::Sender => Shape::Icon(icons::LIGHTNING),
            MarkerKind::Light => match Light::from_values(&marker.values, marker.matrix) {
                Light { kind: LightKind::Point, range, .. } => Shape::Ball { range },
                Light { kind: LightKind::Spot { degrees_across }, range, .. } => Shape::Cone { range, degrees_across },
                Light { kind: LightKind::Directional, .. } => Shape::Rays,
            },
        };
        Self { pose: Affine3A::from_rotation_translation(rotation, apex), shape }
    }

    pub(super) fn icon(&self) -> &'static str {
        match self.shape {
            Shape::Ball { .. } => icons::LIGHTBULB,
            Shape::Cone { .. } => icons::FLASHLIGHT,
            Shape::Rays => icons::SUN,
            Shape::Icon(icon) => icon,
            Shape::Emitter { .. } => icons::SPARKLE,
            Shape::Frustum(_) => icons::VIDEO_CAMERA,
        }
    }

    pub(super) fn lines(&self) -> Vec<(Vec3, Vec3)> {
        let (pose, apex) = (self.pose, Vec3::from(self.pose.translation));
        match self.shape {
            Shape::Ball { range } => {
                let planes = [(Vec3::X, Vec3::Z), (Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y)];
                planes
                    .into_iter()
                    .flat_map(|(u, v)| circle(move |way| apex + (u * way.x + v * way.y) * range))
                    .collect()
            }
            Shape::Cone { range, degrees_across } => {
                let rim = move |way| on_rim(pose, way, range, degrees_across);
                let ends = SIDES.map(rim).into_iter().chain([ahead(pose, Vec2::ZERO, range)]);
                circle(rim).chain(ends.map(|end| (apex, end))).collect()
            }
            Shape::Icon(_) => Vec::new(),
            Shape::Emitter { shape, spread, matrix } => super::emitters::lines(shape, spread, matrix),
            Shape::Rays => SIDES.map(|side| (ahead(pose, side * 0.2, 0.0), ahead(pose, side * 0.2, DEPTH))).into(),
            Shape::Frustum(projection) => {
                let corner = |index: usize, depth| {
                    on_frustum(pose, projection, (SIDES[index % 4] + SIDES[(index + 1) % 4]) * SCREEN, depth)
                };
                let edges = |i| [(corner(i, 0.0), corner(i, DEPTH)), (corner(i, DEPTH), corner(i + 1, DEPTH))];
                (0..4).flat_map(edges).collect()
            }
        }
    }

    pub(super) fn knobs(&self) -> Vec<Knob> {
        let (pose, apex) = (self.pose, Vec3::from(self.pose.translation));
        let range_along = |way: Vec3, value| Knob {
            field: "range",
            label: "Range",
            is_angle: false,
            value,
            place: Box::new(move |range| apex + way * range),
        };
        let on_side = |side: Vec2| match self.shape {
            Shape::Cone { range, degrees_across: value } => {
                let place = Box::new(move |degrees| on_rim(pose, side, range, degrees));
                Some(Knob { field: "angle", label: "Angle", is_angle: true, value, place })
            }
            Shape::Frustum(Projection::Perspective { degrees_high: value }) => {
                let place = Box::new(move |degrees_high| {
                    on_frustum(pose, Projection::Perspective { degrees_high }, side * SCREEN, DEPTH)
                });
                Some(Knob { field: "fieldOfView", label: "Field of view", is_angle: true, value, place })
            }
            Shape::Frustum(Projection::Orthographic { metres_high: value }) => {
                let place = Box::new(move |metres_high| {
                    on_frustum(pose, Projection::Orthographic { metres_high }, side * SCREEN, DEPTH)
                });
                Some(Knob { field: "size", label: "Size", is_angle: false, value, place })
            }
            Shape::Ball { .. } | Shape::Rays | Shape::Icon(_) | Shape::Emitter { .. } => None,
        };
        let ranges = match self.shape {
            Shape::Ball { range } => {
                Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|way| range_along(way, range)).collect()
            }
            Shape::Cone { range, .. } => vec![range_along(pose.transform_vector3(Vec3::NEG_Z), range)],
            Shape::Rays | Shape::Icon(_) | Shape::Frustum(_) | Shape::Emitter { .. } => Vec::new(),
        };
        ranges.into_iter().chain(SIDES.into_iter().filter_map(on_side)).collect()
    }
}

fn ahead(pose: Affine3A, across: Vec2, depth: f32) -> Vec3 {
    pose.transform_point3(across.extend(-depth))
}

fn on_rim(pose: Affine3A, way: Vec2, range: f32, degrees_across: f32) -> Vec3 {
    let Vec2 { x: depth, y: radius } = Vec2::from_angle(degrees_across.to_radians() / 2.0) * range;
    ahead(pose, way * radius, depth)
}

/// `across` is in half heights.
fn on_frustum(pose: Affine3A, projection: Projection, across: Vec2, depth: f32) -> Vec3 {
    let half_height = match projection {
        Projection::Perspective { degrees_high } => depth * (degrees_high.to_radians() / 2.0).tan(),
        Projection::Orthographic { metres_high } => metres_high / 2.0,
    };
    ahead(pose, across * half_height, depth)
}

pub(super) fn circle(place: impl Fn(Vec2) -> Vec3) -> impl Iterator<Item = (Vec3, Vec3)> {
    const SEGMENTS: u32 = 48;
    let point = move |step: u32| place(Vec2::from_angle(step as f32 / SEGMENTS as f32 * TAU));
    (0..SEGMENTS).map(move |step| (point(step), point(step + 1)))
}
