//! The Phosphor icon set. An icon is a one-character string, so it can stand anywhere in a label.

pub use egui_phosphor::regular::*;

/// The font that draws the same icons as solid shapes.
pub fn filled_font(size: f32) -> egui::FontId {
    egui::FontId::new(size, crate::fonts::filled_icon_family())
}
