//! Rewriting the names by which scripts refer to one that is renamed.

use loam_runtime::language::name_ranges;
use loam_scene::{AssetKind, Key, Library, Name, ScriptRole};

use crate::{Assets, Result, Transaction};

/// A script's change of name, which may be yet to come.
#[derive(Clone, Debug, PartialEq)]
pub struct Renaming {
    pub script: Key,
    pub old_name: Name,
    pub new_name: Name,
}

/// A script's text with the new name in it.
pub struct Rewritten {
    pub(crate) text: String,
    /// The lines that differ: each one's number, and how it was and is.
    pub lines: Vec<(u32, String, String)>,
}

impl Renaming {
    /// Rewrites a text of the script `user`, its saved one or a draft. Names from before earlier renamings change too.
    ///
    /// `None` if it has no such name, or if the new name means another script there, as it may after that was renamed.
    pub fn rewrite(&self, assets: &Assets, user: Key, text: &str) -> Option<Rewritten> {
        let script = assets.script(user)?;
        let is_class = |name: &str| ScriptRole::of(name) == ScriptRole::Class;
        let is_taken = script.bound(&self.new_name).is_some_and(|other| other != self.script)
            && !name_ranges(text, &self.new_name).is_empty();
        if is_taken || !(is_class(&self.old_name) && is_class(&self.new_name)) {
            return None;
        }
        let bound = script.bindings.iter().filter(|(_, key)| *key == self.script).map(|(name, _)| name);
        let names = bound.chain(script.bound(&self.old_name).is_none().then_some(&self.old_name));
        let names = names.filter(|name| **name != self.new_name && may_hold(text, name));
        let mut ranges = Vec::from_iter(names.flat_map(|name| name_ranges(text, name)));
        ranges.sort_by_key(|range| range.start);
        ranges.first()?;
        let (mut new, mut done) = (String::new(), 0);
        for range in ranges {
            new += &text[done..range.start];
            new += &match new.chars().next_back() {
                Some(quote @ ('"' | '\'')) => self.new_name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")),
                _ => self.new_name.to_string(),
            };
            done = range.end;
        }
        new += &text[done..];
        let lines = text.lines().zip(new.lines()).zip(1..).filter(|((old, new), _)| old != new);
        let lines = lines.map(|((old, new), number)| (number, old.trim().to_owned(), new.trim().to_owned())).collect();
        Some(Rewritten { text: new, lines })
    }
}

impl Transaction<'_> {
    /// Moves a script or graph as [`Transaction::move_to_path`] does, and rewrites its name. Gives the scripts that changed.
    pub fn move_and_rewrite(&mut self, script: Key, to: &str) -> Result<Vec<Key>> {
        let kind = self.assets().kind(script).filter(|kind| *kind == AssetKind::Graph).unwrap_or(AssetKind::Script);
        let old_name = self.asset_of_kind(script, kind)?.name.clone();
        self.move_to_path(script, to)?;
        let users = self.rewrite_names(&Renaming { script, old_name, new_name: self.asset(script)?.name.clone() })?;
        for &user in &users {
            if let Some(source) = &self.asset(user)?.source {
                let (path, file) = (self.assets().path(user), source.file(self.assets().directory()));
                self.warn(format!("'{path}' is linked to {}, which keeps the old name", file.display()));
            }
        }
        Ok(users)
    }

    /// Has every script call a script that was just renamed by its new name. Gives those that changed.
    pub fn rewrite_names(&mut self, renaming: &Renaming) -> Result<Vec<Key>> {
        let assets = self.assets().clone();
        let rewritten = |user| Some((user, renaming.rewrite(&assets, user, &assets.script(user)?.text)?.text));
        let users = Vec::from_iter(assets.of_kind(AssetKind::Script).into_iter().filter_map(rewritten));
        for (user, text) in &users {
            self.save_script(*user, text)?;
        }
        Ok(users.into_iter().map(|(user, _)| user).collect())
    }
}

/// Spares most scripts from being parsed. A name with quotes or backslashes is spelt otherwise in a string.
fn may_hold(text: &str, name: &str) -> bool {
    name.split(['"', '\'', '\\']).all(|part| text.contains(part))
}
