//! One touch of a round, soft brush.

use glam::{Affine3A, Vec3};

use super::{Point, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Raise,
    Lower,
    Smooth,
    /// Towards the height of the dab's centre.
    Flatten,
    /// With a layer, counted from 0.
    Paint(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub stroke: Stroke,
    pub center: Vec3,
    pub radius: f32,
    /// At the centre: metres to raise or lower by, or else the share of the way to go, up to 1.
    pub amount: f32,
}

impl Terrain {
    /// `dab` is in the world, where the terrain has this matrix.
    pub fn apply(&mut self, dab: Dab, matrix: Affine3A) {
        let center = matrix.inverse().transform_point3(dab.center);
        let [wide, tall, deep] = Vec3::AXES.map(|axis| matrix.transform_vector3(axis).length());
        let (middle, radii) = (self.grid_place(center), [wide, deep].map(|scale| dab.radius / scale / self.cell_size));
        if !(center.is_finite() && dab.amount.is_finite() && dab.radius > 0.0) {
            return;
        }
        let first = self.within([0, 1].map(|axis| (middle[axis] - radii[axis]).ceil() as usize));
        let last = self.within([0, 1].map(|axis| (middle[axis] + radii[axis]) as usize));
        // From 0 at the rim to 1 at the centre.
        let depth = |[x, z]: Point| {
            let (across, along) = ((x as f32 - middle[0]) / radii[0], (z as f32 - middle[1]) / radii[1]);
            (1.0 - (across * across + along * along).sqrt()).max(0.0)
        };
        let ease = |part: f32| part * part * (3.0 - 2.0 * part);
        // The inner half takes the whole amount, so that flattening leaves a plateau.
        let share = |point| ease((depth(point) * 2.0).min(1.0)) * dab.amount.clamp(0.0, 1.0);
        let lift = if dab.stroke == Stroke::Lower { -dab.amount } else { dab.amount } / tall;
        let towards = |old: f32, new: f32, share: f32| old * (1.0 - share) + new * share;
        match dab.stroke {
            Stroke::Raise | Stroke::Lower => {
                self.rewrite_heights(first, last, |point, old| old + lift * ease(depth(point)));
            }
            Stroke::Flatten => self.rewrite_heights(first, last, |point, old| towards(old, center.y, share(point))),
            Stroke::Smooth => {
                let (before, reach) = (self.clone(), (radii[0] / 6.0).clamp(1.0, 64.0) as isize);
                self.rewrite_heights(first, last, |point, old| match share(point) {
                    0.0 => old,
                    share => towards(old, before.mean_around(point, reach), share),
                });
            }
            Stroke::Paint(layer) => self.paint(layer, first, last, share),
        }
    }

    /// The near points take out roughness, and those at `reach` let a wide brush wear down a hill.
    fn mean_around(&self, [x, z]: Point, reach: isize) -> f32 {
        let around =
            [(1, 0), (-1, 0), (0, 1), (0, -1), (reach, reach), (reach, -reach), (-reach, reach), (-reach, -reach)];
        let height = |(dx, dz)| self.height(self.within([x.saturating_add_signed(dx), z.saturating_add_signed(dz)]));
        around.into_iter().map(height).sum::<f32>() / around.len() as f32
    }
}
