//! What a drag has hold of, and the motion that each hold makes.

use glam::{BVec3, DQuat, DVec3, Vec3};
use loam_edit::commands::Motion;
use transform_gizmo_egui::GizmoResult;

use super::super::pointing::Footing;
use crate::actions::arrange::Subject;
use crate::session::Context;

pub(super) enum Grip {
    Move(Handle),
    Scale(Handle),
    Turn {
        axis: DVec3,
        faces_view: bool,
    },
    Vertex(Vec3),
    /// The selection itself, with the corners of its boxes.
    Body(Vec<Vec3>),
}

/// The axes of a frame that a handle acts along.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub(super) frame: DQuat,
    pub(super) free: BVec3,
}

const SMALLEST_FACTOR: f64 = 0.001;

impl Grip {
    pub(super) fn of(result: GizmoResult, frame: DQuat) -> Option<Self> {
        let handle = |change: DVec3| Handle { frame, free: change.abs().cmpgt(DVec3::splat(change.length() * 1e-5)) };
        match result {
            GizmoResult::Translation { total, .. } => Some(Self::Move(handle(total.into()))),
            GizmoResult::Scale { total } => Some(Self::Scale(handle(DVec3::from(total) - 1.0))),
            GizmoResult::Rotation { axis, is_view_axis: faces_view, .. } => {
                let axis = if faces_view { DVec3::from(axis) } else { frame * DVec3::from(axis) };
                Some(Self::Turn { axis: straightened(axis.normalize()), faces_view })
            }
            GizmoResult::Arcball { .. } => None,
        }
    }

    pub(super) fn body(cx: &Context<'_>) -> Self {
        Self::Body(cx.session.stage.scene.outlined_corners())
    }
}

impl Handle {
    /// Along the free axes, the amounts that take the active entity onto the grid. An axis that is askew to the grid
    /// goes in steps from where it began.
    pub(super) fn snapped(self, amounts: DVec3, anchor: DVec3, step: f64) -> DVec3 {
        let start =
            DVec3::from_array(self.axes().map(|axis| if axis == axis.round() { anchor.dot(axis) } else { 0.0 }));
        self.only_free(((start + amounts) / step).round() * step - start)
    }

    /// The amounts that go as far as the handle can along an offset in the world.
    pub(super) fn along(self, offset: DVec3) -> DVec3 {
        self.only_free(DVec3::from_array(self.axes().map(|axis| offset.dot(axis))))
    }

    /// An arrow goes its own way, and a plane the way that it was dragged.
    pub(super) fn typed(self, amounts: DVec3, length: f64) -> DVec3 {
        let is_arrow = self.free.bitmask().count_ones() == 1;
        length * if is_arrow { self.only_free(DVec3::ONE) } else { amounts.normalize_or_zero() }
    }

    pub(super) fn only_free(self, amounts: DVec3) -> DVec3 {
        DVec3::select(self.free, amounts, DVec3::ZERO)
    }

    pub(super) fn offset(self, amounts: DVec3) -> DVec3 {
        self.axes().into_iter().zip(amounts.to_array()).map(|(axis, amount)| axis * amount).sum()
    }

    pub(super) fn factors(self, factors: DVec3) -> DVec3 {
        DVec3::select(self.free, factors.max(DVec3::splat(SMALLEST_FACTOR)), DVec3::ONE)
    }

    fn axes(self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| straightened(self.frame * axis))
    }
}

/// The degrees by which a rotation turns about an axis.
pub(super) fn twist(rotation: DQuat, axis: DVec3) -> f64 {
    let (sine, cosine) = (rotation.xyz().dot(axis), rotation.w);
    if sine.hypot(cosine) < 1e-4 { 0.0 } else { 2.0 * sine.atan2(cosine).to_degrees() }
}

/// Rests the selection on a surface, with its pivot straight out from the spot.
pub(super) fn resting(subject: &Subject, corners: &[Vec3], footing: Footing, tilts: bool) -> Motion {
    let (pivot, normal) = (subject.pivot, straightened(footing.normal.as_dvec3().normalize()));
    let up = straightened(subject.axes * DVec3::Y);
    let rotation = if tilts { DQuat::from_rotation_arc(up, normal) } else { DQuat::IDENTITY };
    let heights = corners.iter().map(|corner| (rotation * (corner.as_dvec3() - pivot)).dot(normal));
    let lowest = heights.reduce(f64::min).unwrap_or(0.0);
    Motion::Carry { pivot, rotation, offset: footing.point.as_dvec3() - normal * lowest - pivot }
}

/// Takes the noise of a stored rotation out of a direction that lies along an axis.
fn straightened(direction: DVec3) -> DVec3 {
    if direction.abs_diff_eq(direction.round(), 1e-5) { direction.round() } else { direction }
}
