//! The terrain tool's bar.

use std::ops::RangeInclusive;

use egui::{Button, Color32, RichText, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::Record;
use loam_scene::builtin::TERRAIN;
use loam_scene::terrain::{LAYERS, Stroke};
use loam_ui_assets::{NumberField, Tokens, icon_toggle, icons};

pub(super) struct Options {
    pub(super) stroke: Stroke,
    /// Metres.
    pub(super) radius: f32,
    /// From 0 to 1.
    pub(super) strength: f32,
}

const RADII: RangeInclusive<f32> = 0.1..=200.0;

impl Default for Options {
    fn default() -> Self {
        Self { stroke: Stroke::Raise, radius: 5.0, strength: 0.5 }
    }
}

pub(super) fn verb(stroke: Stroke) -> &'static str {
    match stroke {
        Stroke::Raise => "Raise",
        Stroke::Lower => "Lower",
        Stroke::Smooth => "Smooth",
        Stroke::Flatten => "Flatten",
        Stroke::Paint(_) => "Paint",
    }
}

impl Options {
    /// `values` are those of the terrain that is being worked on, if one is known.
    pub(super) fn show(&mut self, ui: &mut Ui, values: Option<&Record>) {
        for (stroke, icon) in [
            (Stroke::Raise, icons::ARROW_FAT_LINE_UP),
            (Stroke::Lower, icons::ARROW_FAT_LINE_DOWN),
            (Stroke::Smooth, icons::WAVE_SINE),
            (Stroke::Flatten, icons::ARROWS_IN_LINE_VERTICAL),
        ] {
            if icon_toggle(ui, icon, verb(stroke), None, self.stroke == stroke).clicked() {
                self.stroke = stroke;
            }
        }
        ui.separator();
        ui.scope(|ui| {
            (0..LAYERS.len()).for_each(|layer| self.show_swatch(ui, layer, values.unwrap_or(&Record::EMPTY)))
        });
        ui.separator();
        self.radius = number(ui, "Radius", self.radius, RADII, " m");
        self.strength = number(ui, "Strength", (self.strength * 100.0).round(), 1.0..=100.0, "%") / 100.0;
        for (key, factor) in [(egui::Key::OpenBracket, 0.8), (egui::Key::CloseBracket, 1.25)] {
            if !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key)) {
                self.radius = (self.radius * factor).clamp(*RADII.start(), *RADII.end());
            }
        }
    }

    fn show_swatch(&mut self, ui: &mut Ui, layer: usize, values: &Record) {
        let members = TERRAIN.value(values, LAYERS[layer]);
        let color = members.as_record().and_then(|members| members.get("color")?.as_color());
        let [red, green, blue, _] = color.map_or([0; 4], |color| color.0.map(|part| (part * 255.0) as u8));
        let (fill, is_chosen) = (Color32::from_rgb(red, green, blue), self.stroke == Stroke::Paint(layer));
        let ink = if fill.intensity() > 0.6 { Color32::BLACK } else { Color32::WHITE };
        let border = if is_chosen { Tokens::of(ui.ctx()).accent } else { Color32::TRANSPARENT };
        let button = Button::new(RichText::new(icons::PAINT_BRUSH).color(ink)).fill(fill).stroke((2.0, border));
        ui.spacing_mut().button_padding = vec2(2.0, 0.0);
        let name = format!("Paint layer {}", layer + 1);
        let button = ui.add(button.min_size(vec2(Tokens::ROW_HEIGHT, Tokens::ROW_HEIGHT))).on_hover_text(&name);
        button.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, &name));
        if button.clicked() {
            self.stroke = Stroke::Paint(layer);
        }
    }
}

fn number(ui: &mut Ui, name: &str, value: f32, range: RangeInclusive<f32>, suffix: &str) -> f32 {
    ui.add_space(Tokens::SPACE_SMALL);
    ui.label(RichText::new(name).color(Tokens::of(ui.ctx()).text_dim));
    let (label, value) = (format!("Brush {}", name.to_lowercase()), f64::from(value));
    let range = f64::from(*range.start())..=f64::from(*range.end());
    let field =
        NumberField::new(&label, Some(value)).range(range.clone()).speed(0.2).suffix(suffix).width(56.0).show(ui);
    let edited = field.edited(ui, value).unwrap_or(value);
    edited.clamp(*range.start(), *range.end()) as f32
}
