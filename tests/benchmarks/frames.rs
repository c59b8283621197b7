//! The editor's frames, with the real renderer but no window. Waiting for the GPU to rasterise is left out.

use std::path::Path;
use std::time::Duration;

use eframe::App;
use eframe::egui_wgpu::RenderState;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use loam_edit::Project;
use loam_studio::Studio;

use crate::{median, report, timed};

pub(crate) struct Window {
    ctx: egui::Context,
    pub(crate) studio: Studio,
    gpu: RenderState,
    modifiers: Modifiers,
    dropped_files: Vec<egui::DroppedFile>,
}

const ORBIT_FRAMES: usize = 101;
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

pub(crate) fn measure(path: &Path, cubes: usize) {
    let mut window = Window::new();
    let opening = median(5, || {
        window.studio = Studio::new(&window.ctx, None, Some(window.gpu.clone()));
        window.frame([]);
        timed(|| window.open(path))
    });
    report(&format!("{cubes}: open, up to the first frame"), opening);

    let playing = median(5, || {
        let time = timed(|| {
            window.run([Event::Key {
                key: Key::F5,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: Modifiers::NONE,
            }]);
            assert!(window.studio.is_busy(), "the game should be starting");
            window.run_until_idle();
        });
        window.press(Modifiers::NONE, Key::F8);
        window.frame([]);
        time
    });
    report(&format!("{cubes}: from F5 to the game's first frame"), playing);

    // Selecting everything makes the tree unfold to one cube; the frames are measured with that cube's group open.
    report(&format!("{cubes}: select all"), window.press(Modifiers::COMMAND, Key::A) + window.frame([]));
    window.press(Modifiers::NONE, Key::F);
    window.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(window.studio.project().unwrap().selection().entities().len(), 1);
    report(&format!("{cubes}: CPU for a frame, orbiting the whole field"), window.orbit());
    window.press(Modifiers::NONE, Key::F);
    report(&format!("{cubes}: CPU for a frame, orbiting one cube"), window.orbit());
    let editing = median(51, || window.press(Modifiers::NONE, Key::H));
    report(&format!("{cubes}: CPU for a frame with an edit"), editing);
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
        let gpu = egui_kittest::wgpu::create_render_state(egui_kittest::wgpu::default_wgpu_setup());
        let ctx = egui::Context::default();
        Self {
            studio: Studio::new(&ctx, None, Some(gpu.clone())),
            ctx,
            gpu,
            modifiers: Modifiers::NONE,
            dropped_files: Vec::new(),
        }
    }

    pub(crate) fn open(&mut self, path: &Path) {
        self.studio.open(&self.ctx, Project::open(path).unwrap());
        self.run([]);
        self.run_until_idle();
    }

    pub(crate) fn close(&mut self) {
        self.studio = Studio::new(&self.ctx, None, Some(self.gpu.clone()));
        self.frame([]);
    }

    fn run_until_idle(&mut self) {
        while self.studio.is_busy() {
            std::thread::sleep(Duration::from_millis(2));
            self.run([]);
        }
    }

    /// Runs frames until background work is done. Gives how long that took, and the longest frame.
    pub(crate) fn settle(&mut self) -> (Duration, Duration) {
        let (start, mut longest) = (std::time::Instant::now(), self.frame([]));
        while self.studio.is_busy() {
            std::thread::sleep(Duration::from_millis(8));
            longest = longest.max(self.frame([]));
        }
        (start.elapsed(), longest)
    }

    /// Types into the palette, and gives what [`Window::settle`] does for its search. Enter then takes the best match.
    pub(crate) fn search_palette(&mut self, text: &str) -> (Duration, Duration) {
        // A dialog that has just closed still holds the keyboard for a frame.
        self.frame([]);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        (0..3).for_each(|_| _ = self.frame([]));
        let typing = self.frame([Event::Text(text.into())]);
        let (time, longest) = self.settle();
        (typing + time, typing.max(longest))
    }

    fn orbit(&mut self) -> Duration {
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
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }))
    }

    pub(crate) fn frame(&mut self, events: impl Into<Vec<Event>>) -> Duration {
        let time = timed(|| self.run(events));
        self.gpu.device.poll(eframe::wgpu::PollType::wait_indefinitely()).unwrap();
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
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
    }
}
