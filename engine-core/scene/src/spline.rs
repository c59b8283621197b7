//! The curve of a `Path`: a centripetal Catmull-Rom spline, which passes through its points and makes no loops between
//! them. It is kept as short straight pieces, so that distances along it are exact for the curve that is followed.

use glam::{Affine3A, Vec3};

use crate::builtin::{MOST_POINTS, PATH};
use crate::{Record, Value};

/// A path in the world, measured in metres from its first point.
#[derive(Clone, Debug)]
pub struct Spline {
    /// Each with its distance along the curve. There is at least one.
    samples: Vec<(Vec3, f32)>,
    samples_per_span: usize,
    is_closed: bool,
}

const SAMPLES_PER_CURVE: usize = 32;

impl Spline {
    /// The points of a `Path` component, relative to its entity.
    pub fn points_of(values: &Record) -> Vec<Vec3> {
        let points = values.get("points").and_then(Value::as_list).unwrap_or_default();
        points.iter().take(MOST_POINTS).filter_map(Value::as_vector).collect()
    }

    /// From a `Path` component on an entity with this world matrix. Without points, it stays at the entity.
    pub fn from_values(values: &Record, matrix: Affine3A) -> Self {
        let is = |name| PATH.value(values, name) == Value::Bool(true);
        let mut points = Self::points_of(values);
        points.extend(points.is_empty().then_some(Vec3::ZERO));
        points.iter_mut().for_each(|point| *point = matrix.transform_point3(*point));
        let (is_closed, count) = (is("closed"), points.len());
        let samples_per_span = if is("smooth") && count > 2 { SAMPLES_PER_CURVE } else { 1 };

        let mut samples = vec![(points[0], 0.0)];
        let mut length = 0.0;
        for span in 0..count - usize::from(!is_closed) {
            let (from, to) = (points[span], points[(span + 1) % count]);
            let before = if span == 0 && !is_closed { 2.0 * from - to } else { points[(span + count - 1) % count] };
            let after = if span + 2 == count && !is_closed { 2.0 * to - from } else { points[(span + 2) % count] };
            for step in 1..=samples_per_span {
                let share = step as f32 / samples_per_span as f32;
                let point =
                    if step == samples_per_span || from == to { to } else { curve([before, from, to, after], share) };
                length += f64::from(point.distance(samples[samples.len() - 1].0));
                samples.push((point, length as f32));
            }
        }
        Self { samples, samples_per_span, is_closed }
    }

    pub fn length(&self) -> f32 {
        self.samples[self.samples.len() - 1].1
    }

    /// A closed path goes round again past either end, and an open one stops there.
    pub fn point_at(&self, distance: f64) -> Vec3 {
        self.piece_at(distance)
            .map_or(self.samples[0].0, |(index, share)| self.samples[index].0.lerp(self.samples[index + 1].0, share))
    }

    /// One metre long. A path with no length heads along -Z.
    pub fn direction_at(&self, distance: f64) -> Vec3 {
        let Some((index, share)) = self.piece_at(distance) else { return Vec3::NEG_Z };
        let heading = |index: usize| (self.samples[index + 1].0 - self.samples[index].0).normalize_or_zero();
        let pieces = self.samples.len() - 1;
        // Leaning towards the nearer neighbour keeps a follower from turning in jerks.
        let neighbour = if share < 0.5 { index + pieces - 1 } else { index + pieces + 1 };
        let has_neighbour = self.samples_per_span > 1 && (self.is_closed || (pieces..2 * pieces).contains(&neighbour));
        let lean = if has_neighbour { (share - 0.5).abs() } else { 0.0 };
        heading(index).lerp(heading(neighbour % pieces), lean).normalize_or(Vec3::NEG_Z)
    }

    /// How far along the path it comes nearest to a point.
    pub fn distance_nearest(&self, point: Vec3) -> f32 {
        let on_piece = |&[(from, start), (to, end)]: &[(Vec3, f32); 2]| {
            let share = (point - from).dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE);
            let share = share.clamp(0.0, 1.0);
            (from.lerp(to, share).distance_squared(point), start + (end - start) * share)
        };
        self.samples.array_windows().map(on_piece).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, along)| along)
    }

    /// The straight pieces, each with the index of the path's point that it comes after.
    pub fn pieces(&self) -> impl Iterator<Item = (usize, [Vec3; 2])> {
        let pairs = self.samples.array_windows().enumerate();
        pairs.map(|(index, &[(from, _), (to, _)])| (index / self.samples_per_span, [from, to]))
    }

    /// A piece that has a length, and the share of it that is behind.
    fn piece_at(&self, distance: f64) -> Option<(usize, f32)> {
        let length = Some(f64::from(self.length())).filter(|length| *length > 0.0 && length.is_finite())?;
        let distance = if self.is_closed { distance.rem_euclid(length) } else { distance.clamp(0.0, length) } as f32;
        let end = self.samples.partition_point(|(_, along)| *along < distance || *along == 0.0);
        let (start, end_distance) = (self.samples[end - 1].1, self.samples.get(end)?.1);
        Some((end - 1, (distance - start) / (end_distance - start)))
    }
}

/// The place at a share of the way between the middle two points.
fn curve([before, from, to, after]: [Vec3; 4], share: f32) -> Vec3 {
    let knot = |a: Vec3, b: Vec3| a.distance(b).sqrt().max(1e-4);
    let (first, middle, last) = (knot(before, from), knot(from, to), knot(to, after));
    let leaving = (to - from) + middle * ((from - before) / first - (to - before) / (first + middle));
    let arriving = (to - from) + middle * ((after - to) / last - (after - from) / (middle + last));
    let rest = 1.0 - share;
    from + (to - from) * share * share * (1.0 + 2.0 * rest) + (leaving * rest - arriving * share) * share * rest
}
