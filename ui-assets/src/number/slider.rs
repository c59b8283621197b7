//! A track with a knob, which goes where it is pressed.

use std::ops::RangeInclusive;

use egui::{Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::edit::{Limits, NumberEdit, Operation};
use super::{NumberEvent, format};
use crate::Tokens;

const KNOB_RADIUS: f32 = 6.0;

/// A slider of this width. Its accessible name is `label` and " slider"; a `value` of `None` is mixed.
///
/// It moves in multiples of `step` from the start of the range, or else in round numbers.
pub fn slider(
    ui: &mut Ui,
    label: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
    step: Option<f64>,
    width: f32,
) -> Option<NumberEvent> {
    let (tokens, (min, max)) = (Tokens::of(ui.ctx()), range.into_inner());
    // The number beside it takes the keyboard.
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(0.0), Tokens::ROW_HEIGHT), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), value.unwrap_or(min), format!("{label} slider")));
    let track = Rect::from_center_size(rect.center(), vec2((rect.width() - 2.0 * KNOB_RADIUS - 2.0).max(1.0), 4.0));
    ui.painter().rect_filled(track, 2, tokens.control);
    let span = Some(max - min).filter(|span| span.is_normal() && *span > 0.0)?;
    if let Some(value) = value {
        let x = track.left() + track.width() * ((value - min) / span).clamp(0.0, 1.0) as f32;
        ui.painter().rect_filled(track.with_max_x(x), 2, tokens.accent);
        let radius = if response.hovered() || response.dragged() { KNOB_RADIUS } else { KNOB_RADIUS - 1.0 };
        ui.painter().circle(pos2(x, track.center().y), radius, tokens.text_on_accent, Stroke::new(1.5, tokens.accent));
    }

    let is_primary = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    let share = f64::from((response.interact_pointer_pos().filter(|_| is_primary)?.x - track.left()) / track.width());
    let (origin, step) = step.map_or_else(|| (0.0, 10_f64.powf((span / 100.0).log10().floor())), |step| (min, step));
    let new = match share {
        ..=0.0 => min,
        1.0.. => max,
        _ => format::significant(origin + ((min + share * span - origin) / step).round() * step, 15),
    };
    let edit = NumberEdit { operation: Operation::Set(new), limits: Limits { min, max, integer: false } };
    (Some(edit.apply(min)) != value).then_some(NumberEvent::Scrub(edit))
}
