use egui::color_picker::show_color_at;
use egui::{Color32, Popup, PopupCloseBehavior, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{Color, Value};
use loam_ui_assets::{NumberField, TextField, Tokens, color_picker};

use super::binding::Binding;
use super::sheet::Row;

/// Room for eight digits.
const HEX_WIDTH: f32 = 96.0;

/// A swatch that opens a picker, and the colour in hexadecimal.
pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let color = row.value.as_color().unwrap_or(Color::WHITE);
    let [red, green, blue, alpha] = color.0.map(|channel| (channel * 255.0).round() as u8);
    let size = vec2((ui.available_width() - HEX_WIDTH).clamp(Tokens::ROW_HEIGHT, 80.0).floor(), Tokens::ROW_HEIGHT);
    let (rect, swatch) = ui.allocate_exact_size(size, Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, ui.is_enabled(), format!("Pick {label}")));
    if alpha == u8::MAX {
        ui.painter().rect_filled(rect, Tokens::RADIUS, Color32::from_rgb(red, green, blue));
    } else {
        show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(red, green, blue, alpha), rect.shrink(1.0));
    }
    // With a field's outline, white or black would pass for an empty field.
    let outline = Tokens::of(ui.ctx()).text_faint.gamma_multiply(0.7);
    ui.painter().rect_stroke(rect, Tokens::RADIUS, (1.0, outline), StrokeKind::Inside);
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
    const WIDTH: f32 = 244.0;
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing = vec2(Tokens::SPACE_SMALL, Tokens::SPACE);
    if let Some(picked) = color_picker(ui, color.0) {
        binding.drag(move |_| Color(picked).into());
    }
    ui.horizontal(|ui| {
        for (index, (name, letter)) in
            [("Red", " R"), ("Green", " G"), ("Blue", " B"), ("Alpha", " A")].into_iter().enumerate()
        {
            let level = move |color: Color| (f64::from(color.0[index]) * 255.0).round();
            let field = NumberField::new(name, Some(level(color))).range(0.0..=255.0).integer(true).suffix(letter);
            binding.follow(field.width((WIDTH - 3.0 * Tokens::SPACE_SMALL) / 4.0).show(ui).event, move |edit, old| {
                let mut color = old.as_color().unwrap_or(Color::WHITE);
                color.0[index] = (edit.apply(level(color)) / 255.0) as f32;
                color.into()
            });
        }
    });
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
