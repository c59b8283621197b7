//! The kinds of action, and the choice of what each acts on.

use std::hash::{DefaultHasher, Hash, Hasher};

use egui::PointerButton::{Middle, Primary, Secondary};
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, TouchPhase, vec2};

use super::Monkey;
use crate::controls::Control;

type Whim = fn(&mut Monkey) -> Option<()>;

/// Each with its weight. It gives `None` where there is nothing to do it to.
pub(super) const WHIMS: &[(&str, usize, Whim)] = &[
    ("click", 22, |monkey| monkey.click_on(|it| it.role != Role::Label)),
    ("click a row", 6, Monkey::click_row),
    ("double-click", 4, Monkey::double_click),
    ("menu", 13, Monkey::use_menu),
    ("context menu", 7, Monkey::use_context_menu),
    ("palette", 3, Monkey::use_palette),
    ("type", 13, Monkey::fill_in),
    ("shortcut", 10, Monkey::use_shortcut),
    ("drag a control", 7, Monkey::drag_control),
    ("click in a view", 4, Monkey::click_in_view),
    ("drag in a view", 9, Monkey::drag_in_view),
    ("escape", 3, Monkey::escape),
    ("scroll", 3, Monkey::scroll),
];

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);
const HELD: &[Modifiers] = &[Modifiers::NONE, Modifiers::NONE, Modifiers::NONE, CTRL, Modifiers::SHIFT, Modifiers::ALT];

const MENUS: &str = "File Edit Edit Create Create Create Arrange Brush Type View Camera Script Play Tools Window";
const NUMBERS: &str = "0|1|2|-1|0.5|7|90|-0.001|1000|1e9|-1e30|1e-30|1e999|nan|3*1.5|+=2|*=0|1/0|";
const TEXTS: &str =
    "| |a|Door|Main|mesh|e|a/b|..|it's \"<&>\" %s|名前 é🙂|0|-3|#ff8800|(|end|self.|\\|print(1)|error('x')|a\nb";
const KEYS: &[(Modifiers, &str)] = &[
    (Modifiers::NONE, "Escape Enter Tab Space Delete Backspace Up Down Left Right Home End PageDown F2 F9 F12"),
    (Modifiers::NONE, "W W E R X F B H K L M P T 0 1 3 7 / F4 F5 F6 F7 F8 F10"),
    (CTRL, "Z Z Z Y Y A C C X V V V D D G S N W F 1 Space PageDown"),
    (Modifiers::SHIFT, "B E G Q R Tab Up Down F5 F12"),
    (CTRL_SHIFT, "A Z S F H"),
];

impl Monkey {
    pub(super) fn click_on(&mut self, fits: impl Fn(&Control) -> bool) -> Option<()> {
        let control = self.choose(fits)?;
        self.click(control.rect.center(), Primary);
        Some(())
    }

    fn click_row(&mut self) -> Option<()> {
        let world = self.shown_world()?;
        let row = self.choose(|it| world.entities().any(|(_, entity)| entity.name() == it.name))?;
        drop(world);
        self.hold_any();
        self.click(row.rect.center(), Primary);
        Some(())
    }

    fn double_click(&mut self) -> Option<()> {
        let at = self.choose(|it| it.role != Role::Label)?.rect.center();
        self.click(at, Primary);
        self.click(at, Primary);
        Some(())
    }

    fn use_menu(&mut self) -> Option<()> {
        let title = self.one_of(MENUS, ' ');
        self.click_on(|it| it.name == title && it.rect.top() < 20.0)?;
        self.follow_popups();
        Some(())
    }

    fn use_context_menu(&mut self) -> Option<()> {
        let at = self.choose(|_| true)?.rect.center();
        self.click(at, Secondary);
        self.follow_popups();
        Some(())
    }

    fn follow_popups(&mut self) {
        for _ in 0..2 {
            self.look();
            if !egui::Popup::is_any_open(&self.window.harness.ctx) || self.click_on(|it| it.floats).is_none() {
                break;
            }
        }
    }

    fn use_palette(&mut self) -> Option<()> {
        let action = self.chance.choice(Vec::from_iter(loam_studio::action_ids()))?;
        self.note(action);
        self.press(CTRL_SHIFT, Key::P);
        self.settle();
        self.frame([Event::Text(action.to_owned())]);
        self.press(Modifiers::NONE, Key::Enter);
        Some(())
    }

    fn fill_in(&mut self) -> Option<()> {
        let has_keyboard = self.window.harness.ctx.egui_wants_keyboard_input() && self.chance.bool();
        let field = if has_keyboard { None } else { Some(self.choose(Control::takes_text)?) };
        if let Some(field) = &field {
            self.click(field.rect.center(), Primary);
            self.frame([]);
        }
        let is_number = field.is_some_and(|it| it.role == Role::SpinButton);
        let text = self.one_of(if is_number { NUMBERS } else { TEXTS }, '|');
        self.note(format!("{text:?}"));
        if self.chance.u8(..4) > 0 {
            self.press(CTRL, Key::A);
        }
        self.frame([Event::Paste(text.to_owned())]);
        if let Some(key) = self.chance.choice([Some(Key::Enter), Some(Key::Enter), Some(Key::Tab), None])? {
            self.note(key.name());
            self.press(Modifiers::NONE, key);
        }
        Some(())
    }

    fn use_shortcut(&mut self) -> Option<()> {
        let all = KEYS.iter().flat_map(|(held, keys)| keys.split(' ').map(move |key| (*held, key)));
        let (held, key) = self.chance.choice(Vec::from_iter(all))?;
        self.note(format!("{held:?} {key}"));
        match (held == CTRL, key) {
            (true, "C") => self.frame([Event::Copy]),
            (true, "X") => self.frame([Event::Cut]),
            (true, "V") => self.frame([Event::Paste("pasted".to_owned())]),
            _ => self.press(held, Key::from_name(key).unwrap()),
        }
        Some(())
    }

    fn escape(&mut self) -> Option<()> {
        self.press(Modifiers::NONE, Key::Escape);
        Some(())
    }

    fn drag_control(&mut self) -> Option<()> {
        let from = self.choose(|it| it.role != Role::Label)?.rect.center();
        let to = match self.chance.u8(..3) {
            0 => self.spot_in_view()?,
            1 => self.choose(|_| true)?.rect.center(),
            _ => self.near(from, 90.0),
        };
        let key = self.interruption();
        self.drag(from, to, Primary, key);
        Some(())
    }

    fn click_in_view(&mut self) -> Option<()> {
        let at = self.spot_in_view()?;
        self.hold_any();
        self.click(at, Primary);
        Some(())
    }

    fn drag_in_view(&mut self) -> Option<()> {
        let anywhere = self.spot_in_view()?;
        let from = self.spot_on_gizmo().filter(|_| self.chance.bool()).unwrap_or(anywhere);
        let to = self.near(from, 160.0);
        let button = self.chance.choice([Primary, Primary, Primary, Primary, Primary, Middle, Secondary])?;
        self.note(format!("{button:?} {from:?} {to:?}"));
        self.hold_any();
        let key = self.interruption();
        self.drag(from, to, button, key);
        Some(())
    }

    fn scroll(&mut self) -> Option<()> {
        let at = self.choose(|_| true)?.rect.center();
        let delta = vec2(0.0, self.chance.i16(-500..300).into());
        let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
        self.frame([Event::PointerMoved(at)]);
        self.frame([Event::MouseWheel { unit, delta, phase, modifiers }]);
        Some(())
    }

    /// Prefers what floats, and what has been tried least. Each control draws a lot of its own, so one more or less
    /// on the screen seldom changes the choice.
    fn choose(&mut self, fits: impl Fn(&Control) -> bool) -> Option<Control> {
        let (draw, prefers_floating) = (self.chance.u64(..), self.chance.u8(..8) > 0);
        let lot = |control: &&Control| {
            let mut hasher = DefaultHasher::new();
            (draw, &control.name, control.rect.left() as i32, control.rect.top() as i32).hash(&mut hasher);
            let tries = self.tries.get(&control.name).copied().unwrap_or(0).min(8);
            (prefers_floating && !control.floats, (hasher.finish() >> 8) * (1 + tries))
        };
        // A lower bound on the history would rightly drop steps that the monkey means to undo.
        let is_fair = |it: &&Control| {
            it.has_name() && it.role != Role::Splitter && !it.name.to_lowercase().contains("history megabytes")
        };
        let control = self.controls.iter().filter(is_fair).filter(|it| fits(it)).min_by_key(lot)?.clone();
        *self.tries.entry(control.name.clone()).or_default() += 1;
        self.note(format!("{:?}", control.name));
        Some(control)
    }

    fn spot_in_view(&mut self) -> Option<Pos2> {
        let view = self.choose(Control::is_canvas)?.rect;
        Some(view.lerp_inside(vec2(self.chance.f32(), self.chance.f32())).round())
    }

    fn spot_on_gizmo(&mut self) -> Option<Pos2> {
        let (world, active) = (self.shown_world()?, self.window.project().selection().active()?);
        world.entity(active)?;
        let middle =
            self.window.harness.state().screen_position(world.world_matrix(Some(active)).translation.as_vec3())?;
        let spot = self.chance.choice([middle, middle - vec2(0.0, 50.0)])?;
        self.window.harness.ctx.content_rect().contains(spot).then(|| self.near(spot, 4.0))
    }

    fn near(&mut self, point: Pos2, reach: f32) -> Pos2 {
        (point + vec2(self.chance.f32() - 0.5, self.chance.f32() - 0.5) * 2.0 * reach).round()
    }

    fn interruption(&mut self) -> Option<Key> {
        let key = self.chance.choice([Key::Escape, Key::Delete, Key::E, Key::F2]).filter(|_| self.chance.u8(..6) == 0);
        key.inspect(|key| self.note(key.name()))
    }

    fn hold_any(&mut self) {
        let held = HELD[self.chance.usize(..HELD.len())];
        self.note(format!("{held:?}"));
        self.window.hold(held);
    }

    fn one_of(&mut self, list: &'static str, separator: char) -> &'static str {
        self.chance.choice(Vec::from_iter(list.split(separator))).unwrap()
    }
}
