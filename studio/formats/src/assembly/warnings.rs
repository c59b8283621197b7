use std::fmt::Display;

use crate::error::one_line;

const MOST_KEPT: usize = 100;

/// Collects warnings, each once, and no more than a person would read.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Vec<String>,
    left_out: usize,
}

impl Warnings {
    pub(crate) fn add(&mut self, warning: impl Display) {
        let warning = one_line(&warning.to_string());
        if self.kept.contains(&warning) {
            return;
        }
        if self.kept.len() < MOST_KEPT {
            self.kept.push(warning);
        } else {
            self.left_out += 1;
        }
    }

    pub(crate) fn into_lines(mut self) -> Vec<String> {
        self.kept.extend((self.left_out > 0).then(|| format!("and {} more warnings", self.left_out)));
        self.kept
    }
}
