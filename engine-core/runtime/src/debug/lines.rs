//! Finding a line of one text in another.

use std::time::{Duration, Instant};

use mlua::Lua;
use mlua::chunk::ChunkMode;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::luau;
use crate::source::compile;

/// Tells where an edit has put each line. Lines count from 1, and indentation does not matter.
pub struct LineMap<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    changes: Vec<similar::DiffOp>,
}

/// Texts that differ nearly everywhere get a coarser comparison after this.
const LONGEST_COMPARISON: Duration = Duration::from_millis(200);

/// The line at which a breakpoint on `line` would stop: the next with code. `None` if no code follows, or the text does
/// not compile.
pub fn breakable_line(text: &str, line: u32) -> Option<u32> {
    let lua = Lua::new();
    let function = lua.load(compile(None, "", text).ok()?).set_mode(ChunkMode::Binary).into_function().ok()?;
    luau::set_breakpoint(&lua, &function, past_heading(text, line), false)
}

/// A function's heading runs only when the script loads, and whoever marks it means the body.
pub(super) fn past_heading(text: &str, line: u32) -> u32 {
    let is_heading = |code: &str| {
        let code = code.split("--").next().unwrap_or_default().trim();
        code.strip_prefix("local ").unwrap_or(code).starts_with("function ") && !code.ends_with("end")
    };
    let is_blank = |code: &&str| code.trim().is_empty() || code.trim().starts_with("--");
    let mut numbered = (line..).zip(text.lines().skip(line.saturating_sub(1) as usize));
    numbered.find(|(_, code)| !is_blank(code)).filter(|(_, code)| is_heading(code)).map_or(line, |(at, _)| at + 1)
}

impl<'a> LineMap<'a> {
    pub fn between(old: &'a str, new: &'a str) -> Self {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::trim)));
        let deadline = Instant::now() + LONGEST_COMPARISON;
        Self { changes: capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)), old, new }
    }

    /// Where the line is now, or the one that has taken its place if it was deleted.
    pub fn follow(&self, line: u32) -> u32 {
        let successor = || Some(self.change_at(line)?.new_range().start as u32 + 1);
        self.counterpart(line).or_else(successor).unwrap_or(line).min(self.new.len().max(1) as u32)
    }

    /// Where the line is now, as it was or rewritten.
    pub(super) fn counterpart(&self, line: u32) -> Option<u32> {
        let (tag, old, new) = self.change_at(line)?.as_tag_tuple();
        let index = line as usize - 1;
        let in_step = new.start + index - old.start;
        let likeness = |other: &usize| {
            let (a, b) = (self.old[index].bytes(), self.new[*other].bytes());
            let same = |(a, b): &(u8, u8)| a == b;
            let ends = a.clone().rev().zip(b.clone().rev()).take_while(same).count();
            (a.zip(b).take_while(same).count() + ends, std::cmp::Reverse(other.abs_diff(in_step)))
        };
        let found = if tag == DiffTag::Equal { Some(in_step) } else { new.max_by_key(likeness) };
        found.map(|index| index as u32 + 1)
    }

    fn change_at(&self, line: u32) -> Option<&similar::DiffOp> {
        let index = (line as usize).checked_sub(1)?;
        self.changes.iter().find(|change| change.old_range().contains(&index))
    }
}
