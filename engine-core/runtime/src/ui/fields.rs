use glam::Vec2;
use loam_scene::{Class, Color, Record, Value};

/// The values of a component, with its defaults.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a Class, pub &'a Record);

impl Fields<'_> {
    pub(super) fn get(self, name: &str) -> Value {
        self.0.value(self.1, name)
    }

    /// A stored number may lie outside its field's range, which nothing here could bear.
    pub(super) fn number(self, name: &str) -> f32 {
        let Some(field) = self.0.field(name) else { return 0.0 };
        let number = field.value_in(self.1).as_number().unwrap_or_default();
        number.clamp(field.min.unwrap_or(f64::MIN), field.max.unwrap_or(f64::MAX)) as f32
    }

    pub(super) fn pair(self, x: &str, y: &str) -> Vec2 {
        Vec2::new(self.number(x), self.number(y))
    }

    pub(super) fn flag(self, name: &str) -> bool {
        self.get(name) == Value::Bool(true)
    }

    pub(super) fn color(self, name: &str) -> Color {
        self.get(name).as_color().unwrap_or(Color::WHITE)
    }

    pub(super) fn choice<T>(self, name: &str, meaning: impl FnOnce(&str) -> T) -> T {
        meaning(self.get(name).as_str().unwrap_or_default())
    }

    /// The members of a record of lengths.
    pub(super) fn members(self, name: &str, members: [&str; 4]) -> [f32; 4] {
        let record = self.1.get(name).and_then(Value::as_record);
        members.map(|member| record.and_then(|it| it.get(member)?.as_number()).unwrap_or(0.0).clamp(0.0, 1e5) as f32)
    }
}
