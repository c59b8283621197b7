//! A node's transform elements, as one list of numbers that channels can write to.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3};

use crate::importers::collada::Result;
use crate::importers::collada::space::{Space, matrix_from_rows};
use crate::importers::collada::xml::Element;

pub(crate) struct Stack {
    pub(super) steps: Vec<Step>,
    /// At rest.
    pub(super) numbers: Vec<f64>,
    space: Space,
    /// Turns a light or camera that the node holds itself.
    aim: DMat3,
}

pub(super) struct Step {
    pub(super) kind: Kind,
    pub(super) numbers: Range<usize>,
    /// Where its element starts in the document.
    pub(super) position: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Matrix,
    Translate,
    Rotate,
    Scale,
    LookAt,
    Skew,
}

impl Kind {
    pub(super) fn of(element: Element) -> Option<Self> {
        Some(match element.tag() {
            "matrix" => Self::Matrix,
            "translate" => Self::Translate,
            "rotate" => Self::Rotate,
            "scale" => Self::Scale,
            "lookat" => Self::LookAt,
            "skew" => Self::Skew,
            _ => return None,
        })
    }

    pub(super) fn width(self) -> usize {
        match self {
            Self::Matrix => 16,
            Self::Translate | Self::Scale => 3,
            Self::Rotate => 4,
            Self::LookAt => 9,
            Self::Skew => 7,
        }
    }

    /// Which of its numbers is in degrees.
    pub(super) fn angle(self) -> Option<usize> {
        match self {
            Self::Rotate => Some(3),
            Self::Skew => Some(0),
            _ => None,
        }
    }

    fn matrix(self, numbers: &[f64]) -> DAffine3 {
        let vector = |start: usize| DVec3::from_slice(&numbers[start..]);
        let matrix = match self {
            Self::Matrix => Some(matrix_from_rows(numbers)),
            Self::Translate => Some(DAffine3::from_translation(vector(0))),
            Self::Scale => Some(DAffine3::from_scale(vector(0))),
            Self::Rotate => {
                vector(0).try_normalize().map(|axis| DAffine3::from_axis_angle(axis, numbers[3].to_radians()))
            }
            Self::LookAt => Some(look_at(vector(0), vector(3), vector(6))),
            Self::Skew => skew(numbers[0].to_radians(), vector(1), vector(4)),
        };
        matrix.unwrap_or(DAffine3::IDENTITY)
    }
}

impl Stack {
    pub(crate) fn of(node: Element, space: Space, aim: DMat3) -> Result<Self> {
        let (mut steps, mut numbers) = (Vec::new(), Vec::new());
        for (element, kind) in node.children().filter_map(|child| Some((child, Kind::of(child)?))) {
            let own = element.numbers()?;
            if own.len() < kind.width() {
                return Err(element.error(format_args!("it has {} numbers, not {}", own.len(), kind.width())));
            }
            let start = numbers.len();
            numbers.extend(&own[..kind.width()]);
            steps.push(Step { kind, numbers: start..numbers.len(), position: element.range().start });
        }
        Ok(Self { steps, numbers, space, aim })
    }

    /// In Loam's space.
    pub(super) fn matrix(&self, numbers: &[f64]) -> DAffine3 {
        self.product(self.steps.iter(), numbers) * DAffine3::from_mat3(self.aim)
    }

    /// Which axes the file mirrors, where it says so.
    pub(super) fn signs(&self) -> DVec3 {
        let scale = self.product(self.steps.iter().filter(|step| step.kind == Kind::Scale), &self.numbers).matrix3;
        DVec3::new(scale.x_axis.x, scale.y_axis.y, scale.z_axis.z).map(|factor| if factor < 0.0 { -1.0 } else { 1.0 })
    }

    fn product<'a>(&self, steps: impl Iterator<Item = &'a Step>, numbers: &[f64]) -> DAffine3 {
        let matrices = steps.map(|step| step.kind.matrix(&numbers[step.numbers.clone()]));
        self.space.matrix(matrices.fold(DAffine3::IDENTITY, |product, matrix| product * matrix))
    }
}

fn look_at(eye: DVec3, interest: DVec3, up: DVec3) -> DAffine3 {
    let back = (eye - interest).normalize_or(DVec3::Z);
    let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
    DAffine3::from_cols(right, back.cross(right), back, eye)
}

/// As in RenderMan: points slide along `along`, by as much as turns `turned` through `angle`.
fn skew(angle: f64, turned: DVec3, along: DVec3) -> Option<DAffine3> {
    let along = along.try_normalize()?;
    let across = turned.reject_from_normalized(along).try_normalize()?;
    let before = turned.dot(along).atan2(turned.dot(across));
    let slide = along * ((before + angle).tan() - before.tan());
    Some(DAffine3::from_mat3(DMat3::IDENTITY + DMat3::from_cols(slide * across.x, slide * across.y, slide * across.z)))
}
