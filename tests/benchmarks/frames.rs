//! The editor's frames, with the real renderer but no window. Waiting for the GPU to rasterise is left out.

use std::path::Path;
use std::time::Duration;

use eframe::App;
use eframe::egui_wgpu::RenderState;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, pos2, vec2};
use loam_edit::Project;
use loam_studio::Studio;

use crate::{median, report, timed};

pub(crate) struct Window {
    ctx: egui::Context,
    pub(crate) studio: Studio,
    gpu: Option<RenderState>,
    modifiers: Modifiers,
    dropped_files: Vec<egui::DroppedFile>,
    /// A text, and where it was painted.
    sought: Option<(String, Vec<Pos2>)>,
}

const ORBIT_FRAMES: usize = 41;
const IN_VIEWPORT: Pos2 = pos2(700.0, 330.0);

/// The one figure here that includes rasterising the viewport.
pub(crate) fn measure_template(directory: &Path) {
    let path = directory.join("courtyard.mud");
    crate::process::loam(&["new", path.to_str().unwrap(), "--template", "courtyard"]);
    let mut window = Window::new();
    window.open(&path);
    window.orbit();
    report(
        "The courtyard while orbiting: a frame with the viewport rasterised",
        timed(|| _ = window.orbit()) / ORBIT_FRAMES as u32,
    );
}

/// On the field, with its tree unfolded.
pub(crate) fn measure(window: &mut Window, cubes: usize) {
    window.press(Modifiers::NONE, Key::F);
    window.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(window.project().selection().entities().len(), 1);
    report(&format!("{cubes}: CPU for a frame, orbiting the whole field"), window.orbit());
    window.go_to(&format!("e{}", cubes / 2 + 450));
    report(&format!("{cubes}: CPU for a frame, orbiting one cube"), window.orbit());
    let editing = median(20, || window.press(Modifiers::NONE, Key::H));
    report(&format!("{cubes}: CPU for a frame with an edit"), editing);

    let playing = median(3, || {
        let time = timed(|| {
            window.run(key_press(Modifiers::NONE, Key::F5));
            assert!(window.studio.is_busy(), "the game should be starting");
            window.run_until_idle();
        });
        window.press(Modifiers::NONE, Key::F8);
        window.settle();
        time
    });
    report(&format!("{cubes}: from F5 to the game's first frame"), playing);
}

pub(crate) fn key_press(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

pub(crate) fn click(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

/// From dropping a file on the window until it is stored, and a second more for whatever follows.
pub(crate) fn longest_while_importing(project: &Path, file: &Path) -> Duration {
    let mut window = Window::new();
    window.open(project);
    window.frame([]);
    window.dropped_files.push(egui::DroppedFile { path: Some(file.to_owned()), ..Default::default() });
    let (mut longest, mut idle_frames) = (Duration::ZERO, 0);
    while idle_frames < 60 {
        longest = longest.max(timed(|| window.run([])));
        idle_frames += u32::from(!window.studio.is_busy());
        std::thread::sleep(Duration::from_millis(16));
    }
    assert_eq!(window.studio.project().unwrap().assets().of_kind(loam_scene::AssetKind::Mesh).len(), 1);
    longest
}

impl Window {
    pub(crate) fn new() -> Self {
        Self::on(Some(egui_kittest::wgpu::create_render_state(egui_kittest::wgpu::default_wgpu_setup())))
    }

    /// It does all but draw the viewport's picture.
    pub(crate) fn without_picture() -> Self {
        Self::on(None)
    }

    fn on(gpu: Option<RenderState>) -> Self {
        let (ctx, modifiers, dropped_files, sought) = Default::default();
        Self { studio: Studio::new(&ctx, None, gpu.clone()), ctx, gpu, modifiers, dropped_files, sought }
    }

    pub(crate) fn project(&self) -> &Project {
        self.studio.project().unwrap()
    }

    pub(crate) fn active_name(&self) -> String {
        let selection = self.project().selection();
        let world = self.project().assets().world(selection.world().unwrap()).unwrap();
        world.entity(selection.active().unwrap()).unwrap().name().to_owned()
    }

    /// Closes what is open, and tells how long opening took.
    pub(crate) fn reopen(&mut self, path: &Path) -> Duration {
        self.close();
        timed(|| self.open(path))
    }

    /// It leaves everything selected.
    pub(crate) fn unfold_tree(&mut self) {
        for (modifiers, key) in [(Modifiers::COMMAND, Key::A), (Modifiers::NONE, Key::ArrowRight)] {
            self.press(modifiers, key);
            self.settle();
        }
    }

    /// Selects and frames an entity, by way of the tree's search.
    pub(crate) fn go_to(&mut self, name: &str) {
        let field = self.find("Search entities");
        self.click(field);
        // In capitals, so that the field's own text is not taken for the row.
        self.frame([Event::Text(name.to_uppercase())]);
        self.settle();
        let row = self.find(name);
        self.click(row);
        self.clear_field(field);
        self.press(Modifiers::NONE, Key::F);
        self.settle();
        assert_eq!(self.active_name(), name);
    }

    /// The middle of the leftmost place where this text is shown.
    pub(crate) fn find(&mut self, text: &str) -> Pos2 {
        self.sought = Some((text.to_owned(), Vec::new()));
        self.frame([]);
        let places = self.sought.take().unwrap().1;
        places.into_iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_else(|| panic!("{text} is not shown"))
    }

    pub(crate) fn click(&mut self, at: Pos2) {
        for event in [Event::PointerMoved(at), click(at, true), click(at, false)] {
            self.frame([event]);
        }
        self.settle();
    }

    pub(crate) fn clear_field(&mut self, field: Pos2) {
        self.click(field);
        self.press(Modifiers::COMMAND, Key::A);
        self.press(Modifiers::NONE, Key::Backspace);
        self.press(Modifiers::NONE, Key::Enter);
        self.settle();
    }

    pub(crate) fn hold(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.modifiers = modifiers;
        act(self);
        self.modifiers = Modifiers::NONE;
    }

    /// Waits for all that goes on in the background, saving included.
    pub(crate) fn settle(&mut self) {
        self.project().flush().unwrap();
        (0..2).for_each(|_| _ = self.frame([]));
        self.run_until_idle();
        self.frame([]);
    }

    pub(crate) fn open(&mut self, path: &Path) {
        self.studio.open(&self.ctx, Project::open(path).unwrap());
        self.run([]);
        while self.studio.is_busy() {
            std::thread::sleep(Duration::from_millis(10));
            self.run([]);
        }
    }

    pub(crate) fn close(&mut self) {
        self.studio = Studio::new(&self.ctx, None, self.gpu.clone());
        self.frame([]);
    }

    pub(crate) fn run_until_idle(&mut self) {
        while self.studio.is_busy() {
            std::thread::sleep(Duration::from_millis(2));
            self.run([]);
        }
    }

    /// Runs frames until background work is done. Gives how long that took, and the longest frame.
    pub(crate) fn time_until_idle(&mut self) -> (Duration, Duration) {
        let (start, mut longest) = (std::time::Instant::now(), self.frame([]));
        while self.studio.is_busy() {
            std::thread::sleep(Duration::from_millis(8));
            longest = longest.max(self.frame([]));
        }
        (start.elapsed(), longest)
    }

    /// Types into the palette, and gives what [`Window::time_until_idle`] does for its search. Enter then takes the best match.
    pub(crate) fn search_palette(&mut self, text: &str) -> (Duration, Duration) {
        // A dialog that has just closed still holds the keyboard for a frame.
        self.frame([]);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        (0..3).for_each(|_| _ = self.frame([]));
        let typing = self.frame([Event::Text(text.into())]);
        let (time, longest) = self.time_until_idle();
        (typing + time, typing.max(longest))
    }

    pub(crate) fn orbit(&mut self) -> Duration {
        self.modifiers = Modifiers::ALT;
        let button = |pressed| Event::PointerButton {
            pos: IN_VIEWPORT,
            button: PointerButton::Middle,
            pressed,
            modifiers: Modifiers::ALT,
        };
        self.frame([Event::PointerMoved(IN_VIEWPORT)]);
        self.frame([button(true)]);
        let around = |studio: &Studio| [-1e6, 1e6].map(|x| studio.screen_position(glam::Vec3::X * x));
        let (mut at, before) = (IN_VIEWPORT, around(&self.studio));
        let time = median(ORBIT_FRAMES, || {
            at.x += 2.0;
            self.frame([Event::PointerMoved(at)])
        });
        assert_ne!(around(&self.studio), before, "the camera should have moved");
        self.frame([button(false)]);
        self.modifiers = Modifiers::NONE;
        time
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        self.frame(key_press(modifiers, key))
    }

    pub(crate) fn frame(&mut self, events: impl Into<Vec<Event>>) -> Duration {
        let time = timed(|| self.run(events));
        self.gpu.iter().for_each(|gpu| _ = gpu.device.poll(eframe::wgpu::PollType::wait_indefinitely()).unwrap());
        time
    }

    fn run(&mut self, events: impl Into<Vec<Event>>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0)));
        let dropped_files = std::mem::take(&mut self.dropped_files);
        let input = RawInput {
            screen_rect,
            dropped_files,
            events: events.into(),
            modifiers: self.modifiers,
            ..RawInput::default()
        };
        let mut frame = eframe::Frame::_new_kittest();
        let output = self.ctx.run_ui(input, |ui| {
            self.studio.logic(ui.ctx(), &mut frame);
            self.studio.ui(ui, &mut frame);
        });
        if let Some((sought, places)) = &mut self.sought {
            places.extend(output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) if text.galley.text() == sought => Some(text.visual_bounding_rect().center()),
                _ => None,
            }));
        }
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
    }
}
