//! What can be measured only on the real binary in a real window.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use loam_edit::Project;

use crate::display::{Display, Process};
use crate::{median, report, timed};

pub(crate) const LOAM: &str = env!("CARGO_BIN_EXE_loam-under-test");

pub(crate) fn loam(arguments: &[&str]) {
    assert!(Command::new(LOAM).args(arguments).output().unwrap().status.success(), "loam {arguments:?}");
}

pub(crate) fn measure_empty_project(directory: &Path) {
    let (path, script) = (directory.join("empty.mud"), directory.join("Door.lua"));
    loam(&["new", path.to_str().unwrap()]);
    let display = Display::start(Some(directory));
    for (name, cache_is_off) in [("no shader cache", "true"), ("shader cache", "false")] {
        let start = median(5, || {
            await_picture(directory, false);
            let started = Instant::now();
            let mut command = editor(&path);
            let _editor = Process(
                command.env("DISPLAY", &display.name).env("MESA_SHADER_CACHE_DISABLE", cache_is_off).spawn().unwrap(),
            );
            await_picture(directory, true);
            started.elapsed()
        });
        report(&format!("Start to the first picture of an empty project, {name}"), start);
    }

    std::fs::write(&script, "return { speed = 0 }").unwrap();
    // With the editor's configuration, so that the link counts as its user's.
    let mut import = Command::new(LOAM);
    import.envs(editor(&path).get_envs().filter_map(|(name, value)| Some((name, value?))));
    assert!(import.arg("import").args([&path, &script]).output().unwrap().status.success());
    let editor = display.open(editor(&path));
    println!("| Memory with an empty project | {} MB |", peak_memory_once_idle(&editor));
    let steps = || Project::open_read_only(&path).unwrap().history().steps().len();
    let reload = median(11, || {
        std::thread::sleep(Duration::from_millis(300));
        let before = steps();
        timed(|| {
            std::fs::write(&script, format!("return {{ speed = {before} }}")).unwrap();
            while steps() == before {
                std::thread::sleep(Duration::from_millis(2));
            }
        })
    });
    report("A script saved elsewhere, reloaded and durable", reload);
}

pub(crate) fn measure_memory(path: &Path, cubes: usize) {
    let display = Display::start(None);
    let editor = display.open(editor(path));
    println!("| {cubes}: peak memory of the editor | {} MB |", peak_memory_once_idle(&editor));
}

pub(crate) fn editor(project: &Path) -> Command {
    let mut command = Command::new(LOAM);
    command.arg(project).env("XDG_CONFIG_HOME", project.with_extension("config")).env_remove("WAYLAND_DISPLAY");
    command
}

/// Waits until the X server's screen does, or does not, show the viewport's blue sky.
fn await_picture(directory: &Path, is_wanted: bool) {
    use std::os::unix::fs::FileExt;
    let screen = std::fs::File::open(directory.join("Xvfb_screen0")).unwrap();
    let pixels_start = screen.metadata().unwrap().len() - 1440 * 900 * 4;
    loop {
        let mut pixel = [0; 4];
        screen.read_exact_at(&mut pixel, pixels_start + (110 * 1440 + 600) * 4).unwrap();
        if (pixel[0] > 150) == is_wanted {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// In megabytes, once the process has used no CPU for two seconds.
pub(crate) fn peak_memory_once_idle(process: &Process) -> u64 {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", process.0.id())).unwrap();
    let cpu_ticks = || {
        Vec::from_iter(read("stat").rsplit(')').next().unwrap().split_whitespace().skip(11).take(2).map(String::from))
    };
    let mut last = Vec::new();
    while std::mem::replace(&mut last, cpu_ticks()) != last {
        std::thread::sleep(Duration::from_secs(2));
    }
    let status = read("status");
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().split_whitespace().next().unwrap();
    kilobytes.parse::<u64>().unwrap() * 1024 / 1_000_000
}
