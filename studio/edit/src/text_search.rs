//! Finding and replacing in scripts. A match never spans lines, and is never empty.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use crate::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextQuery {
    pub text: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
    pub is_regex: bool,
    /// For a regular expression, `$1` stands for its first group and `$$` for a dollar sign.
    pub replacement: String,
}

#[derive(Clone, Debug)]
pub struct TextPattern {
    regex: Regex,
    /// In the form that `Captures::expand` takes.
    replacement: String,
}

impl TextPattern {
    pub fn new(query: &TextQuery) -> Result<Self> {
        let build = |source: &str| {
            RegexBuilder::new(source).case_insensitive(!query.matches_case).build().map_err(|error| {
                let report = error.to_string();
                let cause = report.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
                Error::Refused(format!("This is not a regular expression that can be used: {cause}"))
            })
        };
        let (source, replacement) = match query.is_regex {
            true => (query.text.clone(), with_braced_groups(&query.replacement)),
            false => (regex::escape(&query.text), query.replacement.replace('$', "$$")),
        };
        let plain = build(&source)?;
        let regex =
            if query.is_whole_word { build(&format!(r"\b{{start-half}}(?:{source})\b{{end-half}}"))? } else { plain };
        Ok(Self { regex, replacement })
    }

    /// The bytes of each match in a line, with what would replace them.
    pub fn find_in<'a>(&'a self, line: &'a str) -> impl Iterator<Item = (Range<usize>, String)> + 'a {
        // Most lines do not match, and that is quicker to tell without captures.
        let all = self.regex.is_match(line).then(|| self.regex.captures_iter(line)).into_iter().flatten();
        all.filter_map(|captures| {
            let found = captures.get(0).filter(|found| !found.is_empty())?;
            let mut replacement = String::new();
            captures.expand(&self.replacement, &mut replacement);
            Some((found.range(), replacement))
        })
    }

    pub fn replace_all(&self, text: &str) -> String {
        let mut replaced = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let mut copied = 0;
            for (found, replacement) in self.find_in(line.trim_end_matches(['\r', '\n'])) {
                replaced.extend([&line[copied..found.start], &replacement]);
                copied = found.end;
            }
            replaced.push_str(&line[copied..]);
        }
        replaced
    }
}

/// The library would read `$1st` as a group called `1st`, and put nothing in its place.
fn with_braced_groups(mut rest: &str) -> String {
    let mut braced = String::new();
    while let Some((before, after)) = rest.split_once('$') {
        braced.push_str(before);
        let (number, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        if number.is_empty() {
            braced.push_str(if tail.starts_with('{') { "$" } else { "$$" });
            rest = tail.strip_prefix('$').unwrap_or(tail);
        } else {
            braced.extend(["${", number, "}"]);
            rest = tail;
        }
    }
    braced + rest
}
