//! The calls that led to an error, noted while they still stand.

use std::cell::RefCell;

use loam_scene::{Name, ScriptError};

use super::Vm;
use crate::StackLine;

pub(super) type LastStack = RefCell<Option<(ScriptError, Vec<StackLine>)>>;

const MOST_LINES: usize = 24;
/// The engine's own calls lie between those of scripts.
const MOST_LEVELS: usize = 4 * MOST_LINES;

impl Vm {
    /// The stack of the error that was raised last, if that is this one.
    pub(crate) fn stack_of(&self, error: &ScriptError) -> Vec<StackLine> {
        let last = self.state.last_stack.take().filter(|(raised, _)| raised == error);
        last.map(|(_, stack)| stack).unwrap_or_default()
    }

    pub(super) fn keep_stack(&self, error: &ScriptError) {
        let frames = (0..MOST_LEVELS).map_while(|level| {
            self.lua.inspect_stack(level, |frame| {
                let chunk = self.state.modules.chunk_named(frame.source().source?.strip_prefix('=')?)?;
                let (line, function) = (frame.current_line()? as u32, frame.names().name.map(Name::new));
                Some(StackLine { script: chunk.script, script_name: chunk.name, line, function })
            })
        });
        self.state.last_stack.replace(Some((error.clone(), frames.flatten().take(MOST_LINES).collect())));
    }
}
