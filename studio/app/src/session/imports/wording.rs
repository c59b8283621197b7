//! What there is to say of imported files.

use std::path::{MAIN_SEPARATOR_STR, Path};

use loam_edit::FileReport;
use loam_ui_assets::Severity;
use rustc_hash::FxHashMap;

use crate::looks::counted;

const MOST_IN_ALERT: usize = 4;

/// For a place that names the file already.
pub(crate) fn without_file_name<'a>(file: &FileReport, error: &'a str) -> &'a str {
    let without = |path: &Path, after: &str| error.strip_prefix(path.to_str()?)?.strip_prefix(after);
    // An error at a line may be in another file, which XML includes.
    without(&file.file, ": ").or_else(|| without(file.file.parent()?, MAIN_SEPARATOR_STR)).unwrap_or(error)
}

/// The worst first.
pub(crate) fn import_messages(file: &FileReport) -> impl Iterator<Item = (Severity, &str)> {
    let error =
        file.error.iter().flat_map(|error| error.lines()).map(|line| (Severity::Error, without_file_name(file, line)));
    let warnings = file.warnings.iter().map(|warning| (Severity::Warning, warning.as_str()));
    error.chain(warnings).chain(file.changes.iter().map(|change| (Severity::Info, change.as_str())))
}

/// The summary, and the first few messages, the worst first. One that many files share is given once.
pub(super) fn alert_text(summary: &str, files: &[FileReport]) -> String {
    let (mut distinct, mut counts) = (Vec::new(), FxHashMap::<&str, usize>::default());
    for file in files {
        for (severity, text) in import_messages(file) {
            let count = counts.entry(text).or_default();
            distinct.extend((*count == 0).then_some((severity, text, file)));
            *count += 1;
        }
    }
    distinct.sort_by_key(|(severity, ..)| (*severity != Severity::Error, *severity != Severity::Warning));
    let line = |&(_, text, file): &(Severity, &str, &FileReport)| {
        let name = file.file.file_name().unwrap_or_default().to_string_lossy();
        match counts[text] - 1 {
            0 if text.starts_with(&*name) || summary.ends_with(&*name) => text.to_owned(),
            0 => format!("{name}: {text}"),
            others => format!("{name} and {}: {text}", counted(others, "other", "others")),
        }
    };
    let shown = if distinct.len() > MOST_IN_ALERT { MOST_IN_ALERT - 1 } else { distinct.len() };
    let rest = (shown < distinct.len()).then(|| format!("and {} more", distinct.len() - shown));
    let lines = std::iter::once(summary.to_owned()).chain(distinct[..shown].iter().map(line)).chain(rest);
    Vec::from_iter(lines).join("\n")
}
