//! The keys of a curve or a gradient, and their picture.

use egui::color_picker::show_color_at;
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, StrokeKind, Ui, lerp, pos2, vec2};
use loam_scene::{Color, Curve, Field, Gradient, Graph, Record, Value};
use loam_ui_assets::{Tokens, format_number};

use super::time_of;

/// They stay in the order in which they are stored, since rows go by that.
#[derive(Clone)]
pub(super) struct Keys {
    value: Value,
    shape: Course,
}

#[derive(Clone)]
enum Course {
    Curve(Curve),
    Gradient(Gradient),
}

/// Where times and values lie on the screen.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub(super) rect: Rect,
    /// The values at the bottom and the top.
    pub(super) range: [f64; 2],
}

impl Keys {
    pub(super) fn new(graph: Graph, value: &Value) -> Self {
        let shape = match graph {
            Graph::Curve => Course::Curve(Curve::from_value(value)),
            Graph::Gradient => Course::Gradient(Gradient::from_value(value)),
        };
        Self { value: value.clone(), shape }
    }

    pub(super) fn all(&self) -> &[Value] {
        self.value.as_list().unwrap_or_default()
    }

    pub(super) fn is_curve(&self) -> bool {
        matches!(self.shape, Course::Curve(_))
    }

    pub(super) fn height(&self) -> f32 {
        if self.is_curve() { 120.0 } else { 46.0 }
    }

    /// A new key that lies on it.
    pub(super) fn key_at(&self, time: f64) -> Record {
        let key = Record::EMPTY.with("time", time);
        match &self.shape {
            Course::Curve(curve) => key.with("value", curve.at(time)),
            Course::Gradient(gradient) => key.with("color", gradient.at(time)),
        }
    }

    /// The middle of the longest stretch with no key.
    pub(super) fn widest_gap(&self) -> f64 {
        let mut times = Vec::from_iter(self.all().iter().map(time_of).chain([0.0, 1.0]));
        times.sort_by(f64::total_cmp);
        let widest = times.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        widest.map_or(0.5, |ends| (ends[0].midpoint(ends[1]) * 1000.0).round() / 1000.0).clamp(0.0, 1.0)
    }

    /// The keys in order of time, with one added or put in place of another, and where that one is.
    pub(super) fn with(&self, replaced: Option<usize>, key: Record) -> (Value, usize) {
        let index = replaced.unwrap_or(self.all().len());
        let mut keys = Vec::from_iter(self.all().iter().cloned().enumerate().filter(|(other, _)| *other != index));
        keys.push((index, key.into()));
        keys.sort_by(|a, b| time_of(&a.1).total_cmp(&time_of(&b.1)).then(a.0.cmp(&b.0)));
        let place = keys.iter().position(|(other, _)| *other == index).unwrap_or_default();
        (keys.into_iter().map(|(_, key)| key).collect(), place)
    }

    pub(super) fn without(&self, index: usize) -> Value {
        self.all().iter().enumerate().filter(|(other, _)| *other != index).map(|(_, key)| key.clone()).collect()
    }

    /// It shows the field's bounds, or else 0 to 1, and every key.
    pub(super) fn plot(&self, rect: Rect, field: &Field) -> Plot {
        let (min, max) = field.curve_value().map_or((None, None), |value| (value.min, value.max));
        let low = min.unwrap_or(max.map_or(0.0, |max| (max - 1.0).min(0.0)));
        let range = [low, max.filter(|max| *max > low).unwrap_or(low + 1.0)];
        let values = self.all().iter().map(value_of);
        Plot { rect, range: values.fold(range, |[low, high], value| [low.min(value), high.max(value)]) }
    }

    pub(super) fn paint_small(&self, ui: &Ui, rect: Rect, field: &Field) {
        if self.is_curve() {
            ui.painter().rect_filled(rect, Tokens::RADIUS, Tokens::of(ui.ctx()).field);
        }
        self.paint(ui, self.plot(if self.is_curve() { rect.shrink(3.0) } else { rect.shrink(1.0) }, field));
        ui.painter().rect_stroke(rect, Tokens::RADIUS, (1.0, Tokens::of(ui.ctx()).border), StrokeKind::Inside);
    }

    pub(super) fn paint(&self, ui: &Ui, plot: Plot) {
        let steps = (plot.rect.width() / 2.0).clamp(1.0, 512.0) as u32;
        let times = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
        match &self.shape {
            Course::Curve(curve) => {
                let points = times.map(|time| plot.place(time, curve.at(time))).collect();
                ui.painter().add(Shape::line(points, (1.5, Tokens::of(ui.ctx()).accent)));
            }
            Course::Gradient(gradient) => {
                show_color_at(ui.painter(), Color32::TRANSPARENT, plot.rect);
                let mut mesh = Mesh::default();
                for (time, index) in times.zip((0..).step_by(2)) {
                    let (x, color) = (plot.place(time, 0.0).x, shown(gradient.at(time)));
                    mesh.colored_vertex(pos2(x, plot.rect.top()), color);
                    mesh.colored_vertex(pos2(x, plot.rect.bottom()), color);
                    if index > 0 {
                        mesh.add_triangle(index - 2, index - 1, index);
                        mesh.add_triangle(index - 1, index, index + 1);
                    }
                }
                ui.painter().add(mesh);
                ui.painter().rect_stroke(plot.rect, 2, (1.0, Tokens::of(ui.ctx()).border), StrokeKind::Outside);
            }
        }
    }
}

impl Plot {
    pub(super) fn place(self, time: f64, value: f64) -> Pos2 {
        let ([low, high], rect) = (self.range, self.rect);
        let share = ((value - low) / (high - low)) as f32;
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        pos2(lerp(rect.x_range(), time.clamp(0.0, 1.0) as f32), rect.bottom() - rect.height() * share)
    }

    /// The time and the value at a point, as round numbers. The value may lie beyond the range.
    pub(super) fn read(self, point: Pos2) -> (f64, f64) {
        let ([low, high], rect) = (self.range, self.rect);
        let time = f64::from((point.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
        let value = low + (high - low) * f64::from((rect.bottom() - point.y) / rect.height());
        let parts = 10_f64.powf(2.0 - (high - low).log10().floor());
        ((time * 100.0).round() / 100.0, (value * parts).round() / parts + 0.0)
    }

    pub(super) fn paint_grid(self, ui: &Ui) {
        let (tokens, rect) = (Tokens::of(ui.ctx()), self.rect);
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            ui.painter().vline(lerp(rect.x_range(), share), rect.y_range(), (1.0, tokens.border));
            ui.painter().hline(rect.x_range(), lerp(rect.y_range(), share), (1.0, tokens.border));
        }
        let ends = [(Align2::LEFT_BOTTOM, self.range[0]), (Align2::LEFT_TOP, self.range[1])];
        for (corner, value) in ends {
            let place = corner.pos_in_rect(&rect.shrink2(vec2(7.0, 2.0)));
            ui.painter().text(place, corner, format_number(value), FontId::proportional(10.0), tokens.text_faint);
        }
    }
}

pub(super) fn value_of(key: &Value) -> f64 {
    key.as_record().and_then(|key| key.get("value")?.as_number()).unwrap_or_default()
}

pub(super) fn shown(color: Color) -> Color32 {
    let [red, green, blue, alpha] = color.0.map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
