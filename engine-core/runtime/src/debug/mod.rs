//! Stopping a game's scripts at a line, and looking at them there.
//!
//! A breakpoint replaces one instruction, so the rest of the code runs as compiled. Luau cannot begin to single-step a
//! function that is already running, so a step instead puts a breakpoint on every line where it could end. A
//! stop simply blocks the game's thread inside [`Debugger::stopped`].

mod control;
mod lines;
mod luau;
mod scope;
mod stack;
mod stepping;
mod stopped;
mod traps;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use control::Debugging;
pub use lines::{LineMap, breakable_line};
use loam_scene::Key;
pub use stopped::Stopped;

/// Whoever debugs a game. It is called on the game's thread.
pub trait Debugger {
    /// The game waits for as long as this takes.
    fn stopped(&self, stopped: &mut Stopped<'_>) -> Resume;

    /// Asked before each step and each stop, and every few milliseconds while a script runs.
    fn take_signal(&self) -> Option<Signal>;
}

/// What must reach a game even in the middle of a long call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Stop at the next line of any script.
    Break,
    /// Never stop again.
    Detach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Continue,
    StepOver,
    StepInto,
    StepOut,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakpoints {
    pub scripts: BTreeMap<Key, ScriptBreakpoints>,
    /// Stop at an error that no script catches.
    pub on_error: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptBreakpoints {
    /// The text that the lines count in. The game finds them in whichever versions of the script it runs.
    pub text: Arc<str>,
    /// Each line, from 1, with the Lua expression that must hold for it to stop. An empty one always does.
    pub lines: BTreeMap<u32, String>,
}

/// Where and why a game has stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Halt {
    pub reason: Reason,
    /// The innermost first. There is at least one.
    pub frames: Vec<StackFrame>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Breakpoint,
    Step,
    Break,
    Error(String),
    /// A breakpoint's condition raised this error.
    BrokenCondition(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StackFrame {
    pub function: String,
    pub script: Key,
    /// The version of the script that the function came from, which `line` counts in.
    pub text: Arc<str>,
    pub line: u32,
    /// Whom it runs for, with that entity's name.
    pub entity: Option<(Key, String)>,
}

/// What to show of a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inquiry {
    pub frame: usize,
    pub watches: Vec<String>,
    /// The paths of the rows that are open, each with how many of its members to show.
    pub open: BTreeMap<Vec<String>, usize>,
}

/// Two trees, each as its visible rows from the top down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    pub variables: Vec<Variable>,
    pub watches: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Names the row from one stop to the next. A root's has one part.
    pub path: Vec<String>,
    pub name: String,
    /// Short, and on one line.
    pub value: String,
    pub kind: VariableKind,
    /// The entity that it is, or is a part of.
    pub entity: Option<Key>,
    pub is_upvalue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// `nil` or a boolean.
    Constant,
    Number,
    String,
    /// A function, or whatever else has no members to show.
    Other,
    /// It can be opened.
    Branch,
    /// The value is why there is none.
    Error,
    /// Stands for the members of its parent that were not asked for.
    More,
}
