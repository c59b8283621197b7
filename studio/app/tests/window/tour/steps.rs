//! The steps that a route is written in. The head of `route.txt` lists them.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use egui::PointerButton::{Primary, Secondary};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;

use super::Visit;
use crate::controls::on_offer;
use crate::support::Window;

type Outcome<T = ()> = Result<T, String>;

const PATIENCE: Duration = Duration::from_secs(60);

impl Visit<'_> {
    pub(super) fn take(&mut self, step: &str) -> Outcome {
        let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
        match verb {
            "loam" => self.run(env!("CARGO_BIN_EXE_loam"), rest),
            "git" => self.run("git", rest),
            "write" => {
                let (file, text) = rest.split_once(": ").ok_or("it needs a file and a text")?;
                let path = self.directory.path().join(file);
                let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
                folder.and_then(|()| fs::write(&path, text.replace("\\n", "\n"))).map_err(|it| it.to_string())
            }
            "remove" => fs::remove_file(self.directory.path().join(rest)).map_err(|it| it.to_string()),
            "open" => {
                self.open(rest);
                Ok(())
            }
            "look" => self.look(rest),
            _ => use_window(self.window.as_mut().ok_or("no window is open")?, verb, rest),
        }
    }

    fn run(&self, program: &str, arguments: &str) -> Outcome {
        let (mut command, place) = (Command::new(program), self.directory.path());
        command.envs(["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"].map(|name| (name, place)));
        let output = command.current_dir(place).args(shlex::split(arguments).ok_or("a quote is open")?).output();
        let output = output.map_err(|error| error.to_string())?;
        output.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

fn use_window(window: &mut Window, verb: &str, rest: &str) -> Outcome {
    match verb {
        "click" => rest.split(" > ").try_for_each(|name| click(window, name, &[Primary]))?,
        "double-click" => click(window, rest, &[Primary; 2])?,
        "right-click" => click(window, rest, &[Secondary])?,
        "hover" => {
            let spot = reach(window, rest)?;
            window.send(Event::PointerMoved(spot));
            window.settle();
        }
        "drag" => {
            let (from, to) = rest.split_once(" > ").ok_or("it needs two places")?;
            let (from, to) = (reach(window, from)?, reach(window, to)?);
            window.drag(from, to);
        }
        "scroll" => {
            let (points, name) = rest.split_once(' ').ok_or("it needs a distance and a place")?;
            let (spot, delta) = (reach(window, name)?, vec2(0.0, -points.parse::<f32>().map_err(|it| it.to_string())?));
            let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
            window.send(Event::PointerMoved(spot));
            window.send(Event::MouseWheel { unit, delta, phase, modifiers });
            window.harness.run_steps(10);
        }
        "press" => rest.split(' ').try_for_each(|keys| press(window, keys))?,
        "type" => window.send(Event::Text(rest.to_owned())),
        "enter" => window.enter(rest),
        "palette" => crate::palette::choose(window, rest),
        "drop" => {
            let file = egui::DroppedFile { path: Some(window.path(rest)), ..Default::default() };
            window.harness.input_mut().dropped_files.push(file);
            window.settle();
        }
        "import-model" => window.import_sails(&[rest]),
        "import-texture" => window.import_stain(),
        "import-sound" => window.import_bell(),
        "import-font" => {
            window.drop_file("Title.ttf", damascene_fonts_inter::INTER_VARIABLE);
            window.settle();
        }
        "await" => {
            let start = Instant::now();
            while !window.shows(rest) {
                window.settle();
                (start.elapsed() < PATIENCE).then_some(()).ok_or("it never shows")?;
            }
        }
        _ => return Err("there is no such step".to_owned()),
    }
    Ok(())
}

fn click(window: &mut Window, name: &str, buttons: &[PointerButton]) -> Outcome {
    let spot = reach(window, name)?;
    window.click_at(spot, buttons);
    Ok(())
}

fn press(window: &mut Window, keys: &str) -> Outcome {
    let key = keys.rsplit('+').next().and_then(Key::from_name).ok_or("there is no such key")?;
    let [command, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|held| keys.contains(held));
    window.press(Modifiers { command, shift, alt, ..Modifiers::NONE }, key);
    Ok(())
}

/// Where the control of this name is, once it is scrolled into view. `NAME @X,Y` is so far across and down it.
fn reach(window: &mut Window, place: &str) -> Outcome<Pos2> {
    let (name, within) = place.split_once(" @").unwrap_or((place, "0.5,0.5"));
    let shares = within.split_once(',').and_then(|(x, y)| Some(vec2(x.parse().ok()?, y.parse().ok()?)));
    let fits = |label: &str| name.strip_suffix('*').map_or(label == name, |start| label.starts_with(start));
    let find = |window: &Window| on_offer(window).into_iter().filter(|it| fits(&it.name)).min_by_key(|it| !it.floats);
    if find(window).is_none() {
        window.harness.query_all_by_label(name).take(1).for_each(|node| node.scroll_to_me());
        window.settle();
    }
    let offered = || Vec::from_iter(on_offer(window).into_iter().map(|it| it.name).filter(|it| !it.is_empty()));
    let control = find(window).ok_or_else(|| format!("{name:?} is not among: {}", offered().join(" | ")))?;
    Ok(control.rect.lerp_inside(shares.ok_or("a spot is two numbers")?))
}
