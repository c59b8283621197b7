//! The heightfields of terrains.

mod overlaps;

use glam::{Mat3, Vec3};
use loam_scene::Record;
use loam_scene::terrain::Terrain;
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{Pose, SharedShape};

pub(crate) use self::overlaps::GroundOverlaps;
use crate::shapes::THINNEST;

/// A heightfield, with what it was made from.
pub(crate) struct Field {
    values: Record,
    scale: Vec3,
    pub shape: SharedShape,
    pub pose: Pose,
}

impl Field {
    /// `old` is kept if it still fits. A heightfield cannot be sheared, so only the scale of `stretch` counts.
    pub(crate) fn of(values: &Record, stretch: Mat3, old: Option<Self>) -> Self {
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        if let Some(old) = old.filter(|old| old.scale.abs_diff_eq(scale, 1e-5) && old.values == *values) {
            return old;
        }
        let terrain = Terrain::from_values(values);
        let ([columns, rows], bounds) = (terrain.cells(), terrain.bounds([0, 0], terrain.cells()));
        let mirrored = |at: usize, last: usize, scale: f32| if scale < 0.0 { last - at } else { at };
        let mut heights = Vec::with_capacity((columns + 1) * (rows + 1));
        for x in (0..=columns).map(|x| mirrored(x, columns, scale.x)) {
            heights.extend((0..=rows).map(|z| terrain.height([x, mirrored(z, rows, scale.z)]) * scale.y));
        }
        let size = (bounds.size() * scale).abs().max(Vec3::splat(THINNEST)).with_y(1.0);
        let heights = Array2::new(rows + 1, columns + 1, heights);
        let mut field = HeightField::with_flags(heights, size, HeightFieldFlags::FIX_INTERNAL_EDGES);
        if scale.x * scale.z < 0.0 {
            field.cells_statuses_mut().data_mut().fill(HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
        }
        let pose = Pose::from_translation(bounds.center().with_y(0.0) * scale);
        Self { values: values.clone(), scale, shape: SharedShape::new(field), pose }
    }
}
