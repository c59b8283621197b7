//! Copies in a line, a grid or a circle.

use glam::{DQuat, DVec3};

use super::{Motion, Result, move_each, tell_apart};
use crate::{EditError, Key, WorldEditor};

/// Counts include the original.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Line {
        count: usize,
        step: DVec3,
    },
    Grid {
        counts: [usize; 3],
        spacing: DVec3,
    },
    /// About the vertical through `center`. An arc has a copy at its end; a whole circle ends a step short.
    Circle {
        count: usize,
        center: DVec3,
        degrees: f64,
        turns: bool,
    },
}

const MOST_NEW_ENTITIES: usize = 100_000;

/// Returns the copies, set by set.
pub fn array(editor: &mut WorldEditor<'_>, keys: &[Key], pattern: Pattern) -> Result<Vec<Key>> {
    let (world, count) = (editor.world(), pattern.count());
    let sets = count.checked_sub(1).ok_or_else(|| EditError("An array's count must be at least 1".to_owned()))?;
    let size: usize = world.topmost(keys).iter().map(|key| world.subtree(*key).count()).sum();
    if sets.saturating_mul(size.max(1)) > MOST_NEW_ENTITIES {
        return Err(EditError(format!("An array can add at most {MOST_NEW_ENTITIES} entities; lower its count")));
    }
    let sets = editor.duplicate_times(keys, sets)?;
    for (set, number) in sets.iter().zip(1..) {
        move_each(editor, set, |_, origin| pattern.motion(number, origin))?;
    }
    let copies = sets.concat();
    tell_apart(editor, &copies).map(|()| copies)
}

impl Pattern {
    fn count(self) -> usize {
        match self {
            Self::Line { count, .. } | Self::Circle { count, .. } => count,
            Self::Grid { counts, .. } => counts.into_iter().fold(1, usize::saturating_mul),
        }
    }

    /// From an original at `origin` to its copy of this number.
    fn motion(self, number: usize, origin: DVec3) -> Motion {
        match self {
            Self::Line { step, .. } => Motion::Translate(step * number as f64),
            Self::Grid { counts: [across, _, deep], spacing } => {
                let cell = [number % across, number / (across * deep), number / across % deep];
                Motion::Translate(spacing * DVec3::from_array(cell.map(|index| index as f64)))
            }
            Self::Circle { count, center, degrees, turns } => {
                let gaps = if degrees.abs() >= 360.0 { count } else { count - 1 };
                let rotation = DQuat::from_rotation_y(degrees.to_radians() * number as f64 / gaps as f64);
                match turns {
                    true => Motion::Rotate { pivot: center, rotation },
                    false => Motion::Translate(center + rotation * (origin - center) - origin),
                }
            }
        }
    }
}
