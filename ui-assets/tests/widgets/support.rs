use egui::{Event, Id, Key, Modifiers, Pos2, Shape, Ui, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use loam_ui_assets::code_editor::{CodeEditor, Decorations, Marker};

pub(crate) fn harness<State>(state: State, show: impl FnMut(&mut Ui, &mut State) + 'static) -> Harness<'static, State> {
    sized_harness(egui::vec2(640.0, 400.0), state, show)
}

pub(crate) fn sized_harness<State>(
    size: Vec2,
    state: State,
    mut show: impl FnMut(&mut Ui, &mut State) + 'static,
) -> Harness<'static, State> {
    let frame = move |ui: &mut Ui, state: &mut State| {
        if ui.ctx().cumulative_pass_nr() == 0 {
            loam_ui_assets::install(ui.ctx());
        } else {
            show(ui, state);
        }
    };
    let builder = Harness::builder().with_size(size).with_step_dt(1.0 / 60.0).with_max_steps(200);
    let mut harness = builder.build_ui_state(frame, state);
    harness.run();
    harness
}

/// Each action runs until the window is idle again.
pub(crate) trait User {
    fn click(&mut self, label: &str);
    fn click_at(&mut self, position: Pos2);
    fn write(&mut self, text: &str);
    fn press(&mut self, key: Key);
    fn chord(&mut self, modifiers: Modifiers, key: Key);
    fn send(&mut self, event: Event);
    fn painted(&self) -> Vec<std::sync::Arc<egui::Galley>>;
    fn shows(&self, text: &str) -> bool {
        self.painted().iter().any(|galley| galley.text() == text)
    }
}

impl<State> User for Harness<'_, State> {
    fn click(&mut self, label: &str) {
        self.get_by_label(label).click();
        self.run();
    }

    fn click_at(&mut self, pos: Pos2) {
        self.hover_at(pos);
        for pressed in [true, false] {
            let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
            self.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.step();
    }

    fn write(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' => self.key_press(Key::Enter),
                _ => self.event(Event::Text(character.into())),
            }
        }
        self.run();
    }

    fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.run();
    }

    fn send(&mut self, event: Event) {
        self.event(event);
        self.run();
    }

    fn painted(&self) -> Vec<std::sync::Arc<egui::Galley>> {
        let galley = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.clone()),
            _ => None,
        };
        self.output().shapes.iter().filter_map(galley).collect()
    }
}

pub(crate) struct Script {
    pub editor: CodeEditor,
    pub markers: Vec<Marker>,
    pub changes: usize,
    pub has_focus: bool,
    /// Key presses that the editor left for the rest of the window.
    pub unconsumed: Vec<Key>,
}

/// An editor that has the keyboard, with the cursor at the start.
pub(crate) fn editor(text: &str) -> Harness<'static, Script> {
    let mut editor = CodeEditor::new(text);
    editor.focus();
    let script = Script { editor, markers: Vec::new(), changes: 0, has_focus: false, unconsumed: Vec::new() };
    harness(script, |ui, script| {
        script.editor.toolbar(ui, |_| (), |_| ());
        let response =
            script.editor.show(ui, Id::new("script"), Decorations { markers: &script.markers, ..Default::default() });
        script.changes += usize::from(response.changed);
        script.has_focus = response.has_focus;
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Key { key, pressed: true, .. } = event {
                script.unconsumed.push(key);
            }
        }
    })
}

pub(crate) fn text(harness: &Harness<'_, Script>) -> String {
    harness.state().editor.text()
}
