//! How particles and animated sprites move on in time. A game and the editor's preview run the same code.

mod birth;
mod emitter;
mod flipbook;
mod settings;

pub use crate::builtin::MOST_PER_EMITTER;
pub use emitter::Emitter;
pub use flipbook::Flipbook;
use glam::{Affine3A, Vec2, Vec4};
pub use settings::{EmitterShape, Settings};

use crate::builtin::SPRITE;
use crate::draw::{Blend, Coat, Facing, Form, Sprite};
use crate::{Class, Color, Field, Key, Record, Value};

/// Of all the emitters of a game, or of a preview.
pub const MOST_PARTICLES: usize = 1_000_000;

/// Reads a component's values. A stored number that breaks its bounds counts as the nearest that does not.
#[derive(Clone, Copy)]
struct Reader<'a> {
    fields: &'a [Field],
    values: &'a Record,
}

impl Sprite {
    /// From a `Sprite` component, showing its `frame`. The material is for the caller to fill in.
    pub fn from_values(values: &Record, matrix: Affine3A, entity: Option<Key>) -> Self {
        let read = Reader::new(&SPRITE, values);
        let coat = read.coat();
        let sign = |name| if read.flag(name) { -1.0 } else { 1.0 };
        Self {
            entity,
            matrix,
            coat,
            facing: match read.value("facing").as_str() {
                Some("Camera") => Facing::Camera,
                Some("Upright") => Facing::Upright,
                _ => Facing::Flat,
            },
            height: read.number("height"),
            width: Some(read.number("width")).filter(|width| *width > 0.0),
            pivot: Vec2::new(read.number("pivotX"), read.number("pivotY")),
            flip: Vec2::new(sign("flipX"), sign("flipY")),
            frame: (read.precise("frame") as u32).clamp(1, coat.frames()) - 1,
            color: read.color().into(),
        }
    }
}

impl<'a> Reader<'a> {
    fn new(class: &'a Class, values: &'a Record) -> Self {
        Self { fields: &class.fields, values }
    }

    fn field(self, name: &str) -> Option<&'a Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn value(self, name: &str) -> Value {
        self.field(name).map_or(Value::Nil, |field| field.value_in(self.values))
    }

    fn flag(self, name: &str) -> bool {
        self.value(name) == Value::Bool(true)
    }

    fn precise(self, name: &str) -> f64 {
        let Some(field) = self.field(name) else { return 0.0 };
        let number = field.value_in(self.values).as_number().unwrap_or_default();
        number.max(field.min.unwrap_or(f64::MIN)).min(field.max.unwrap_or(f64::MAX))
    }

    fn number(self, name: &str) -> f32 {
        self.precise(name) as f32
    }

    /// Linear, with its brightness.
    fn color(self) -> Vec4 {
        let brightness = self.number("brightness");
        linear(self.value("color").as_color().unwrap_or(Color::WHITE)) * Vec4::splat(brightness).with_w(1.0)
    }

    fn coat(self) -> Coat {
        Coat {
            material: None,
            form: match self.value("form").as_str() {
                Some("Dot") => Form::Dot,
                Some("Puff") => Form::Puff,
                Some("Spark") => Form::Spark,
                Some("Ring") => Form::Ring,
                _ => Form::Square,
            },
            blend: match self.value("blend").as_str() {
                Some("Additive") => Blend::Additive,
                Some("Cutout") => Blend::Cutout,
                _ => Blend::Over,
            },
            is_pixelated: self.flag("pixelated"),
            sheet: ["columns", "rows"].map(|name| self.precise(name) as u32),
            order: self.precise("order") as i32,
        }
    }
}

/// Scripts can make colours of any strength, and their products must stay finite.
fn linear(color: Color) -> Vec4 {
    Vec4::from(color.to_linear()).clamp(Vec4::ZERO, Vec4::splat(1e4).with_w(1.0))
}
