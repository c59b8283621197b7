use loam_scene::Key;
use loam_scene::draw::DrawChange;
use mlua::Function;

use super::luau::Call;
use super::scope::Scope;
use super::values::{Tree, summary};
use super::{Breakpoints, Debugging, Halt, Inquiry, Inspection, Reason, StackFrame, Variable};
use crate::vm::Vm;
use crate::{Game, Mirrored, Output};

/// A game that stands still in the middle of a script.
pub struct Stopped<'a> {
    vm: &'a Vm,
    debugging: &'a Debugging,
    halt: Halt,
    /// One for each frame.
    calls: Vec<(Call, Function)>,
    /// Kept private, since it must not step or reload from here.
    game: Game,
}

/// A hover shows this many members of a value.
const GLANCED_MEMBERS: usize = 16;

impl<'a> Stopped<'a> {
    /// `None` if no call is of a script in the project.
    pub(super) fn new(vm: &'a Vm, debugging: &'a Debugging, reason: Reason, calls: Vec<Call>) -> Option<Self> {
        let frame = |call: Call| {
            let function = call.function(&vm.lua)?;
            let (script, text) =
                debugging.traps.borrow().version_of(&function).map(|it| (it.script, it.text.clone()))?;
            let entity = Scope::of(vm, call.clone(), function.clone()).entity(vm);
            let entity = entity.and_then(|it| Some((it.key, it.resolve(vm).ok()?.name().to_owned())));
            let is_top_level = || debugging.traps.borrow().is_top_level(&function);
            let name = function.info().name.filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| if is_top_level() { "(top level)" } else { "(anonymous)" }.to_owned());
            Some((StackFrame { function: name, script, text, line: call.line()?, entity }, (call, function)))
        };
        let (frames, calls): (Vec<_>, Vec<_>) = calls.into_iter().filter_map(frame).unzip();
        let game = Game::of(vm).filter(|_| !frames.is_empty())?;
        Some(Self { vm, debugging, halt: Halt { reason, frames }, calls, game })
    }

    pub fn halt(&self) -> &Halt {
        &self.halt
    }

    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        self.game.set_breakpoints(breakpoints);
    }

    /// `self` comes first, then the locals and the upvalues.
    pub fn inspect(&mut self, inquiry: &Inquiry) -> Inspection {
        let tree = || Tree { vm: self.vm, open: &inquiry.open, rows: Vec::new() };
        let (mut variables, mut watches) = (tree(), tree());
        for watch in &inquiry.watches {
            // The sign keeps a watch's path apart from that of a variable of the same name.
            watches.add(vec![format!("={watch}")], watch.clone(), self.value_of(inquiry.frame, watch), false);
        }
        let mut bindings = self.scope(inquiry.frame).map(|scope| scope.bindings).unwrap_or_default();
        bindings.sort_by_key(|binding| (binding.name != "self", binding.is_upvalue));
        for binding in bindings {
            variables.add(vec![binding.name.clone()], binding.name, Ok(binding.value), binding.is_upvalue);
        }
        Inspection { variables: variables.rows, watches: watches.rows }
    }

    /// The row of an expression, followed by those of its first members.
    pub fn glance(&mut self, frame: usize, expression: &str) -> Vec<Variable> {
        let path = vec![expression.to_owned()];
        let mut tree = Tree { vm: self.vm, open: &[(path.clone(), GLANCED_MEMBERS)].into(), rows: Vec::new() };
        tree.add(path, expression.to_owned(), self.value_of(frame, expression), false);
        tree.rows
    }

    /// Runs an expression or statements in a frame, whose variables they may assign. Gives the results as text.
    pub fn evaluate(&mut self, frame: usize, text: &str) -> Result<Vec<String>, String> {
        let values = self.debugging.evaluator.execute(self.vm, &self.scope(frame)?, text)?;
        Ok(values.iter().map(|value| summary(self.vm, value)).collect())
    }

    /// As [`Game::draw`], for the part of the step that has run.
    pub fn draw(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        self.game.draw(draw);
    }

    pub fn camera(&self) -> Option<(glam::Affine3A, loam_scene::draw::Lens)> {
        self.game.camera()
    }

    pub fn take_output(&mut self) -> Vec<Output> {
        self.game.take_output()
    }

    pub fn take_debug_shapes(&mut self) -> Option<Vec<crate::DebugShape>> {
        self.game.take_debug_shapes()
    }

    pub fn take_active_nodes(&mut self) -> Option<Vec<(loam_scene::Key, loam_scene::Name)>> {
        self.game.take_active_nodes()
    }

    pub fn take_mirror(&mut self) -> Vec<Mirrored> {
        self.game.take_mirror()
    }

    pub fn watch(&mut self, entities: Vec<Key>) {
        self.game.watch(entities);
    }

    fn value_of(&self, frame: usize, expression: &str) -> Result<mlua::Value, String> {
        self.debugging.evaluator.value_of(self.vm, &self.scope(frame)?, expression)
    }

    fn scope(&self, frame: usize) -> Result<Scope, String> {
        let (call, function) = self.calls.get(frame).cloned().ok_or("The call stack has no such frame")?;
        Ok(Scope::of(self.vm, call, function))
    }
}
