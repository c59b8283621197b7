//! The letters of a `Text`.

use std::sync::Arc;

use glam::Vec2;
use loam_scene::draw::{Mark, Rect};
use loam_scene::{Color, Library, Name, ScriptError, Value};
use loam_text::{Align, Drawing, Layout, Paint, Style, Typesetter};

use super::fields::Fields;
use crate::Output;

#[derive(Clone, PartialEq)]
pub(super) struct Label {
    pub words: Words,
    color: Color,
    align: Align,
    vertical: f32,
    shadow: (f32, Color),
    outline: (f32, Color),
    /// `None` leaves it to the place where it is shown.
    is_mesh: Option<bool>,
}

/// What decides the size of a text.
#[derive(Clone, PartialEq)]
pub(super) struct Words {
    text: Name,
    style: Style,
    wraps: bool,
}

/// A text as it was last set, so that a change of colour or place shapes nothing.
#[derive(Default)]
pub(super) struct Setting {
    unwrapped: Option<Arc<Layout>>,
    wrapped: Option<(f32, Arc<Layout>)>,
}

/// What measures and draws text.
pub(crate) struct Press<'a> {
    pub typesetter: &'a mut Typesetter,
    pub library: &'a dyn Library,
}

/// Wrapping text gives way to its neighbours only down to this many times its size, or it would break inside words.
const NARROWEST_EMS: f32 = 7.0;
/// Widths are summed and split again on their way here, and the rounding must not break a line.
const SLACK: f32 = 0.05;

impl Label {
    pub(super) fn read(fields: Fields<'_>) -> Self {
        let style = Style {
            font: fields.get("font").as_asset(),
            size: fields.number("size"),
            weight: fields.number("weight") as u16,
            italic: fields.flag("italic"),
            line_spacing: fields.number("lineSpacing"),
            letter_spacing: fields.number("letterSpacing"),
        };
        let text = if let Value::String(text) = fields.get("text") { text } else { Name::default() };
        Self {
            words: Words { text, style, wraps: fields.flag("wrap") },
            color: fields.color("color"),
            align: fields.choice("align", |name| match name {
                "Left" => Align::Left,
                "Right" => Align::Right,
                "Start" => Align::Start,
                _ => Align::Center,
            }),
            vertical: fields.choice("verticalAlign", |name| match name {
                "Top" => 0.0,
                "Bottom" => 1.0,
                _ => 0.5,
            }),
            shadow: (fields.number("shadow"), fields.color("shadowColor")),
            outline: (fields.number("outline"), fields.color("outlineColor")),
            is_mesh: fields.choice("drawing", |name| (name != "Auto").then_some(name == "Mesh")),
        }
    }

    /// `pixels` are those for each point, if the text lies squarely on the screen's own.
    pub(super) fn paint(&self, layout: &Layout, area: Rect, pixels: Option<f32>, press: &mut Press<'_>) -> Vec<Mark> {
        // Fading the text's colour fades what lies behind its letters too.
        let behind = |(amount, Color([red, green, blue, alpha])): (f32, Color)| {
            let alpha = alpha * self.color.0[3];
            (amount > 0.0 && alpha > 0.0).then_some((amount, Color([red, green, blue, alpha])))
        };
        let paint = Paint {
            color: self.color,
            align: self.align,
            vertical: self.vertical,
            outline: behind(self.outline),
            shadow: behind(self.shadow).map(|(distance, color)| (Vec2::splat(distance), color)),
            drawing: match (self.is_mesh, pixels) {
                (Some(true), _) | (None, None) => Drawing::Outlines,
                (_, Some(pixels)) => Drawing::Pixels(pixels),
                (Some(false), None) => Drawing::Atlas,
            },
        };
        press.typesetter.marks(layout, area, &paint)
    }
}

impl Press<'_> {
    /// The fonts that could not be read, each once.
    pub(crate) fn take_errors(&mut self) -> impl Iterator<Item = Output> + use<> {
        let error = |message| ScriptError { script: None, name: "Text".into(), line: None, message };
        self.typesetter.take_problems().into_iter().map(move |message| Output::error(error(message), None))
    }
}

impl Setting {
    /// The least width that it accepts, and the one that it would like.
    pub(super) fn widths(&mut self, words: &Words, press: &mut Press<'_>) -> (f32, f32) {
        let width = self.within(words, f32::INFINITY, press).size().x;
        (if words.wraps { width.min(words.style.size * NARROWEST_EMS) } else { width }, width)
    }

    pub(super) fn within(&mut self, words: &Words, width: f32, press: &mut Press<'_>) -> Arc<Layout> {
        let mut lay_out = |width| press.typesetter.lay_out(press.library, &words.text, &words.style, width);
        let unwrapped = self.unwrapped.get_or_insert_with(|| lay_out(None));
        if !words.wraps || unwrapped.size().x <= width + SLACK {
            return unwrapped.clone();
        }
        self.wrapped.take_if(|(known, _)| *known != width);
        self.wrapped.get_or_insert_with(|| (width, lay_out(Some(width.max(0.0) + SLACK)))).1.clone()
    }
}
