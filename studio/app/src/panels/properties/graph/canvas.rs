//! Dragging, adding and removing keys with the pointer.

use egui::{CursorIcon, Id, PointerButton, Pos2, Rect, Sense, Shape, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use loam_scene::{Color, Field, Graph, Record, Value};
use loam_ui_assets::Tokens;

use super::picture::{shown, value_of};
use super::{Binding, Keys, Plot, time_of};

/// Accessible names: "Size keys" for the area, and "Size key 1" and so on.
pub(super) struct Canvas<'a> {
    pub(super) binding: &'a Binding<'a>,
    pub(super) field: &'a Field,
    pub(super) label: &'a str,
    pub(super) id: Id,
    pub(super) rect: Rect,
}

/// How things stood at the press. Keys may pass each other, and the scale must not move under the pointer.
#[derive(Clone)]
struct Drag {
    keys: Keys,
    index: usize,
    range: [f64; 2],
    /// From the pointer to the key.
    grip: Vec2,
}

const MARGIN: f32 = 8.0;
const GRAB_SIZE: f32 = 16.0;
/// The room for a gradient's keys, beneath its colours.
const LANE: f32 = 20.0;

impl Canvas<'_> {
    pub(super) fn show(&self, ui: &Ui, keys: &Keys, chosen: &mut usize) {
        let is_held = ui.input(|input| input.pointer.primary_down() && !input.key_pressed(egui::Key::Escape));
        let mut drag = ui.data(|data| data.get_temp::<Option<Drag>>(self.id)).flatten().filter(|_| is_held);
        let inner = match keys.is_curve() {
            true => self.rect.shrink(MARGIN),
            false => self.rect.shrink2(vec2(MARGIN, 2.0)).with_max_y(self.rect.bottom() - LANE),
        };
        let plot = keys.plot(inner, self.field);
        let plot = drag.as_ref().map_or(plot, |drag| Plot { range: drag.range, ..plot });
        if keys.is_curve() {
            ui.painter().rect_filled(self.rect, Tokens::RADIUS, Tokens::of(ui.ctx()).field);
            plot.paint_grid(ui);
        }
        keys.paint(ui, plot);

        let area = ui.interact(self.rect, self.id, Sense::CLICK);
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{} keys", self.label)));
        let area = area.on_hover_text("Double-click to add a key. Right-click one to remove it");
        if let Some(point) = area.interact_pointer_pos().filter(|_| area.double_clicked()) {
            self.add(keys, plot, point, chosen);
        }
        for (index, key) in keys.all().iter().enumerate() {
            let place = plot.place(time_of(key), value_of(key));
            let place = if keys.is_curve() { place } else { Pos2::new(place.x, inner.bottom() + LANE / 2.0 + 1.0) };
            let grab = Rect::from_center_size(place, Vec2::splat(GRAB_SIZE));
            let handle = ui.interact(grab, self.id.with(index), Sense::click_and_drag());
            handle.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Slider, true, format!("{} key {}", self.label, index + 1))
            });
            let press = ui.input(|input| input.pointer.press_origin());
            if let Some(press) = press.filter(|_| handle.drag_started_by(PointerButton::Primary)) {
                drag = Some(Drag { keys: keys.clone(), index, range: plot.range, grip: place - press });
            }
            if handle.clicked() {
                *chosen = index;
            } else if handle.secondary_clicked() && keys.all().len() > 1 {
                self.binding.set(keys.without(index));
            }
            paint_key(ui, place, key, index == *chosen || handle.hovered());
            handle.on_hover_cursor(CursorIcon::Grab);
        }
        if let Some((drag, pointer)) = drag.as_ref().zip(ui.ctx().pointer_latest_pos()) {
            let old = drag.keys.all().get(drag.index).and_then(Value::as_record).cloned().unwrap_or_default();
            let (value, index) = drag.keys.with(Some(drag.index), self.moved(old, keys, plot, pointer + drag.grip));
            if value.as_list() != Some(keys.all()) {
                self.binding.drag(move |_| value.clone());
            }
            *chosen = index;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        ui.data_mut(|data| data.insert_temp(self.id, drag));
    }

    fn add(&self, keys: &Keys, plot: Plot, point: Pos2, chosen: &mut usize) {
        if keys.all().len() >= Graph::MOST_KEYS {
            return self.binding.cx.warn(format_args!("{} has the most keys, {}", self.label, Graph::MOST_KEYS));
        }
        let (value, index) = keys.with(None, self.moved(keys.key_at(plot.read(point).0), keys, plot, point));
        self.binding.set(value);
        *chosen = index;
    }

    fn moved(&self, key: Record, keys: &Keys, plot: Plot, point: Pos2) -> Record {
        let (time, value) = plot.read(point);
        let key = key.with("time", time);
        match self.field.curve_value().filter(|_| keys.is_curve() && value.is_finite()) {
            Some(Field { min, max, .. }) => {
                key.with("value", value.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX)))
            }
            None => key,
        }
    }
}

fn paint_key(ui: &Ui, place: Pos2, key: &Value, stands_out: bool) {
    let tokens = Tokens::of(ui.ctx());
    let stroke = if stands_out { (2.0, tokens.text) } else { (1.0, tokens.text_dim) };
    match key.as_record().and_then(|key| key.get("color")?.as_color()) {
        Some(Color([red, green, blue, _])) => {
            let corners = [(0.0, -8.0), (5.0, -3.0), (5.0, 6.0), (-5.0, 6.0), (-5.0, -3.0)];
            let corners = corners.map(|(x, y)| place + vec2(x, y)).into();
            let stroke = if stands_out { (2.0, tokens.accent) } else { stroke };
            ui.painter().add(Shape::convex_polygon(corners, shown(Color::rgb(red, green, blue)), stroke));
        }
        None => _ = ui.painter().circle(place, 4.0, if stands_out { tokens.accent } else { tokens.field }, stroke),
    }
}
