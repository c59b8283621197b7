//! Dimensions, pivot and counts, in words.

use egui::{Label, Ui};
use glam::Vec3;
use loam_edit::Census;
use loam_scene::Bounds;
use loam_ui_assets::{format_number, property_row};

use crate::looks::counted;

pub(super) fn show(ui: &mut Ui, bounds: Option<Bounds>, census: Option<&Census>) {
    show_row(ui, "Dimensions", bounds.map(|bounds| metres(bounds.size(), " × ")));
    show_row(ui, "Pivot", bounds.map(pivot));
    let geometry = |census: &Census| {
        [counted(census.triangles, "triangle", "triangles"), counted(census.vertices, "vertex", "vertices")].join(", ")
    };
    show_row(ui, "Geometry", census.map(geometry));
    let contents = |census: &Census| {
        let others = [(census.joints, "joint"), (census.clips, "clip"), (census.morph_targets, "morph")];
        let counts = std::iter::once((census.materials, "material")).chain(others.into_iter().filter(|it| it.0 > 0));
        Vec::from_iter(counts.map(|(count, noun)| counted(count, noun, &format!("{noun}s")))).join(", ")
    };
    show_row(ui, "Contents", census.map(contents));
}

/// The row is there before its text is known, so that the page does not jump.
pub(super) fn show_row(ui: &mut Ui, label: &str, text: Option<String>) {
    property_row(label).show(ui, |ui| ui.add(Label::new(text.unwrap_or("–".to_owned())).wrap()));
}

/// Where the origin lies in the box.
fn pivot(bounds: Bounds) -> String {
    let is_at_origin = |point: Vec3| point.length() <= bounds.size().length() * 0.005;
    let center = bounds.center();
    let named = [
        ("Bottom centre", center.with_y(bounds.min.y)),
        ("Centre", center),
        ("Top centre", center.with_y(bounds.max.y)),
        ("Bottom corner", bounds.min),
    ];
    let name = named.into_iter().find(|(_, point)| is_at_origin(*point));
    name.map_or_else(|| format!("{} from the base", metres(-named[0].1, ", ")), |(name, _)| name.to_owned())
}

fn metres(lengths: Vec3, between: &str) -> String {
    let scale = if lengths.abs().max_element() < 0.02 { 1e4 } else { 1e2 };
    let parts = lengths.to_array().map(|length| format_number((f64::from(length) * scale).round() / scale));
    format!("{} m", parts.join(between))
}
