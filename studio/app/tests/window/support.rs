use std::path::PathBuf;
use std::sync::Arc;

use egui::{Event, Key as Button, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use loam_edit::{Command, Project};
use loam_scene::{Entity, Key, Library, Value, World};
use loam_studio::Studio;
use tempfile::TempDir;

pub(crate) struct Window {
    pub(crate) harness: Harness<'static, Studio>,
    pub(crate) directory: Arc<TempDir>,
}

impl Window {
    /// An editor on a project that has these classes, after this Lua has run with `world` and `cube(name, x, parent)`.
    pub(crate) fn with(scripts: &'static [(&str, &str)], lua: &str) -> Self {
        let directory = Arc::new(TempDir::new().unwrap());
        let mut project = Project::create(&directory.path().join("p.mud")).unwrap();
        let add_scripts = Command::new("Add scripts", |transaction| {
            scripts.iter().try_for_each(|(name, text)| transaction.create_script(None, name, text).map(drop))
        });
        project.run(add_scripts).unwrap();
        let prelude = "local world = Editor.OpenWorld('Worlds/Main')
            local function cube(name, x, parent)
                local made = world:CreateEntity(name, parent)
                made.transform.position = Math.Vector3(x or 0, 0, 0)
                made:CreateComponent('Mesh')
                return made
            end ";
        let (mut project, result) = project.run_script("setup", &format!("{prelude}{lua}"), &[], |_| ());
        result.unwrap();
        project.forget_history();
        project.flush().unwrap();
        Self::on(directory, Some(project))
    }

    pub(crate) fn on(directory: Arc<TempDir>, project: Option<Project>) -> Self {
        let preferences = directory.path().join("preferences.ron");
        let harness = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.02).build_eframe(|context| {
            let mut studio = Studio::new(&context.egui_ctx, Some(preferences), None);
            project.into_iter().for_each(|project| studio.open(&context.egui_ctx, project));
            studio
        });
        let mut window = Self { harness, directory };
        window.settle();
        window
    }

    /// Ends the editor with no chance to tidy up, and starts another on the same project.
    pub(crate) fn crash_and_reopen(mut self) -> Self {
        self.settle();
        let (directory, path) = (self.directory.clone(), self.path("p.mud"));
        drop(self);
        Self::on(directory, Some(Project::open(&path).unwrap()))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Runs frames until background work is done and the next click cannot count as a double click.
    pub(crate) fn settle(&mut self) {
        self.harness.run_steps(2);
        while self.harness.state().is_busy() {
            std::thread::yield_now();
            self.harness.step();
        }
        let time = self.harness.ctx.input(|input| input.time);
        self.harness.input_mut().time = Some(time + 1.0);
        self.harness.step();
        self.harness.input_mut().time = None;
        self.harness.run_steps(2);
        // The editor outlives a panic, but a test must not.
        assert!(!self.shows("bug in Loam") || self.shows("(provoked)"), "the editor has panicked");
    }

    pub(crate) fn project(&self) -> &Project {
        self.harness.state().project().unwrap()
    }

    pub(crate) fn world(&self) -> Arc<World> {
        self.project().assets().world(self.project().selection().world().unwrap()).unwrap()
    }

    #[track_caller]
    pub(crate) fn key_of(&self, name: &str) -> Key {
        self.world().entities().find(|(_, entity)| entity.name() == name).unwrap_or_else(|| panic!("no {name}")).0
    }

    #[track_caller]
    pub(crate) fn entity(&self, name: &str) -> Arc<Entity> {
        self.world().entity(self.key_of(name)).unwrap().clone()
    }

    /// The value in force of a field of the entity's last component.
    pub(crate) fn field(&self, entity: &str, field: &str) -> Value {
        let component = self.entity(entity).components.last().unwrap().clone();
        self.project().assets().class(&component.class).unwrap().value(&component.values, field)
    }

    /// The paths of the entities, in tree order.
    pub(crate) fn tree(&self) -> String {
        let world = self.world();
        Vec::from_iter(world.walk(None).map(|key| world.path(key))).join(", ")
    }

    pub(crate) fn selected(&self) -> Vec<String> {
        let world = self.world();
        let mut names = Vec::from_iter(self.project().selection().entities().iter().map(|key| world.path(*key)));
        names.sort();
        names
    }

    /// The labels of the applied steps.
    pub(crate) fn steps(&self) -> Vec<&str> {
        let history = self.project().history();
        history.steps()[..history.applied()].iter().map(|step| step.label.as_str()).collect()
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The middle of the widget with this label.
    #[track_caller]
    pub(crate) fn find(&self, label: &str) -> Pos2 {
        let middles = self.harness.query_all_by_label(label).map(|node| node.rect().center());
        let last_in_view = middles.max_by_key(|middle| self.harness.ctx.content_rect().contains(*middle));
        last_in_view.unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
    }

    pub(crate) fn on_screen(&self, point: Vec3) -> Pos2 {
        self.harness.state().screen_position(point).unwrap()
    }

    pub(crate) fn hold(&mut self, modifiers: Modifiers) {
        self.harness.input_mut().modifiers = modifiers;
    }

    pub(crate) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.input().modifiers;
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.step();
    }

    pub(crate) fn click_at(&mut self, pos: Pos2, buttons: &[PointerButton]) {
        for &button in buttons {
            self.button(pos, button, true);
            self.button(pos, button, false);
        }
        self.settle();
    }

    /// Clicks each of these widgets in turn.
    #[track_caller]
    pub(crate) fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.click_at(self.find(label), &[PointerButton::Primary]);
        }
    }

    #[track_caller]
    pub(crate) fn double_click(&mut self, label: &str) {
        self.click_at(self.find(label), &[PointerButton::Primary; 2]);
    }

    /// Clicks the first row, and the others with Ctrl held.
    #[track_caller]
    pub(crate) fn select(&mut self, rows: &[&str]) {
        self.click(&rows[..1]);
        self.hold(Modifiers::COMMAND);
        self.click(&rows[1..]);
        self.hold(Modifiers::NONE);
    }

    pub(crate) fn begin_drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.button(from, button, true);
        (1..=5).for_each(|step| self.harness.event(Event::PointerMoved(from.lerp(to, step as f32 / 5.0))));
        self.harness.run_steps(2);
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.begin_drag(from, to, PointerButton::Primary);
        self.release(to);
    }

    pub(crate) fn release(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, false);
        self.settle();
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Button) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    /// Types over whatever the focused field holds, and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Button::A);
        self.send(Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Button::Enter);
    }

    #[track_caller]
    pub(crate) fn fill_in(&mut self, label: &str, text: &str) {
        self.click(&[label]);
        self.enter(text);
    }

    pub(crate) fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Button::Z);
    }
}
