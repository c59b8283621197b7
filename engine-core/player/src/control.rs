//! What a viewer tells a running game.

use std::sync::Arc;

use loam_runtime::Prompt;
use loam_runtime::debug::{Breakpoints, Inquiry, Resume};
use loam_scene::input::InputEvent;
use loam_scene::{Key, RowChange};

use crate::Conditions;

/// They take effect in the order in which they are sent, between steps. While a script is stopped, those that would
/// change the game wait for the end of its step.
#[derive(Clone, Debug)]
pub enum Control {
    /// Holds time and sound. Tweaks and reloads still show.
    Pause,
    Resume,
    /// Pauses, and runs one step.
    Step,
    Input(InputEvent),
    /// The window has gone into full screen, or left it.
    FullScreen(bool),
    /// The picture's size.
    Screen(loam_runtime::Screen),
    /// These assets changed, came or went.
    Reload(Vec<Key>),
    /// Changes made by hand to the entities of a live world, named by the key that the mirror gave it.
    Tweak(Key, Vec<RowChange>),
    /// A button of these components of a live world, each as its entity and its own key, with the method to call.
    Press(Key, Arc<[(Key, Key)]>, loam_scene::Name),
    /// The entities whose fields the mirror should follow.
    Watch(Vec<Key>),
    Debug(DebugControl),
    /// Runs an entry of the console, also while paused.
    Evaluate(Prompt),
    /// Whether frames report where the time of each step went.
    Profile(bool),
    /// The delay and loss that a client adds to its network.
    Simulate(Conditions),
    /// A hidden game lets go of its controls, is not heard and reads no gamepad. What it would draw waits until it is shown.
    Hide(bool),
}

/// All but the first are ignored unless a script is stopped.
#[derive(Clone, Debug)]
pub enum DebugControl {
    SetBreakpoints(Breakpoints),
    Resume(Resume),
    /// It also chooses the frame that later controls are about.
    Inspect(Inquiry),
    /// Asks for the value of an expression under the pointer.
    Glance(String),
}
