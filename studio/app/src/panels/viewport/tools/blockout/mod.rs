//! Drawing and editing brushes. Each mode works out what a press would begin, shows that, and then follows the drag.

mod cutting;
mod hand;
mod handles;
mod options;
mod overlay;
mod reshaping;
mod sheet;
mod sketch;

use egui::{CursorIcon, Key, Pos2, Response, Ui};
use hand::Hand;
use loam_edit::Command;
use loam_scene::brush::Form;
use options::Options;

use super::Tool;
use crate::panels::viewport::picking::Picker;
use crate::preferences::BrushMode;
use crate::session::Context;

pub(super) struct Blockout {
    mode: BrushMode,
    options: Options,
    gesture: Option<Box<dyn Gesture>>,
    /// Whether the press has become a drag. Until then it may be a click, which selects.
    has_moved: bool,
    /// Whether the project is previewing the gesture.
    is_previewed: bool,
    /// The rest of a cancelled drag must do nothing.
    is_cancelled: bool,
}

trait Gesture {
    /// Follows the pointer for one frame. Tells whether the gesture goes on.
    fn follow(&mut self, hand: &Hand<'_>, point: Pos2, options: &Options) -> bool;

    /// Shows in another pane what is not in the world yet.
    fn echo(&self, _hand: &Hand<'_>) {}
}

impl Blockout {
    pub(super) fn new(mode: BrushMode) -> Self {
        Self {
            mode,
            options: Options::default(),
            gesture: None,
            has_moved: false,
            is_previewed: false,
            is_cancelled: false,
        }
    }

    /// Shows what a press at this point would begin, and gives that.
    fn aim(&self, hand: &Hand<'_>, point: Pos2) -> Option<Box<dyn Gesture>> {
        Some(match self.mode {
            BrushMode::Draw(form) => Box::new(sketch::Sketch::aim(hand, point, form)?),
            BrushMode::Reshape => Box::new(reshaping::Pull::aim(hand, point, false)?),
            BrushMode::Extrude => Box::new(reshaping::Pull::aim(hand, point, true)?),
            BrushMode::Clip => Box::new(cutting::Slice::aim(hand, point)?),
            BrushMode::Cut => Box::new(cutting::Opening::aim(hand, point)?),
            BrushMode::Paint => return self.paint(hand, point).and(None),
        })
    }

    fn paint(&self, hand: &Hand<'_>, point: Pos2) -> Option<()> {
        let (target, face, _) = hand.face_at(point)?;
        let (world, material, face) = (hand.open.key, self.options.material, (!hand.shift).then_some(face));
        match face {
            Some(face) => hand.light_surface(&target.brush, face, glam::DVec3::ZERO),
            None => target.brush.faces().filter(|face| hand.sees(face)).for_each(|face| hand.light(face.corners())),
        }
        if hand.press.is_some() {
            hand.cx.request(Command::new(target.label(hand, "Paint"), move |transaction| {
                transaction.edit_world(world, |editor| editor.paint_brush(target.entity, face, material))
            }));
        }
        Some(())
    }
}

impl Tool for Blockout {
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.options.show(ui, cx, self.mode);
    }

    fn hint(&self, _: &Context<'_>) -> &'static str {
        match self.mode {
            BrushMode::Draw(Form::Box) => "Drag the base, then click at the height. Shift makes it square",
            BrushMode::Draw(Form::Cylinder) => "Drag the base, then click at the height. Shift makes it round",
            BrushMode::Draw(_) => "Drag the base, then click at the height. Shift turns it by a quarter",
            BrushMode::Reshape => "Drag a face, edge or vertex. Shift lifts",
            BrushMode::Extrude => "Drag a face outwards or inwards",
            BrushMode::Clip => "Drag a line. Shift keeps the other side",
            BrushMode::Cut => "Drag a rectangle on a wall",
            BrushMode::Paint => "Click a face, or with Shift a whole brush",
        }
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let hand = Hand::new(ui, picker, area);
        let was_previewed = std::mem::replace(&mut self.is_previewed, hand.cx.session.project.gesture().is_some());
        let is_taken_back = was_previewed && !self.is_previewed;
        if is_taken_back || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.is_cancelled |= self.gesture.take().is_some();
        }
        if self.is_cancelled {
            self.is_cancelled = hand.is_down;
            return true;
        }
        if self.gesture.is_none() {
            let is_free = !ui.input(|input| input.pointer.any_down());
            let aimed = hand.press.or(area.hover_pos().filter(|_| is_free)).and_then(|point| self.aim(&hand, point));
            aimed.iter().for_each(|_| ui.ctx().set_cursor_icon(CursorIcon::Crosshair));
            (self.gesture, self.has_moved) = (aimed.filter(|_| hand.press.is_some()), false);
        }
        let Some(gesture) = &mut self.gesture else { return self.mode == BrushMode::Paint };
        self.has_moved |= area.dragged() || area.drag_stopped();
        let goes_on = match ui.input(|input| input.pointer.latest_pos()) {
            Some(point) if self.has_moved => gesture.follow(&hand, point, &self.options),
            _ => self.has_moved || hand.is_down,
        };
        if !goes_on {
            self.put_down();
        }
        self.has_moved || hand.is_down
    }

    fn echo(&self, ui: &Ui, picker: &Picker<'_>, area: &Response) {
        self.gesture.iter().for_each(|gesture| gesture.echo(&Hand::new(ui, picker, area)));
    }

    fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    fn put_down(&mut self) {
        (self.gesture, self.is_previewed) = (None, false);
    }
}
