//! Scrolling along one direction, in `f64`. egui's `f32` offsets lose whole rows beyond a few million points.

use egui::{Id, Rect, Sense, Ui, WidgetType};

use crate::{Tokens, paint};

pub(crate) const SCROLL_BAR_WIDTH: f32 = 10.0;
const SHORTEST_HANDLE: f32 = 24.0;

/// The value is the index of that direction in an egui vector.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Direction {
    Horizontal = 0,
    Vertical = 1,
}

/// A window of `viewport` points that starts `offset` points into `content`.
#[derive(Clone, Copy)]
pub(crate) struct Scroll {
    pub direction: Direction,
    pub offset: f64,
    pub content: f64,
    pub viewport: f64,
}

impl Scroll {
    pub(crate) fn limit(&self) -> f64 {
        (self.content - self.viewport).max(0.0)
    }

    pub(crate) fn move_to(&mut self, offset: f64) {
        self.offset = offset.min(self.limit()).max(0.0);
    }

    /// Moves as little as it takes to show `start..end`.
    pub(crate) fn reveal(&mut self, start: f64, end: f64) {
        self.move_to(self.offset.max(end - self.viewport).min(start));
    }

    /// Follows the wheel over `area`. A turn that moves nothing is left for an outer scroll area.
    pub(crate) fn follow_wheel(&mut self, ui: &Ui, area: Rect) {
        if !ui.rect_contains_pointer(area) {
            return;
        }
        let (axis, before) = (self.direction as usize, self.offset);
        self.move_to(before - f64::from(ui.input(|input| input.smooth_scroll_delta[axis])));
        if self.offset != before {
            ui.input_mut(|input| input.smooth_scroll_delta[axis] = 0.0);
        }
    }

    /// Scrolls while the pointer is before or past `calm`, the faster the further it is.
    pub(crate) fn follow_pointer_outside(&mut self, ui: &Ui, calm: egui::Rangef) {
        let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
        let (along, before) = (pointer[self.direction as usize], self.offset);
        let overshoot = along - along.max(calm.min).min(calm.max);
        self.move_to(before + f64::from(overshoot * 25.0 * ui.input(|input| input.stable_dt).min(0.05)));
        if self.offset != before {
            ui.ctx().request_repaint();
        }
    }

    /// Shows a scroll bar in `track`, if there is anything to scroll.
    pub(crate) fn show_bar(&mut self, ui: &Ui, id: Id, track: Rect) {
        let axis = self.direction as usize;
        let length = track.size()[axis];
        let handle_length = (length * (self.viewport / self.content) as f32).max(SHORTEST_HANDLE);
        let travel = length - handle_length;
        if self.limit() <= 0.0 || travel <= 0.0 {
            return;
        }
        let id = id.with(("scroll bar", self.direction));
        let response = ui.interact(track, id, Sense::CLICK | Sense::DRAG);
        paint::describe(&response, WidgetType::ScrollBar, || ["Horizontal scroll bar", "Scroll bar"][axis].to_owned());
        let handle_start = |scroll: &Self| track.min[axis] + travel * (scroll.offset / scroll.limit()) as f32;

        let held = response.interact_pointer_pos().map(|pointer| pointer[axis]);
        let grip = ui.data_mut(|data| data.remove_temp::<(f32, f64)>(id));
        if let Some(pointer) = held {
            let points_per_travel = self.limit() / f64::from(travel);
            let (pressed_at, offset_then) = grip.unwrap_or_else(|| {
                let on_handle = (0.0..=handle_length).contains(&(pointer - handle_start(self)));
                let centred = f64::from(pointer - track.min[axis] - handle_length / 2.0) * points_per_travel;
                (pointer, if on_handle { self.offset } else { centred })
            });
            if response.is_pointer_button_down_on() {
                ui.data_mut(|data| data.insert_temp(id, (pressed_at, offset_then)));
            }
            self.move_to(offset_then + f64::from(pointer - pressed_at) * points_per_travel);
        }

        let engaged = response.hovered() || held.is_some();
        let mut handle = track;
        handle.min[axis] = handle_start(self);
        handle.max[axis] = handle.min[axis] + handle_length;
        let color = Tokens::of(ui.ctx()).text_faint.gamma_multiply(if engaged { 1.0 } else { 0.55 });
        ui.painter().rect_filled(handle.shrink(if engaged { 2.0 } else { 3.0 }), Tokens::RADIUS, color);
    }
}
