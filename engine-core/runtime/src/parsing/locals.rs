//! What the debugger must know of a script's locals, and Luau does not tell.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::parser::parse;
use super::syntax::Origin;

/// The declarations of each name, in the order of the text.
pub(crate) struct Locals(FxHashMap<String, Vec<Local>>);

struct Local {
    /// Those whose code begins within its scope, counted from 1.
    lines: RangeInclusive<usize>,
    /// A loop's variables lie in a block around its body.
    block: (usize, Origin),
}

impl Locals {
    pub(crate) fn of(text: &str) -> Self {
        let (syntax, mut locals) = (parse(text, None), FxHashMap::<_, Vec<_>>::default());
        for variable in syntax.variables.iter().filter(|variable| variable.scope.end != usize::MAX) {
            let lines = syntax.line(variable.scope.start) + 2..=syntax.line(variable.scope.end) + 1;
            let local = Local { lines, block: (variable.scope.end, variable.origin) };
            locals.entry(variable.name.to_owned()).or_default().push(local);
        }
        Self(locals)
    }

    /// How often the innermost block that has this name at a line has declared it by then.
    pub(crate) fn count_in_innermost_block(&self, name: &str, line: u32) -> usize {
        let in_scope = || self.named(name).rev().filter(|local| local.lines.contains(&(line as usize)));
        in_scope().next().map_or(0, |innermost| in_scope().take_while(|it| it.block == innermost.block).count())
    }

    /// Whether any numeric `for` has a counter of this name.
    pub(crate) fn counts_loop(&self, name: &str) -> bool {
        self.named(name).any(|local| local.block.1 == Origin::NumericFor)
    }

    fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Local> {
        self.0.get(name).into_iter().flatten()
    }
}
