use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::DecodeError;
use crate::error::one_line;

/// Something wrong at a line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub file: PathBuf,
    pub line: Option<u32>,
    pub cause: String,
}

/// As many problems as a person would read at once. Each displays on a line of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

const MOST_PROBLEMS: usize = 20;

impl Problem {
    pub fn new(file: &Path, line: Option<u32>, cause: impl Display) -> Self {
        Self { file: file.to_owned(), line, cause: one_line(&cause.to_string()) }
    }

    pub(super) fn of_decoding(file: &Path, error: &DecodeError) -> Self {
        match error.place.as_ref().and_then(|place| place.strip_prefix("line ")?.parse().ok()) {
            Some(line) => Self::new(file, Some(line), &error.cause),
            None => Self::new(file, None, error),
        }
    }
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        if !self.is_full() && !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    /// Adds the error, if that is what it is.
    pub fn note<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|problems| problems.into().0.into_iter().for_each(|problem| self.add(problem))).ok()
    }

    /// Whether there is no point in looking for more.
    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_PROBLEMS
    }

    /// `value`, unless there are any. They are taken out.
    pub fn or<T>(&mut self, value: T) -> Result<T, Self> {
        self.0.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if self.0.is_empty() { Ok(value) } else { Err(std::mem::take(self)) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", one_line(&self.file.to_string_lossy()), self.cause)
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Problem::to_string)).join("\n"))?;
        if self.is_full() { write!(f, "\nLoam stopped looking after these {MOST_PROBLEMS}") } else { Ok(()) }
    }
}

impl std::error::Error for Problems {}
