//! Which mouse button does what to the camera, in each navigation preset.

use egui::PointerButton::{Middle, Primary, Secondary};
use egui::{Modifiers, PointerButton};

use crate::preferences::NavigationPreset;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Pan,
    Orbit,
    Zoom,
}

type Binding = (Gesture, Modifiers, PointerButton);

const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);
const CTRL_ALT: Modifiers = Modifiers::CTRL.plus(Modifiers::ALT);

impl NavigationPreset {
    /// What each way of moving the camera takes, for the Controls page.
    pub(crate) fn controls(self) -> Vec<(&'static str, String)> {
        let ways = |gesture| self.bindings().iter().filter(move |binding| binding.0 == gesture).map(describe);
        vec![
            ("Navigation preset", self.name().to_owned()),
            ("Pan", Vec::from_iter(ways(Gesture::Pan)).join(", ")),
            ("Orbit", Vec::from_iter(ways(Gesture::Orbit)).join(", ")),
            ("Zoom", Vec::from_iter(["Wheel".to_owned()].into_iter().chain(ways(Gesture::Zoom))).join(", ")),
        ]
    }

    /// Of the bindings whose keys are all held, the one with the most wins.
    pub(super) fn gesture(self, button: PointerButton, held: Modifiers) -> Option<Gesture> {
        let fits =
            |binding: &&Binding| binding.2 == button && keys(binding.1).all(|key| keys(held).any(|it| it == key));
        self.bindings().iter().filter(fits).max_by_key(|binding| keys(binding.1).count()).map(|binding| binding.0)
    }

    /// The left button always needs Alt, since without it that button belongs to the tools.
    fn bindings(self) -> &'static [Binding] {
        use Gesture::{Orbit, Pan, Zoom};
        match self {
            Self::Max => &[
                (Pan, Modifiers::NONE, Middle),
                (Pan, ALT_SHIFT, Primary),
                (Orbit, Modifiers::ALT, Middle),
                (Orbit, Modifiers::ALT, Primary),
                (Zoom, CTRL_ALT, Middle),
            ],
            Self::Blender => &[
                (Pan, Modifiers::SHIFT, Middle),
                (Pan, ALT_SHIFT, Primary),
                (Orbit, Modifiers::NONE, Middle),
                (Orbit, Modifiers::ALT, Primary),
                (Zoom, Modifiers::CTRL, Middle),
                (Zoom, CTRL_ALT, Primary),
            ],
            Self::Unity => &[
                (Pan, Modifiers::NONE, Middle),
                (Pan, CTRL_ALT, Primary),
                (Orbit, Modifiers::ALT, Primary),
                (Zoom, Modifiers::ALT, Secondary),
            ],
        }
    }
}

fn keys(modifiers: Modifiers) -> impl Iterator<Item = &'static str> {
    let keys = [(modifiers.ctrl || modifiers.command, "Ctrl+"), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")];
    keys.into_iter().filter_map(|(is_held, name)| is_held.then_some(name))
}

fn describe((_, modifiers, button): &Binding) -> String {
    let button = match button {
        Middle if modifiers.is_none() => "Middle button",
        Middle => "middle",
        Secondary => "right",
        _ => "left",
    };
    keys(*modifiers).chain([button]).collect()
}
