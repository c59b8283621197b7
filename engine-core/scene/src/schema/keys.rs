//! Fields that hold the keys of a curve or a gradient.

use crate::{Color, Curve, Field, FieldKind, Gradient, Graph, Value};

impl Field {
    /// The bounds hold for the values of its keys.
    pub fn curve(name: &str, default: &Curve, min: Option<f64>, max: Option<f64>) -> Self {
        let value = 1f64.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX));
        let members = vec![Self { min, max, ..Self::number("value", value) }, Self::bool("sharp", false)];
        Self::of_keys(name, Graph::Curve, members, default.to_value())
    }

    pub fn gradient(name: &str, default: &Gradient) -> Self {
        Self::of_keys(name, Graph::Gradient, vec![Self::color("color", Color::WHITE)], default.to_value())
    }

    /// The member of a curve's keys that holds the value, with its bounds.
    pub fn curve_value(&self) -> Option<&Field> {
        let FieldKind::List(key) = &self.kind else { return None };
        key.members().iter().find(|member| member.name == "value")
    }

    fn of_keys(name: &str, graph: Graph, mut members: Vec<Field>, default: Value) -> Self {
        members.insert(0, Self::number("time", 0.0).within(0.0, 1.0));
        let list = Self::list(name, Self::record("", members));
        let default = list.convert(&default).unwrap_or(default);
        Self { graph: Some(graph), max_length: Some(Graph::MOST_KEYS), default, ..list }
    }
}
