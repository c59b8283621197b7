//! What the bindings of the `actions` setting add up to.

use glam::Vec2;

use super::menus::is_taken_by_focus;
use crate::builtin::PROJECT_SETTINGS;
use crate::controls::{CONTROLS, Travel, index_of};
use crate::{Name, Record, Value};

/// An action as the settings describe it.
pub(super) struct Bindings {
    pub(super) name: Name,
    pub(super) kind: ActionKind,
    pub(super) shares_menu_controls: bool,
    bindings: Vec<Binding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActionKind {
    Button,
    Axis,
    Stick,
}

struct Binding {
    control: usize,
    travel: Travel,
    direction: Vec2,
}

/// The share of a stick's or trigger's travel that counts as rest.
const DEAD_ZONE: f32 = 0.15;

impl Bindings {
    /// An action with no name is left out, and so is a binding with no known control.
    pub(super) fn from_settings(settings: &Record) -> Vec<Self> {
        let actions = PROJECT_SETTINGS.value(settings, "actions");
        let read = |action: &Record| {
            let kind = match text(action, "kind") {
                "Axis" => ActionKind::Axis,
                "Stick" => ActionKind::Stick,
                _ => ActionKind::Button,
            };
            let bindings =
                Vec::from_iter(action.get("bindings").into_iter().flat_map(records).filter_map(Binding::read));
            let shares_menu_controls = bindings.iter().any(|binding| is_taken_by_focus(CONTROLS[binding.control]));
            Self { name: text(action, "name").into(), kind, shares_menu_controls, bindings }
        };
        records(&actions).map(read).filter(|action| !action.name.is_empty()).collect()
    }

    /// The action's value, of length 1 at most. A button's or an axis's is in `x`.
    pub(super) fn value(&self, controls: &[f32], simulated: Vec2) -> Vec2 {
        let (mut exact, mut analogue) = (Vec2::ZERO, Vec2::ZERO);
        for binding in &self.bindings {
            let push = binding.push(self.kind, controls[binding.control]);
            match binding.travel {
                Travel::Switch | Travel::Motion => exact += push,
                Travel::Trigger | Travel::Stick => analogue += push,
            }
        }
        // The zone is round, so that a stick held near an axis does not snap to it.
        let beyond_dead_zone = ((analogue.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        let simulated = match self.kind {
            ActionKind::Button => Vec2::X * simulated.length(),
            ActionKind::Axis => Vec2::X * simulated.x,
            ActionKind::Stick => simulated,
        };
        // Two keys for one direction push no harder than one.
        let exact = exact.clamp(Vec2::NEG_ONE, Vec2::ONE);
        (exact + analogue.normalize_or_zero() * beyond_dead_zone + simulated).clamp_length_max(1.0)
    }
}

impl Binding {
    fn read(binding: &Record) -> Option<Self> {
        let direction = match text(binding, "direction") {
            "Down" => Vec2::NEG_Y,
            "Left" => Vec2::NEG_X,
            "Right" => Vec2::X,
            _ => Vec2::Y,
        };
        let control = text(binding, "control");
        Some(Self { control: index_of(control)?, travel: Travel::of(control), direction })
    }

    fn push(&self, kind: ActionKind, value: f32) -> Vec2 {
        let signed = value * self.direction.element_sum();
        match (kind, self.travel) {
            (ActionKind::Stick, _) => self.direction * value,
            (ActionKind::Axis, _) => Vec2::X * signed,
            // The direction picks the half of a two-way control that presses the button.
            (ActionKind::Button, Travel::Stick | Travel::Motion) => Vec2::X * signed.max(0.0),
            (ActionKind::Button, Travel::Switch | Travel::Trigger) => Vec2::X * value,
        }
    }
}

fn records(list: &Value) -> impl Iterator<Item = &Record> {
    list.as_list().unwrap_or_default().iter().filter_map(Value::as_record)
}

fn text<'a>(record: &'a Record, name: &str) -> &'a str {
    record.get(name).and_then(Value::as_str).unwrap_or_default()
}
