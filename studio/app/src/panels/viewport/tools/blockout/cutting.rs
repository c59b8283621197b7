//! Clipping along a line, and cutting a rectangle through a wall.

use egui::Pos2;
use glam::{DAffine3, DMat3, DVec3};
use loam_scene::brush::{Brush, Detail, Form};
use loam_ui_assets::Tokens;

use super::Gesture;
use super::hand::{Hand, Live};
use super::options::Options;
use super::sheet::Sheet;

/// The plane goes through the line, square to what it is drawn on.
pub(super) struct Slice {
    live: Live<(DVec3, bool)>,
    sheet: Sheet,
    from: DVec3,
    to: DVec3,
}

pub(super) struct Opening {
    live: Live<DVec3>,
    sheet: Sheet,
    /// On the wall for certain, which the corners need not be.
    pressed: DVec3,
    from: DVec3,
    to: DVec3,
}

impl Slice {
    /// A line that starts on a floor or on nothing is meant for the selected brush, if there is one.
    pub(super) fn aim(hand: &Hand<'_>, point: Pos2) -> Option<Self> {
        let under = hand.face_at(point);
        let is_floor = |brush: &Brush, face| brush.face(face).is_ok_and(|face| face.normal().y > 0.5);
        let is_beside = under.as_ref().is_none_or(|(target, face, _)| is_floor(&target.brush, *face));
        let target = hand.selected().next().filter(|_| is_beside).or(under.map(|(target, ..)| target))?;
        let (origin, direction) = hand.ray(point);
        let on_face =
            target.brush.cast(origin, direction).filter(|_| hand.flat_view().is_none()).and_then(|(face, _)| {
                target.brush.face(face).ok().map(|face| Sheet::new(face.center(), face.normal()))
            });
        let sheet = on_face.unwrap_or_else(|| Sheet::under(hand, point));
        let from = sheet.mark(hand, point)?;
        Some(Self { live: Live::new(target), sheet, from, to: from })
    }
}

impl Gesture for Slice {
    fn follow(&mut self, hand: &Hand<'_>, point: Pos2, options: &Options) -> bool {
        self.to = self.sheet.crossing(hand, point).unwrap_or(self.to);
        let Self { from, to, .. } = *self;
        let normal = (to - from).cross(self.sheet.normal);
        let edit = |brush: &Brush| match [normal, -normal].map(|normal| brush.clipped(from, normal)) {
            [Ok(_), Ok(_)] if options.keeps_both => brush.split(from, normal),
            [Ok(one), Ok(other)] => Ok(if (one.volume() + 1e-9 >= other.volume()) != hand.shift { one } else { other }),
            _ => Ok(brush.clone()),
        };
        self.live.show(hand, "Clip", (to, hand.shift), edit);
        hand.line([from.lerp(to, -2.0), from.lerp(to, 3.0)], 1.0, Tokens::DARK.warning);
        hand.dimensions(from, &[to - from]);
        [from, to].into_iter().for_each(|end| hand.dot(end, 4.0, Tokens::DARK.warning));
        self.live.explain(hand, point);
        hand.is_down
    }
}

impl Opening {
    pub(super) fn aim(hand: &Hand<'_>, point: Pos2) -> Option<Self> {
        let (target, face, pressed) = hand.face_at(point)?;
        let sheet = Sheet::new(pressed, target.brush.face(face).ok()?.normal());
        let from = sheet.mark(hand, point)?;
        Some(Self { live: Live::new(target), sheet, pressed, from, to: from })
    }
}

impl Gesture for Opening {
    fn follow(&mut self, hand: &Hand<'_>, point: Pos2, _: &Options) -> bool {
        self.to = self.sheet.crossing(hand, point).unwrap_or(self.to);
        let Self { sheet, pressed, from, to, .. } = *self;
        let edit = |brush: &Brush| {
            let ([width, height], middle) = (sheet.sides(from, to).map(DVec3::length), from.midpoint(to));
            // At a room's corner a probe runs the whole length of the next wall, so the shortest counts.
            let depths = [pressed, middle].map(|spot| brush.depth(spot, -sheet.normal));
            let depth = depths.into_iter().filter(|depth| *depth > 0.001).reduce(f64::min).unwrap_or_default();
            let Ok(cutter) = Form::Box.brush(DVec3::new(width, height, depth), Detail::default()) else {
                return Ok(brush.clone());
            };
            let axes = DMat3::from_cols(sheet.axes[0], sheet.axes[1], sheet.normal);
            let cutter =
                cutter.transformed(DAffine3::from_mat3_translation(axes, middle - sheet.normal * depth / 2.0))?;
            brush.cut_by(&cutter)
        };
        self.live.show(hand, "Cut through", to, edit);
        sheet.show_rectangle(hand, from, to);
        self.live.explain(hand, point);
        hand.is_down
    }
}
