//! Curves and gradients to start from.

use egui::{Button, Rect, Ui, vec2};
use loam_scene::{Curve, CurveKey, Field, Gradient, Graph, Record, Value};
use loam_ui_assets::Tokens;

use super::{Binding, Keys, Row, time_of};

/// Times, with shares of the range that the field shows.
const CURVES: &[(&str, &[(f64, f64)])] = &[
    ("Constant", &[(0.0, 1.0)]),
    ("Rise", &[(0.0, 0.0), (1.0, 1.0)]),
    ("Fall", &[(0.0, 1.0), (1.0, 0.0)]),
    ("Ease in", &[(0.0, 0.0), (0.3, 0.08), (0.65, 0.4), (1.0, 1.0)]),
    ("Ease out", &[(0.0, 0.0), (0.35, 0.6), (0.7, 0.92), (1.0, 1.0)]),
    ("Arch", &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
    ("Pop", &[(0.0, 0.0), (0.15, 1.0), (1.0, 0.0)]),
];

const GRADIENTS: &[(&str, &[(f64, u32)])] = &[
    ("White", &[(0.0, 0xffff_ffff)]),
    ("Fade out", &[(0.0, 0xffff_ffff), (1.0, 0xffff_ff00)]),
    ("Fade in and out", &[(0.0, 0xffff_ff00), (0.2, 0xffff_ffff), (0.7, 0xffff_ffff), (1.0, 0xffff_ff00)]),
    ("Black to white", &[(0.0, 0x0000_00ff), (1.0, 0xffff_ffff)]),
    ("Embers", &[(0.0, 0xfff0_b4ff), (0.3, 0xffa0_28ff), (0.7, 0xc832_0ac8), (1.0, 0x3c14_0a00)]),
    ("Frost", &[(0.0, 0xffff_ffff), (0.4, 0x82d2_ffff), (1.0, 0x3250_e600)]),
    (
        "Rainbow",
        &[(0.0, 0xff45_5aff), (0.25, 0xffd2_32ff), (0.5, 0x3cdc_78ff), (0.75, 0x32a0_ffff), (1.0, 0xdc5a_ffff)],
    ),
];

const PICTURE_WIDTH: f32 = 64.0;

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, row: &Row, graph: Graph) {
    ui.set_width(200.0);
    let presets: Vec<_> = match graph {
        Graph::Curve => CURVES.iter().map(|(name, keys)| (name, curve(keys, &row.field))).collect(),
        Graph::Gradient => GRADIENTS.iter().map(|(name, keys)| (name, Gradient::from_hex(keys).to_value())).collect(),
    };
    for (name, value) in presets {
        let item = ui.add(Button::new(*name).min_size(vec2(0.0, Tokens::ROW_HEIGHT)));
        let picture = item.rect.with_min_x(item.rect.right() - PICTURE_WIDTH).shrink(2.0);
        Keys::new(graph, &value).paint_small(ui, picture, &row.field);
        if item.clicked() {
            binding.set(value);
        }
    }
    ui.separator();
    if ui.button("Reverse").clicked() {
        binding.change(|old| old.as_list().unwrap_or_default().iter().rev().map(mirrored).collect());
    }
}

fn curve(keys: &[(f64, f64)], field: &Field) -> Value {
    let [low, high] = Keys::new(Graph::Curve, &Value::Nil).plot(Rect::ZERO, field).range;
    let most = field.curve_value().and_then(|value| value.max).unwrap_or(f64::MAX);
    let value = |share: f64| (low * (1.0 - share) + high * share).min(most);
    Curve::new(keys.iter().map(|&(time, share)| CurveKey { time, value: value(share), is_sharp: false }).collect())
        .to_value()
}

fn mirrored(key: &Value) -> Value {
    let time = (1e9 - time_of(key) * 1e9).round() / 1e9;
    key.as_record().unwrap_or(&Record::EMPTY).with("time", time).into()
}
