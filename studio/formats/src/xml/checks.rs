//! What an element must and may hold, and the words for one that does not.

use loam_scene::{Key, did_you_mean};

use super::tree::Element;
use super::{Problem, scalars};

impl<'a> Element<'a> {
    pub(super) fn require(self, name: &str) -> Result<&'a str, Problem> {
        self.get(name).ok_or_else(|| self.problem(format_args!("<{}> needs the attribute '{name}'", self.tag())))
    }

    /// The error of `parse` is worded to follow the attribute's name.
    pub(super) fn parsed<T>(self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Problem> {
        self.get(name).map(parse).transpose().map_err(|why| self.problem(format_args!("'{name}' {why}")))
    }

    pub(super) fn flag(self, name: &str) -> Result<Option<bool>, Problem> {
        self.parsed(name, scalars::boolean)
    }

    pub(super) fn key(self) -> Result<Option<Key>, Problem> {
        self.parsed("key", scalars::key)
    }

    /// Refuses any other attributes.
    pub(super) fn allow(self, lists: &[&[&str]]) -> Result<(), Problem> {
        let known = || lists.iter().flat_map(|list| list.iter().copied()).chain(self.is_root().then_some("version"));
        match self.attributes().find(|(name, _)| !known().any(|known| known.eq_ignore_ascii_case(name))) {
            Some((name, _)) => Err(self.problem(format_args!(
                "<{}> has no attribute '{name}'{}",
                self.tag(),
                did_you_mean(name, known())
            ))),
            None => Ok(()),
        }
    }

    /// Refuses text as well.
    pub(super) fn allow_only(self, lists: &[&[&str]]) -> Result<(), Problem> {
        self.allow(lists)?;
        let blank_lines = self.text().chars().take_while(|c| c.is_whitespace()).filter(|c| *c == '\n').count();
        match self.text().trim() {
            "" => Ok(()),
            text => Err(self.problem_in_text(
                blank_lines as u32 + 1,
                format_args!("<{}> cannot hold the text '{text}'", self.tag()),
            )),
        }
    }

    /// Refuses any other children.
    pub(super) fn allow_children(self, tags: &[&str]) -> Result<(), Problem> {
        let stray = self.children().find(|child| !child.is(tags));
        stray.map_or(Ok(()), |child| Err(child.stray(self, tags.iter().copied())))
    }

    /// The problem of this element being in `holder`, which takes only `tags`.
    pub(super) fn stray<'t>(self, holder: Self, tags: impl IntoIterator<Item = &'t str>) -> Problem {
        let hint = did_you_mean(self.tag(), tags);
        self.problem(format_args!("<{}> cannot hold <{}>{hint}", holder.tag(), self.tag()))
    }
}
