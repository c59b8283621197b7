//! Which keys an action has: the user's own, or else the preset's, or else those that it was declared with.

use std::collections::BTreeMap;

use egui::{Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

/// Actions and tools go by their ids.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Keymap {
    pub(crate) preset: KeyPreset,
    #[serde(with = "as_text")]
    pub(crate) own: BTreeMap<String, Vec<KeyboardShortcut>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum KeyPreset {
    #[default]
    Loam,
    Max,
    Blender,
    Unity,
}

type Binding = (&'static str, Modifiers, Key);

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

const MAX: &[Binding] = &[
    ("Frame selection", PLAIN, Key::Z),
    ("Snap", PLAIN, Key::S),
    ("Grid", PLAIN, Key::G),
    ("Wire", PLAIN, Key::F3),
    ("Isolate selection", ALT, Key::Q),
    ("Command palette…", PLAIN, Key::X),
    ("Local space", ALT, Key::X),
    ("Select none", CTRL, Key::D),
    ("Duplicate", CTRL.plus(SHIFT), Key::D),
];

const BLENDER: &[Binding] = &[
    ("Move", PLAIN, Key::G),
    ("Rotate", PLAIN, Key::R),
    ("Scale", PLAIN, Key::S),
    ("Local space", PLAIN, Key::Comma),
    ("Frame selection", PLAIN, Key::Period),
    ("Duplicate", SHIFT, Key::D),
    ("Delete", PLAIN, Key::X),
    ("Select all", PLAIN, Key::A),
    ("Select none", ALT, Key::A),
    ("Command palette…", PLAIN, Key::F3),
];

const UNITY: &[Binding] = &[
    ("Command palette…", CTRL, Key::K),
    ("Play or resume", CTRL, Key::P),
    ("Pause", CTRL.plus(SHIFT), Key::P),
    ("Step", CTRL.plus(ALT), Key::P),
    ("Empty entity", CTRL.plus(SHIFT), Key::N),
    ("Empty child", ALT.plus(SHIFT), Key::N),
    ("Group", CTRL.plus(SHIFT), Key::G),
    ("Deactivate or activate", ALT.plus(SHIFT), Key::A),
    ("Select none", SHIFT, Key::D),
    ("Isolate selection", SHIFT, Key::H),
];

impl KeyPreset {
    pub(crate) const ALL: [(Self, &str); 4] =
        [(Self::Loam, "Loam"), (Self::Max, "3ds Max"), (Self::Blender, "Blender"), (Self::Unity, "Unity")];

    fn bindings(self) -> impl Iterator<Item = (&'static str, KeyboardShortcut)> {
        let bindings = match self {
            Self::Loam => &[],
            Self::Max => MAX,
            Self::Blender => BLENDER,
            Self::Unity => UNITY,
        };
        bindings.iter().map(|&(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key)))
    }
}

impl Keymap {
    /// A preset puts its key first, and leaves an action the declared keys that it has no other use for.
    pub(crate) fn shortcuts(&self, action: &str, declared: &[Option<KeyboardShortcut>]) -> Vec<KeyboardShortcut> {
        self.own.get(action).cloned().unwrap_or_else(|| {
            let given = self.preset.bindings().filter(|(name, _)| *name == action).map(|(_, shortcut)| shortcut);
            let is_free = |shortcut: &KeyboardShortcut| self.preset.bindings().all(|(_, taken)| taken != *shortcut);
            given.chain(declared.iter().flatten().copied().filter(is_free)).collect()
        })
    }
}

/// Keys are stored as `Ctrl+Shift+G`, which a person can write and which owes nothing to egui's structs.
mod as_text {
    use std::collections::BTreeMap;

    use egui::{Key, KeyboardShortcut};
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::{ALT, CTRL, Modifiers, PLAIN, SHIFT};

    type Own = BTreeMap<String, Vec<KeyboardShortcut>>;

    const MODIFIERS: [(&str, Modifiers); 3] = [("Ctrl", CTRL), ("Alt", ALT), ("Shift", SHIFT)];

    pub(super) fn serialize<S: Serializer>(own: &Own, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(own.iter().map(|(id, shortcuts)| (id, Vec::from_iter(shortcuts.iter().map(write)))))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Own, D::Error> {
        let one = |text: &String| read(text).ok_or_else(|| de::Error::custom(format!("'{text}' is not a shortcut")));
        let texts = BTreeMap::<String, Vec<String>>::deserialize(deserializer)?;
        texts.into_iter().map(|(id, texts)| Ok((id, texts.iter().map(one).collect::<Result<_, D::Error>>()?))).collect()
    }

    fn write(shortcut: &KeyboardShortcut) -> String {
        let held = MODIFIERS.iter().filter(|(_, modifier)| shortcut.modifiers.contains(*modifier));
        Vec::from_iter(held.map(|(name, _)| *name).chain([shortcut.logical_key.name()])).join("+")
    }

    fn read(text: &str) -> Option<KeyboardShortcut> {
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next()?;
        let key = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name));
        let modifier = |part: &str| MODIFIERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(part));
        let modifiers = parts.try_fold(PLAIN, |held, part| Some(held | modifier(part)?.1))?;
        Some(KeyboardShortcut::new(modifiers, key.or_else(|| Key::from_name(name))?))
    }
}
