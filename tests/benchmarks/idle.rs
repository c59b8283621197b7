//! What the real window costs while nobody touches it.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::display::{Display, Process};
use crate::process::{editor, loam};

const SECONDS: u64 = 5;
/// Linux counts processor time in these.
const TICK_MILLISECONDS: u64 = 10;

pub(crate) fn measure(directory: &Path) {
    let display = Display::start(None);
    for template in ["empty", "platformer"] {
        let path = directory.join(format!("idle-{template}.mud"));
        loam(&["new", path.to_str().unwrap(), "--template", template]);
        let editor = display.open(editor(&path));
        report_rest(&format!("Idle on the {template} template"), &editor);
        if template == "platformer" {
            display.xdotool(&["key", "F5"]);
            sleep(Duration::from_secs(3));
            assert!(usage_over(&editor, 1)[1] > 30, "the game should be running");
            display.xdotool(&["key", "F8"]);
            report_rest("Idle there after Play has stopped", &editor);
        }
    }
}

/// It first waits, for up to a minute, until the editor has nearly nothing to do.
fn report_rest(state: &str, editor: &Process) {
    (0..30).find(|_| usage_over(editor, 2)[0] <= 2);
    sleep(Duration::from_secs(2));
    let [ticks, wakes] = usage_over(editor, SECONDS);
    println!("| {state}, over {SECONDS} s | {} ms of CPU, {wakes} wake-ups |", ticks * TICK_MILLISECONDS);
}

/// Ticks of processor time, and how often a thread went to sleep.
fn usage_over(editor: &Process, seconds: u64) -> [u64; 2] {
    let before = usage(editor);
    sleep(Duration::from_secs(seconds));
    let after = usage(editor);
    [0, 1].map(|part| after[part].saturating_sub(before[part]))
}

fn usage(editor: &Process) -> [u64; 2] {
    let folder = Path::new("/proc").join(editor.0.id().to_string());
    let stat = std::fs::read_to_string(folder.join("stat")).unwrap();
    let ticks = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
    let wakes = std::fs::read_dir(folder.join("task")).unwrap().filter_map(|thread| {
        let status = std::fs::read_to_string(thread.ok()?.path().join("status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse::<u64>().ok())
    });
    [ticks.map(|ticks| ticks.parse::<u64>().unwrap()).sum(), wakes.sum()]
}
