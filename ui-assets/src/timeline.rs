//! A ruler of seconds with a playhead, marks, and perhaps a range to drag the ends of.

use egui::{
    Align2, CursorIcon, FontId, Rangef, Rect, RichText, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::{Tokens, format_number, paint};

const HEIGHT: f32 = 38.0;
const RULER_HEIGHT: f32 = 17.0;
/// Keeps the playhead and the handles inside at either end.
const INSET: f32 = 8.0;
const LEAST_LABEL_GAP: f32 = 40.0;

/// Accessible names: "Timeline", "Range start handle", "Range finish handle", and "Event NAME" for a mark.
#[must_use]
pub struct Timeline<'a> {
    pub span: Rangef,
    /// `None` hides the playhead.
    pub time: Option<f32>,
    /// Named moments.
    pub marks: &'a [(f32, &'a str)],
    /// Named stretches.
    pub bands: &'a [(Rangef, String)],
    pub range: Option<Rangef>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimelineEvent {
    Seek(f32),
    RangeStart(f32),
    RangeFinish(f32),
}

impl Timeline<'_> {
    pub fn show(self, ui: &mut Ui) -> Option<TimelineEvent> {
        let tokens = Tokens::of(ui.ctx());
        let (rect, track) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        let value = self.time.map(f64::from);
        track.widget_info(|| WidgetInfo { value, ..WidgetInfo::labeled(WidgetType::Slider, true, "Timeline") });
        paint::field_background(ui, rect, false);
        let lane = rect.with_min_y(rect.top() + RULER_HEIGHT).shrink2(vec2(0.0, 3.0));
        self.paint_ruler(ui, rect);
        self.paint_bands(ui, lane);
        let mut event = track.interact_pointer_pos().map(|pointer| TimelineEvent::Seek(self.time_at(rect, pointer.x)));

        if let Some(range) = self.range {
            let [left, right] = [range.min, range.max].map(|time| self.x_of(rect, time));
            let wash = tokens.warning.gamma_multiply(0.25);
            ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, lane.y_range()), 0, wash);
            let ends = [
                ("Range start handle", left - 3.0, TimelineEvent::RangeStart as fn(f32) -> TimelineEvent),
                ("Range finish handle", right + 3.0, TimelineEvent::RangeFinish),
            ];
            for (label, x, moved) in ends {
                let grip = Rect::from_center_size(pos2(x, lane.center().y), vec2(6.0, lane.height()));
                let handle = ui.interact(grip.expand2(vec2(5.0, 3.0)), track.id.with(label), Sense::DRAG);
                paint::describe(&handle, WidgetType::Slider, || label.to_owned());
                ui.painter().rect_filled(grip, 2, tokens.warning);
                let pointer = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
                event = pointer.map(|pointer| moved(self.time_at(rect, pointer.x))).or(event);
            }
        }
        for (index, (time, name)) in self.marks.iter().enumerate().filter(|(_, mark)| self.span.contains(mark.0)) {
            let center = pos2(self.x_of(rect, *time), lane.center().y);
            let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|to| center + to);
            ui.painter().add(Shape::convex_polygon(corners.into(), tokens.success, Stroke::NONE));
            let mark =
                ui.interact(Rect::from_center_size(center, vec2(10.0, 10.0)), track.id.with(index), Sense::hover());
            paint::describe(&mark, WidgetType::Image, || format!("Event {name}"));
            mark.on_hover_text(format!("{name} at {} s", format_number((*time).into())));
        }
        if let Some(x) = self.time.map(|time| self.x_of(rect, time)) {
            ui.painter().vline(x, rect.y_range().shrink(1.0), (2.0, tokens.accent));
            let head = [pos2(x - 5.0, rect.top() + 1.0), pos2(x + 5.0, rect.top() + 1.0), pos2(x, rect.top() + 7.0)];
            ui.painter().add(Shape::convex_polygon(head.into(), tokens.accent, Stroke::NONE));
        }
        event
    }

    fn x_of(&self, rect: Rect, time: f32) -> f32 {
        let share = if self.span.span() > 0.0 { (time - self.span.min) / self.span.span() } else { 0.0 };
        egui::lerp(rect.x_range().shrink(INSET), share.clamp(0.0, 1.0))
    }

    fn time_at(&self, rect: Rect, x: f32) -> f32 {
        let share = (x - rect.left() - INSET) / (rect.width() - 2.0 * INSET).max(1.0);
        egui::lerp(self.span, share.clamp(0.0, 1.0))
    }

    fn paint_ruler(&self, ui: &Ui, rect: Rect) {
        let tokens = Tokens::of(ui.ctx());
        let least = f64::from(self.span.span() * LEAST_LABEL_GAP / rect.width().max(1.0)).max(0.01);
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0) * power;
        let first = (f64::from(self.span.min) / step).ceil();
        let ticks = (0..(rect.width() / LEAST_LABEL_GAP) as u32 + 1).map(|index| (first + f64::from(index)) * step);
        for time in ticks.take_while(|time| *time as f32 <= self.span.max) {
            let x = self.x_of(rect, time as f32);
            ui.painter().vline(x, rect.y_range().shrink(2.0), (1.0, tokens.border));
            if x < rect.right() - 24.0 {
                let (place, font) = (pos2(x + 3.0, rect.top() + 3.0), FontId::proportional(10.0));
                ui.painter().text(place, Align2::LEFT_TOP, format_number(time), font, tokens.text_dim);
            }
        }
    }

    fn paint_bands(&self, ui: &Ui, lane: Rect) {
        let tokens = Tokens::of(ui.ctx());
        for (band, name) in self.bands {
            let across = self.x_of(lane, band.min)..=self.x_of(lane, band.max);
            let rect = Rect::from_x_y_ranges(across, lane.y_range()).shrink2(vec2(0.5, 0.0));
            ui.painter().rect_filled(rect, 3, tokens.selection);
            let inside = rect.shrink2(vec2(4.0, 0.0));
            let name = paint::truncated(ui, RichText::new(paint::clipped(name)).size(10.0), inside.width());
            paint::text_in(ui, inside, name, tokens.text);
        }
    }
}
