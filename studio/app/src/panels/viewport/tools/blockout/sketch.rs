//! Drawing a new brush: drag out its base, then move the pointer to its height and click.

use egui::Pos2;
use glam::{DAffine3, DMat3, DVec3};
use loam_edit::commands::{self, Blueprint};
use loam_scene::brush::{Brush, Form, SOLIDS};
use loam_scene::{EditError, Place, Record, builtin};

use super::Gesture;
use super::hand::Hand;
use super::options::Options;
use super::sheet::Sheet;

pub(super) struct Sketch {
    form: Form,
    sheet: Sheet,
    from: DVec3,
    to: DVec3,
    /// Once the base is drawn.
    rising: Option<Rising>,
    /// What would be made now, in the world's space.
    ghost: Option<Brush>,
}

struct Rising {
    /// Where the pointer let go of the base.
    start: DVec3,
    height: f64,
    is_pressed: bool,
}

impl Sketch {
    pub(super) fn aim(hand: &Hand<'_>, point: Pos2, form: Form) -> Option<Self> {
        let sheet = Sheet::under(hand, point);
        let from = sheet.mark(hand, point)?;
        Some(Self { form, sheet, from, to: from, rising: None, ghost: None })
    }

    /// A side that was not dragged out is one step long, so that a line makes a wall.
    fn sides(&self, hand: &Hand<'_>) -> [DVec3; 2] {
        let sides = self.sheet.sides(self.from, self.to);
        [0, 1].map(|index| if sides[index].length() < 1e-6 { self.sheet.axes[index] * hand.step } else { sides[index] })
    }

    /// Whether it has no direction for Shift to turn. Shift then makes its base square.
    fn is_plain(&self) -> bool {
        matches!(self.form, Form::Box | Form::Cylinder)
    }

    /// In the world's space. Shift turns it by a quarter.
    fn brush(&self, hand: &Hand<'_>, height: f64, options: &Options) -> Result<Brush, EditError> {
        let ([across, down], out) = (self.sides(hand), self.sheet.normal * height);
        let is_on_wall = self.sheet.normal.y.abs() < 0.5 && self.form != Form::Cylinder;
        let (up, length, width) = match self.form {
            Form::Ramp | Form::Stairs if is_on_wall && hand.flat_view().is_none() => (down, -out, across),
            _ if is_on_wall => (down, across, out),
            _ if across.length() > down.length() => (out, across, down),
            _ => (out, down, across),
        };
        let (length, width) = if hand.shift { (width, length) } else { (length, width) };
        let up = if up.y < 0.0 { -up } else { up };
        let edges = if self.form == Form::Arch { [length, up, width] } else { [width, up, -length] };
        let [x, y, z] = edges.map(DVec3::normalize_or_zero);
        let pose = DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), self.from + (across + down + out) / 2.0);
        self.form.brush(edges.map(DVec3::length).into(), options.detail)?.transformed(pose)
    }

    /// The entity stands on a crossing of the grid, so that snapping it keeps its faces on the grid too.
    fn create(&self, hand: &Hand<'_>, brush: Result<Brush, EditError>) {
        let position = self.sheet.snapped(hand, self.from.midpoint(self.to)).as_vec3();
        match brush.and_then(|brush| brush.transformed(DAffine3::from_translation(-position.as_dvec3()))) {
            Ok(brush) => {
                let blueprint =
                    Blueprint::Component(builtin::BRUSH.id.clone(), Record::EMPTY.with(SOLIDS, brush.to_value()));
                hand.cx.request(commands::create(
                    hand.open.key,
                    self.form.name(),
                    blueprint,
                    Place::LastIn(None),
                    Some(position),
                ));
            }
            Err(refusal) => hand.cx.warn(refusal),
        }
    }

    fn follow_base(&mut self, hand: &Hand<'_>, point: Pos2, options: &Options) -> bool {
        self.to = self.sheet.crossing(hand, point).unwrap_or(self.to);
        if hand.shift && self.is_plain() {
            let sides = self.sheet.axes.map(|axis| axis.dot(self.to - self.from));
            let longer = sides[0].abs().max(sides[1].abs());
            self.to = self.from + (0..2).map(|it| self.sheet.axes[it] * longer.copysign(sides[it])).sum::<DVec3>();
        }
        self.ghost = None;
        if self.to == self.from {
            return hand.is_down;
        }
        let start = self.sheet.hit(hand, point).unwrap_or(self.to);
        let is_face_on = hand.along(point, start, self.sheet.normal).is_none();
        if is_face_on {
            self.ghost = self.brush(hand, options.depth, options).ok();
            self.ghost.iter().filter(|_| self.form != Form::Box).for_each(|ghost| hand.ghost(ghost));
        }
        self.sheet.show_rectangle(hand, self.from, self.from + self.sides(hand).iter().sum::<DVec3>());
        if hand.is_down {
            return true;
        }
        if is_face_on {
            self.create(hand, self.brush(hand, options.depth, options));
            return false;
        }
        self.rising = Some(Rising { start, height: hand.step, is_pressed: false });
        hand.painter.ctx().request_repaint();
        true
    }
}

impl Gesture for Sketch {
    fn follow(&mut self, hand: &Hand<'_>, point: Pos2, options: &Options) -> bool {
        let (normal, [across, down]) = (self.sheet.normal, self.sides(hand));
        let Some(rising) = &mut self.rising else { return self.follow_base(hand, point, options) };
        let snapped = |free: f64| hand.snap_along(self.from, normal, free);
        // Within half a step of the base, the side that the pointer is on decides between a floor and a slab.
        let least = |free: f64| if free < -hand.step / 20.0 { -hand.step } else { hand.step };
        let nonzero = |free: f64| if snapped(free).abs() < 0.001 { snapped(least(free)) } else { snapped(free) };
        let height = hand.along(point, rising.start, normal).map(nonzero);
        rising.height = height.filter(|height| height.abs() >= 0.001).unwrap_or(rising.height);
        rising.is_pressed |= hand.press.is_some();
        let (height, is_done) = (rising.height, rising.is_pressed && !hand.is_down);
        let brush = self.brush(hand, height, options);
        self.ghost = brush.as_ref().ok().cloned();
        match &brush {
            Ok(brush) => {
                hand.ghost(brush);
                hand.say(point, "Click to set the height");
            }
            Err(EditError(why)) => hand.warn(point, why),
        }
        hand.dimensions(self.from + across + down, &[-across, -down, normal * height]);
        if is_done {
            self.create(hand, brush);
        }
        !is_done
    }

    fn echo(&self, hand: &Hand<'_>) {
        if let Some(ghost) = &self.ghost {
            hand.ghost(ghost);
            hand.dimensions_of(ghost);
        }
    }
}
