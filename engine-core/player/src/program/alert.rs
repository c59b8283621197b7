//! Messages for a person who has no terminal. The system shows them, since the trouble may be with graphics itself.

use std::thread::JoinHandle;

/// Dropping it waits for the dialogs that would end with this process.
pub(super) struct Alerts {
    pub(super) title: String,
    is_on: bool,
    dialogs: Vec<JoinHandle<()>>,
}

const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 400;

/// Shows one message, and waits if it would end with this process.
pub fn alert(title: &str, message: &str) {
    Alerts::new(title.to_owned(), true).show(message);
}

impl Alerts {
    pub(super) fn new(title: String, is_on: bool) -> Self {
        Self { title, is_on, dialogs: Vec::new() }
    }

    /// Never waits.
    pub(super) fn show(&mut self, message: &str) {
        if self.is_on {
            let shortened = |line: &str| String::from_iter(line.chars().filter(|c| *c != '\0').take(LONGEST_LINE));
            let message = Vec::from_iter(message.lines().take(MOST_LINES).map(shortened)).join("\n");
            self.dialogs.extend(open_dialog(&self.title, &message));
        }
    }
}

impl Drop for Alerts {
    fn drop(&mut self) {
        self.dialogs.drain(..).for_each(|dialog| drop(dialog.join()));
    }
}

#[cfg(windows)]
fn open_dialog(title: &str, message: &str) -> Option<JoinHandle<()>> {
    let (title, message) = (title.to_owned(), message.to_owned());
    std::thread::Builder::new().spawn(move || super::windows::message_box(&title, &message)).ok()
}

/// Starts the first of the desktop's programs that is installed. It outlives the game.
#[cfg(not(windows))]
fn open_dialog(title: &str, message: &str) -> Option<JoinHandle<()>> {
    use std::process::{Command, Stdio};

    crate::check_display().ok()?;
    let as_html = message.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>");
    let [own_title, text, html] =
        [format!("--title={title}"), format!("--text={message}"), format!("<p>{as_html}</p>")];
    let wrapped = wrapped(message);
    let alert = "display alert (item 2 of argv) message (item 1 of argv) as critical";
    let programs: &[(&str, &[&str])] = if cfg!(target_os = "macos") {
        &[("osascript", &["-e", "on run argv", "-e", alert, "-e", "end run", "--", message, title])]
    } else {
        &[
            ("zenity", &["--error", "--no-markup", &own_title, &text]),
            ("kdialog", &[&own_title, "--error", &html]),
            ("xmessage", &["-center", "-title", title, "-buttons", "OK", "-default", "OK", &wrapped]),
            ("notify-send", &["--urgency=critical", "--", title, message]),
        ]
    };
    programs.iter().any(|(program, arguments)| {
        let mut command = Command::new(program);
        command.args(*arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
    });
    None
}

/// For a program that breaks no lines itself.
#[cfg(not(windows))]
fn wrapped(message: &str) -> String {
    const COLUMNS: usize = 80;
    let mut text = String::new();
    for word in message.split_inclusive([' ', '\n']) {
        if text.chars().rev().take_while(|c| *c != '\n').count() + word.chars().count() > COLUMNS {
            text.push('\n');
        }
        text += word;
    }
    text
}
