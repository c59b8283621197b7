//! A source file of 2 GB that does not compress. `bulk MEGABYTES` takes another size. It needs about 12 GB of disk.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use loam_edit::{Project, SaveState};

use crate::frames::Window;
use crate::process::LOAM;
use crate::{report, timed};

pub(crate) fn measure(directory: &Path, size: Option<&String>) {
    let megabytes = size.map_or(2048, |size| size.parse().unwrap());
    let paths = ["bulk.mud", "huge.blend", "out.blend", "bulk copy.mud"].map(|name| directory.join(name));
    let [project, source, out, copy] = paths.each_ref().map(|path| path.to_str().unwrap());
    let (mut file, mut random, mut block) =
        (File::create(source).unwrap(), fastrand::Rng::with_seed(1), vec![0; 1 << 20]);
    for _ in 0..megabytes {
        random.fill(&mut block);
        file.write_all(&block).unwrap();
    }
    drop(file);

    crate::process::loam(&["new", project]);
    let commands: [&[&str]; 6] = [
        &["import", project, source, "--source"],
        &["undo", project],
        &["redo", project],
        &["check", project],
        &["compact", project],
        &["export", project, "Sources/huge", out],
    ];
    for arguments in commands {
        let (time, memory) = watch(arguments);
        println!("| {megabytes} MB: `loam {}` | {:.2} s, {memory} MB |", arguments[0], time.as_secs_f64());
    }
    assert_eq!(fs::metadata(out).unwrap().len(), megabytes << 20);
    fs::remove_file(out).unwrap();

    let mut opened = None;
    report(&format!("{megabytes} MB: open the project"), timed(|| opened = Project::open(project.as_ref()).ok()));
    let mut opened = opened.unwrap();
    report(&format!("{megabytes} MB: save a copy"), timed(|| _ = opened.save_copy(copy.as_ref()).unwrap()));
    fs::remove_file(copy).unwrap();
    opened.allow_source(opened.assets().find("Sources/huge").unwrap());
    opened.close().unwrap();
    let longest = longest_frame_while_reloading(project.as_ref(), source.as_ref());
    report(&format!("{megabytes} MB: the longest frame while the window takes in a new save of it"), longest);
    [project, source].into_iter().for_each(|path| fs::remove_file(path).unwrap());
}

/// How long a command takes, and its peak memory in megabytes as last seen.
fn watch(arguments: &[&str]) -> (Duration, u64) {
    let (start, mut kilobytes) = (Instant::now(), 0);
    let mut child = Command::new(LOAM).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        kilobytes = peak.unwrap_or(kilobytes);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "loam {arguments:?}");
    (start.elapsed(), kilobytes * 1024 / 1_000_000)
}

fn longest_frame_while_reloading(project: &Path, source: &Path) -> Duration {
    let mut window = Window::new();
    window.open(project);
    (0..3).for_each(|_| _ = window.frame([]));
    let steps = window.studio.project().unwrap().history().applied();
    File::options().append(true).open(source).unwrap().write_all(b"more").unwrap();
    let is_stored = |project: &Project| project.history().applied() > steps && project.save_state() == SaveState::Saved;
    let (start, mut longest) = (Instant::now(), Duration::ZERO);
    while !is_stored(window.studio.project().unwrap()) {
        assert!(start.elapsed() < Duration::from_secs(600), "the new save should be taken in");
        std::thread::sleep(Duration::from_millis(50));
        longest = longest.max(window.frame([]));
    }
    longest
}
