//! A tour of the window's panels, dialogs, menus and empty states. `route.txt` says where it goes.

mod flaws;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui_wgpu::WgpuSetup;
use egui::{Color32, Vec2, vec2};
use egui_kittest::Harness;
use loam_edit::Project;
use loam_studio::Studio;
use loam_ui_assets::Tokens;
use tempfile::TempDir;

use crate::support::Window;

/// It has `route.txt`, and in `props` the files with which each visit starts.
const FOLDER: &str = "tests/window/tour";

struct Screen {
    size: Vec2,
    scale: f32,
    is_light: bool,
    /// Where the pictures go. Without it, nothing is rendered.
    album: Option<PathBuf>,
}

struct Visit<'a> {
    screen: &'a Screen,
    name: &'a str,
    directory: Arc<TempDir>,
    window: Option<Window>,
    flaws: Vec<String>,
}

/// What these show depends on the clock, on Git's settings or on the build, or is code and messages of any length.
const ONLY_PICTURED: [&str; 7] = ["scripts", "outside", "play", "players", "team", "mishaps", "game"];

#[test]
fn at_720p_nothing_is_cut_off_or_nameless() {
    let screen = Screen { size: vec2(1280.0, 720.0), scale: 1.0, is_light: false, album: None };
    let flaws = tour(Path::new(FOLDER), &screen, |name| !ONLY_PICTURED.contains(&name));
    assert!(flaws.is_empty(), "{}", flaws.join("\n"));
}

#[test]
#[ignore = "it takes pictures; './dev screenshots' runs it"]
fn screenshots() {
    let setting = |name, usual: &str| std::env::var(name).unwrap_or_else(|_| usual.to_owned());
    let (size, scale, theme) =
        (setting("TOUR_SIZE", "1280x720"), setting("TOUR_SCALE", "1"), setting("TOUR_THEME", "dark"));
    let (width, height) = size.split_once('x').expect("a size such as 1280x720");
    assert!(matches!(theme.as_str(), "dark" | "light"), "the theme is dark or light");
    let album = Path::new(&setting("TOUR_OUT", "../../target/screenshots")).join(format!("{size}-{scale}-{theme}"));
    fs::create_dir_all(&album).unwrap();
    println!("The pictures go to {}", album.canonicalize().unwrap().display());
    let screen = Screen {
        size: vec2(width.parse().unwrap(), height.parse().unwrap()),
        scale: scale.parse().unwrap(),
        is_light: theme == "light",
        album: Some(album).filter(|_| std::env::var_os("TOUR_NO_PICTURES").is_none()),
    };
    let wanted = setting("TOUR_VISITS", "");
    let is_wanted = |name: &str| wanted.is_empty() || wanted.split(',').any(|it| it == name);
    tour(Path::new(&setting("TOUR_FOLDER", FOLDER)), &screen, is_wanted).iter().for_each(|flaw| println!("{flaw}"));
}

/// Gives the flaws that it saw, and the steps that it could not take.
fn tour(folder: &Path, screen: &Screen, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let route = fs::read_to_string(folder.join("route.txt")).unwrap();
    let mut flaws = Vec::new();
    for (name, steps) in route.split("\nvisit ").skip(1).filter_map(|visit| visit.split_once('\n')) {
        if !is_wanted(name) {
            continue;
        }
        let directory = Arc::new(TempDir::new().unwrap());
        for prop in fs::read_dir(folder.join("props")).unwrap().flatten() {
            fs::copy(prop.path(), directory.path().join(prop.file_name())).unwrap();
        }
        let mut visit = Visit { screen, name, directory, window: None, flaws: Vec::new() };
        for step in steps.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Err(cause) = visit.take(step) {
                visit.flaws.push(format!("{name}: '{step}' failed: {cause}"));
            }
        }
        flaws.append(&mut visit.flaws);
    }
    flaws
}

impl Visit<'_> {
    /// Without a project, the start page shows.
    fn open(&mut self, project: &str) {
        self.window = None;
        let (screen, directory) = (self.screen, self.directory.clone());
        let preferences = directory.path().join("preferences.ron");
        let stored = format!("(script_editor: \"true\", tools: (light_theme: {}))", screen.is_light);
        fs::write(&preferences, stored).unwrap();
        let mut builder = Harness::builder().with_size(screen.size).with_pixels_per_point(screen.scale);
        if screen.album.is_some() {
            builder = builder.wgpu_setup(graphics());
        }
        let harness = builder.with_step_dt(0.02).build_eframe(|context| {
            let mut studio = Studio::new(&context.egui_ctx, Some(preferences), context.wgpu_render_state.clone());
            if screen.album.is_some() {
                studio.keep_thumbnails_in(directory.path().join(".thumbnails"));
            }
            if !project.is_empty() {
                studio.open(&context.egui_ctx, Project::open(&directory.path().join(project)).unwrap());
            }
            studio
        });
        self.window.insert(Window { harness, directory }).settle();
    }

    fn look(&mut self, sight: &str) -> Result<(), String> {
        let name = format!("{}-{}", self.name, sight.replace(' ', "-"));
        let window = self.window.as_mut().ok_or("no window is open")?;
        self.flaws.extend(flaws::of(window).into_iter().map(|flaw| format!("{name}: {flaw}")));
        let Some(album) = &self.screen.album else { return Ok(()) };
        let mut picture = window.harness.render()?;
        // A real window is cleared to this colour, and the harness to none.
        let ground = Tokens::of(&window.harness.ctx).window;
        for pixel in picture.pixels_mut().filter(|pixel| pixel.0[3] < u8::MAX) {
            let [red, green, blue, alpha] = pixel.0;
            pixel.0 = ground.blend(Color32::from_rgba_premultiplied(red, green, blue, alpha)).to_array();
        }
        picture.save(album.join(name + ".png")).map_err(|error| error.to_string())
    }
}

fn graphics() -> WgpuSetup {
    let mut setup = egui_kittest::wgpu::default_wgpu_setup();
    if let WgpuSetup::CreateNew(new) = &mut setup {
        new.device_descriptor = Arc::new(loam_render::device_descriptor);
        new.instance_descriptor.flags = wgpu::InstanceFlags::empty();
    }
    setup
}
