//! From a primitive's mode and indices to a list of triangles, lines or points.

use loam_scene::StrokeKind;

use super::document::{Document, Primitive, Whole};
use super::{Result, Warn, entry};
use crate::DecodeError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    Strip,
    Fan,
}

impl Mode {
    pub(super) fn of(primitive: &Primitive) -> Result<Self> {
        use Mode::{Fan, LineLoop, LineStrip, Lines, Points, Strip, Triangles};
        let Some(Whole(code)) = primitive.mode else { return Ok(Triangles) };
        let mode = [Points, Lines, LineLoop, LineStrip, Triangles, Strip, Fan].get(code).copied();
        mode.ok_or_else(|| DecodeError::new(format!("{code} is not a mode")))
    }

    /// `None` for triangles.
    pub(super) fn stroke(self) -> Option<StrokeKind> {
        match self {
            Self::Points => Some(StrokeKind::Points),
            Self::Lines | Self::LineLoop | Self::LineStrip => Some(StrokeKind::Lines),
            Self::Triangles | Self::Strip | Self::Fan => None,
        }
    }

    /// Gives each triangle or line corners of its own.
    pub(super) fn unroll(self, mut corners: Vec<u32>, warn: Warn) -> Vec<u32> {
        match self {
            Self::Points => corners,
            Self::Lines | Self::Triangles => {
                let (each, name) = if self == Self::Lines { (2, "line") } else { (3, "triangle") };
                if !corners.len().is_multiple_of(each) {
                    warn(&format!("its last {name} is incomplete and was left out"));
                }
                corners.truncate(corners.len() / each * each);
                corners
            }
            Self::LineLoop | Self::LineStrip => {
                corners.extend(corners.first().copied().filter(|_| self == Self::LineLoop));
                corners.windows(2).flatten().copied().collect()
            }
            Self::Strip => {
                let triangle = |(index, near): (usize, &[u32])| [near[0], near[1 + index % 2], near[2 - index % 2]];
                corners.windows(3).enumerate().flat_map(triangle).collect()
            }
            Self::Fan => corners.windows(3).flat_map(|near| [near[1], near[2], corners[0]]).collect(),
        }
    }
}

/// How many triangles, lines or points the primitive declares.
pub(super) fn shape_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
    let corners = entry(&document.accessors, "accessors", primitive.indices.unwrap_or(positions))?.count;
    let Whole(corners) = corners.ok_or_else(|| DecodeError::new("its accessor has no count"))?;
    Ok(match Mode::of(primitive)? {
        Mode::Points => corners,
        Mode::Lines => corners / 2,
        Mode::LineLoop if corners > 1 => corners,
        Mode::LineLoop | Mode::LineStrip => corners.saturating_sub(1),
        Mode::Triangles => corners / 3,
        Mode::Strip | Mode::Fan => corners.saturating_sub(2),
    })
}
