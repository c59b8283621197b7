//! Typing in the middle of a long script in the whole editor, with completion, call tips, warnings and drafts at work.

use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use loam_edit::{Command, Project};

use crate::frames::Window;
use crate::report;

const LINES: usize = 20_000;
const IN_THE_TEXT: Pos2 = pos2(900.0, 330.0);
const TYPED: &str = "local near = self.world:FindAll(\"Long\", self.transform.position)";
/// Each frame moves the window's clock on by as much.
const BETWEEN_FRAMES: Duration = Duration::from_millis(16);
/// That makes some 15 keys a second.
const FRAMES_BETWEEN_KEYS: usize = 3;

pub(crate) fn measure(directory: &Path) {
    let mut window = with_long_script(&directory.join("scripting.mud"));
    window.press(Modifiers::COMMAND, Key::G);
    settle(&mut window);
    window.frame([Event::Text((LINES / 2).to_string())]);
    window.press(Modifiers::NONE, Key::Enter);
    settle(&mut window);
    window.press(Modifiers::NONE, Key::End);

    let (mut keys, mut others) = (Vec::new(), Vec::new());
    for _ in 0..4 {
        keys.push(window.press(Modifiers::NONE, Key::Enter));
        for letter in TYPED.chars() {
            std::thread::sleep(BETWEEN_FRAMES);
            keys.push(window.frame([Event::Text(letter.into())]));
            for _ in 0..FRAMES_BETWEEN_KEYS {
                std::thread::sleep(BETWEEN_FRAMES);
                others.push(window.frame([]));
            }
        }
        others.extend(settle(&mut window));
    }
    others.extend(&keys);
    keys.sort();
    others.sort();
    report("Typing in 20,000 lines: CPU for the median frame with a key", keys[keys.len() / 2]);
    report("Typing in 20,000 lines: the 99th percentile of all frames", others[others.len() * 99 / 100]);
    report("Typing in 20,000 lines: the longest frame", others[others.len() - 1]);

    window.press(Modifiers::NONE, Key::Enter);
    window.frame([Event::Text("self.spe".to_owned())]);
    settle(&mut window);
    window.press(Modifiers::NONE, Key::Tab);
    let project = window.studio.project().unwrap();
    let key = project.assets().find("Long").unwrap();
    settle(&mut window);
    let draft = window.studio.project().unwrap().local(&format!("draft/{key}")).unwrap();
    let draft = String::from_utf8_lossy(&draft);
    assert_eq!(draft.matches(TYPED).count(), 4, "the typing should be in the stored draft");
    assert!(draft.contains("    self.speed\n"), "the field should have been completed");
}

/// The Search panel opens it, and stays on show to search again after each key.
fn with_long_script(path: &Path) -> Window {
    let method = |number| {
        format!(
            "\nfunction Long:Step{number}(dt)\n    local way = self.transform.position * self.speed * dt\n    self._gone = way:Length() + {number}\nend\n"
        )
    };
    let text = format!(
        "local Long = {{ speed = Field.Number(1) }}\n{}return Long\n",
        String::from_iter((0..LINES / 5).map(method))
    );
    let mut project = Project::create(path).unwrap();
    project.run(Command::new("Add", move |transaction| transaction.create_script(None, "Long", &text))).unwrap();
    project.close().unwrap();

    let mut window = Window::new();
    window.open(path);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    settle(&mut window);
    window.frame([Event::Text("return Long".to_owned())]);
    settle(&mut window);
    window.press(Modifiers::NONE, Key::Enter);
    settle(&mut window);
    let (pos, button, modifiers) = (IN_THE_TEXT, PointerButton::Primary, Modifiers::NONE);
    window.frame([Event::PointerMoved(pos)]);
    for pressed in [true, false] {
        window.frame([Event::PointerButton { pos, button, pressed, modifiers }]);
    }
    settle(&mut window);
    window
}

/// Runs frames in real time until nothing is pending, and returns what each cost.
fn settle(window: &mut Window) -> Vec<Duration> {
    let mut times = Vec::new();
    while times.len() < 12 || window.studio.is_busy() {
        std::thread::sleep(BETWEEN_FRAMES);
        times.push(window.frame([]));
    }
    times
}
