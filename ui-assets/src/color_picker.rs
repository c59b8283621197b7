//! Picking a colour by saturation and brightness, hue and opacity.

use egui::color_picker::show_color_at;
use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Mesh, Sense, Ui, Vec2, WidgetType, vec2};

use crate::paint;

const SQUARE_HEIGHT: f32 = 140.0;
const STRIP_HEIGHT: f32 = 14.0;

/// Fills the available width. Colours are sRGB and opacity, from 0 to 1. Returns the one under the pointer while the
/// user presses or drags. Accessible names: "Saturation and brightness", "Hue" and "Opacity".
pub fn color_picker(ui: &mut Ui, color: [f32; 4]) -> Option<[f32; 4]> {
    let [red, green, blue, opacity] = color;
    // A grey has no hue, so the picker's own state is kept for as long as it gives the same colour.
    let id = ui.id().with("color picker");
    let kept = ui.data(|data| data.get_temp(id)).filter(|kept| rgb_of(*kept) == [red, green, blue]);
    let (hue, saturation, value) = kept.unwrap_or_else(|| hsv_from_rgb([red, green, blue]));
    let shade = |hsv, opacity: f32| {
        let [red, green, blue] = rgb_of(hsv).map(|channel| (channel * 255.0).round() as u8);
        Color32::from_rgba_unmultiplied(red, green, blue, (opacity * 255.0) as u8)
    };

    let square = gradient(ui, "Saturation and brightness", SQUARE_HEIGHT, vec2(saturation, 1.0 - value), |at| {
        shade((hue, at.x, 1.0 - at.y), 1.0)
    });
    let new_hue = gradient(ui, "Hue", STRIP_HEIGHT, vec2(hue, 0.5), |at| shade((at.x, 1.0, 1.0), 1.0));
    let new_opacity =
        gradient(ui, "Opacity", STRIP_HEIGHT, vec2(opacity, 0.5), |at| shade((hue, saturation, value), at.x));
    square.or(new_hue).or(new_opacity)?;
    let (saturation, value) = square.map_or((saturation, value), |at| (at.x, 1.0 - at.y));
    let hsv = (new_hue.map_or(hue, |at| at.x), saturation, value);
    ui.data_mut(|data| data.insert_temp(id, hsv));
    let [red, green, blue] = if new_opacity.is_some() { [red, green, blue] } else { rgb_of(hsv) };
    Some([red, green, blue, new_opacity.map_or(opacity, |at| in_steps(at.x))])
}

fn rgb_of(hsv: (f32, f32, f32)) -> [f32; 3] {
    rgb_from_hsv(hsv).map(in_steps)
}

/// What hexadecimal can say exactly.
fn in_steps(channel: f32) -> f32 {
    (channel * 255.0).round() / 255.0
}

/// An area with a ring at `marked`. Places run from 0 to 1, from its top left. Returns the one being pressed.
fn gradient(ui: &mut Ui, label: &str, height: f32, marked: Vec2, color_at: impl Fn(Vec2) -> Color32) -> Option<Vec2> {
    const CELLS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
    paint::describe(&response, WidgetType::Slider, || label.to_owned());
    if !color_at(Vec2::ZERO).is_opaque() {
        show_color_at(ui.painter(), Color32::TRANSPARENT, rect);
    }
    let mut mesh = Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, index) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(rect.min + at * rect.size(), color_at(at));
        if row < CELLS && column < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    let ring = rect.min + marked * rect.size();
    ui.painter().circle_stroke(ring, 6.0, (1.0, Color32::from_black_alpha(160)));
    ui.painter().circle(ring, 4.5, color_at(marked), (1.5, Color32::WHITE));
    response
        .interact_pointer_pos()
        .map(|pointer| ((pointer - rect.min) / rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0)))
}
