use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{Color32, Popup, PopupCloseBehavior, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{Color, Value};
use loam_ui_assets::{TextField, Tokens};

use super::binding::Binding;
use super::sheet::Row;

/// A swatch that opens a picker, and the colour in hexadecimal.
pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let color = row.value.as_color().unwrap_or(Color::WHITE);
    let [red, green, blue, alpha] = color.0.map(|channel| (channel * 255.0).round() as u8);
    let size = vec2((ui.available_width() * 0.4).floor(), Tokens::ROW_HEIGHT - 2.0);
    let (rect, swatch) = ui.allocate_exact_size(size, Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, ui.is_enabled(), format!("Pick {label}")));
    if alpha == u8::MAX {
        ui.painter().rect_filled(rect, Tokens::RADIUS, Color32::from_rgb(red, green, blue));
    } else {
        show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(red, green, blue, alpha), rect.shrink(1.0));
    }
    ui.painter().rect_stroke(rect, Tokens::RADIUS, (1.0, Tokens::of(ui.ctx()).border), StrokeKind::Inside);
    let picker = Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    picker.show(|ui| show_picker(ui, binding, color));

    let opacity = if alpha == u8::MAX { String::new() } else { format!("{alpha:02X}") };
    let hex = format!("#{red:02X}{green:02X}{blue:02X}{opacity}");
    if let Some(typed) = TextField::new(label, row.shared_value().map(|_| hex.as_str())).show(ui).committed {
        match parse_hex(&typed) {
            Some(color) => binding.set(Value::Color(color)),
            None => binding.cx.warn(format_args!("'{typed}' is not a colour: write one as #FF8800 or #FF880080")),
        }
    }
}

fn show_picker(ui: &mut Ui, binding: &Binding<'_>, color: Color) {
    // A grey has no hue, so the picker's own state is kept for as long as it gives the same colour.
    let as_color = |hsva: Hsva| Color::from_linear(hsva.to_rgba_unmultiplied());
    let [red, green, blue, alpha] = color.to_linear();
    let kept = ui.data(|data| data.get_temp::<Hsva>(ui.id())).filter(|kept| as_color(*kept) == color);
    let mut hsva = kept.unwrap_or_else(|| Hsva::from_rgba_unmultiplied(red, green, blue, alpha));
    ui.spacing_mut().slider_width = 275.0;
    if color_picker_hsva_2d(ui, &mut hsva, Alpha::OnlyBlend) {
        ui.data_mut(|data| data.insert_temp(ui.id(), hsva));
        binding.drag(move |_| as_color(hsva).into());
    }
}

/// Six digits, or eight with opacity; three or four stand for each digit twice.
fn parse_hex(text: &str) -> Option<Color> {
    let digits: Vec<u32> =
        text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut channels = digits.chunks(width).map(|digits| (digits[0] * 16 + digits[width - 1]) as f32 / 255.0);
    Some(Color(std::array::from_fn(|_| channels.next().unwrap_or(1.0))))
}
