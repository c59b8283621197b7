//! Units and up axes.
//!
//! They are baked in: points are converted, and matrices are converted on both sides. So no node gains a scale or a
//! turn, and an element with an `<asset>` of its own fits with the rest.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::xml::Element;
use crate::numbers::decimal;

/// From an element's coordinates to metres with Y up.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) metres: f64,
    pub(super) turn: DMat3,
}

impl Space {
    pub(super) fn of(element: Element) -> Self {
        let declared = |tag| element.assets().find_map(|asset| asset.child(tag));
        Self { metres: declared("unit").map_or(1.0, metres), turn: declared("up_axis").map_or(DMat3::IDENTITY, turn) }
    }

    pub(super) fn point(&self, point: [f32; 3]) -> Vec3 {
        (self.turn * Vec3::from(point).as_dvec3() * self.metres).as_vec3()
    }

    pub(super) fn direction(&self, direction: [f32; 3]) -> Vec3 {
        self.turn.as_mat3() * Vec3::from(direction)
    }

    pub(super) fn matrix(&self, matrix: DAffine3) -> DAffine3 {
        DAffine3 {
            matrix3: self.turn * matrix.matrix3 * self.turn.transpose(),
            translation: self.turn * matrix.translation * self.metres,
        }
    }
}

/// From at least the first three rows of a 4 × 4 matrix.
pub(super) fn matrix_from_rows(rows: &[f64]) -> DAffine3 {
    DAffine3::from_cols_array(&std::array::from_fn(|at| rows[at % 3 * 4 + at / 3]))
}

fn metres(unit: Element) -> f64 {
    let Some(text) = unit.attribute("meter") else { return 1.0 };
    let metres = decimal(text).map(|number| number.value);
    metres.filter(|metres| *metres > 0.0 && (*metres as f32).is_normal()).unwrap_or_else(|| {
        unit.warn(format_args!("'{text}' is no length, so the unit was taken to be a metre"));
        1.0
    })
}

fn turn(up_axis: Element) -> DMat3 {
    match up_axis.text().to_uppercase().as_str() {
        "X_UP" => DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z),
        "Y_UP" | "" => DMat3::IDENTITY,
        "Z_UP" => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        other => {
            up_axis.warn(format_args!("'{other}' is no axis, so Y was taken to be up"));
            DMat3::IDENTITY
        }
    }
}
