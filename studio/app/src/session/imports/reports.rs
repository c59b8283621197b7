//! Telling the user what became of each file.

use std::path::Path;

use loam_edit::{Assets, FileReport, History, Outcome, Step};
use loam_formats::FileKind;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::Severity;

use super::wording::alert_text;
use crate::looks::counted;
use crate::session::history::step_mark;
use crate::session::{Line, Session};

/// One import, or one reload.
pub(crate) struct ImportReport {
    /// Counts up through the session.
    pub(crate) number: usize,
    pub(crate) summary: String,
    pub(crate) severity: Severity,
    /// Those with problems first.
    pub(crate) files: Vec<(FileReport, Option<Remedy>)>,
    /// The id and the mark of the step that it made, if any.
    step: Option<(u64, String)>,
}

/// Another way to bring in a file that was refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    StoreAsSource,
    Replace(Key),
}

const MOST_REPORTS: usize = 50;

impl ImportReport {
    pub(crate) fn made(&self, step: Option<&Step>) -> bool {
        self.step.as_ref().is_some_and(|(_, mark)| *mark == step_mark(step))
    }

    /// A step that is older than the whole history can no longer be undone, and stands.
    pub(crate) fn is_undone(&self, history: &History) -> bool {
        let (Some((id, _)), Some(oldest)) = (&self.step, history.steps().first()) else { return false };
        let applied = &history.steps()[..history.applied()];
        oldest.id <= *id && !self.made(applied.get(applied.partition_point(|step| step.id < *id)))
    }
}

impl Session {
    pub(in crate::session) fn note_import(&mut self, mut files: Vec<FileReport>, is_reload: bool) {
        let assets = self.project.assets().clone();
        let is_relinked = |file: &FileReport| file.asset.and_then(|key| assets.owning_model(key)).is_some();
        let summary = match &files[..] {
            [] => return,
            all if !is_reload && all.iter().all(is_relinked) => {
                format!("Relinked {}", counted(all.len(), "texture", "textures"))
            }
            all @ [FileReport { file, .. }, ..]
                if all.len() <= 2 && all.iter().all(|other| is_update_from(other, file)) =>
            {
                let verb = if is_reload { "Reloaded" } else { "Updated" };
                let paths = Vec::from_iter(all.iter().filter_map(|report| Some(assets.path(report.asset?))));
                format!("{verb} {} from {}", paths.join(" and "), file.file_name().unwrap_or_default().display())
            }
            all => tally(all),
        };
        let lines = Vec::from_iter(files.iter().flat_map(|file| lines_about(file, &*assets)));
        lines.iter().for_each(|line| self.log.push(line.clone()));
        self.log.announce(&summary);

        let has = |severity| lines.iter().any(|line| line.severity == severity);
        let severity =
            [Severity::Error, Severity::Warning].into_iter().find(|worst| has(*worst)).unwrap_or(Severity::Info);
        let alert = match (&files[..], &lines[..]) {
            (_, []) => None,
            ([_], [only]) if severity != Severity::Info => Some(only.clone()),
            _ => Some(Line::new(severity, alert_text(&summary, &files))),
        };
        self.log.alert =
            alert.map(|line| Line { is_about_import: line.script.is_none(), ..line }).or(self.log.alert.take());

        // Scripts are saved all the time, and would crowd the rest out.
        if is_reload && files.iter().all(|file| file.asset.and_then(|key| assets.kind(key)) == Some(AssetKind::Script))
        {
            return;
        }
        files.sort_by_key(|file| {
            (file.error.is_none(), file.warnings.is_empty(), file.changes.is_empty(), file.outcome == Outcome::Skipped)
        });
        let has_changed = files.iter().any(|file| matches!(file.outcome, Outcome::Imported | Outcome::Updated));
        let step =
            self.project.history().next_undo().filter(|_| has_changed).map(|step| (step.id, step_mark(Some(step))));
        let reports = &mut self.imports.reports;
        let number = reports.last().map_or(0, |last| last.number + 1);
        let remedies = Vec::from_iter(files.iter().map(|file| remedy(file, &assets)));
        let files = files.into_iter().zip(remedies).collect();
        reports.push(ImportReport { number, summary, severity, files, step });
        reports.drain(..reports.len().saturating_sub(MOST_REPORTS));
    }
}

fn is_update_from(report: &FileReport, file: &Path) -> bool {
    report.outcome == Outcome::Updated && report.error.is_none() && report.file == file
}

fn tally(files: &[FileReport]) -> String {
    let outcomes = [
        (Outcome::Imported, "imported"),
        (Outcome::Updated, "updated"),
        (Outcome::Unchanged, "unchanged"),
        (Outcome::Refused, "refused"),
        (Outcome::Skipped, "skipped as another kind"),
    ];
    let tally = outcomes.into_iter().filter_map(|(outcome, word)| {
        let count = files.iter().filter(|report| report.outcome == outcome).count();
        (count > 0).then(|| format!("{} {word}", counted(count, "file", "files")))
    });
    Vec::from_iter(tally).join(", ")
}

fn lines_about(report: &FileReport, library: &dyn Library) -> Vec<Line> {
    let script = report.asset.and_then(|key| Line::script_error(library.script(key)?.error.as_ref()?).script);
    let name = report.file.file_name().unwrap_or_default().display();
    let said = |severity, text: &String| Line::new(severity, format_args!("{name}: {text}"));
    let error = report
        .error
        .iter()
        .flat_map(|error| error.lines())
        .map(|error| Line { script, ..Line::new(Severity::Error, error) });
    let warnings = report.warnings.iter().map(|warning| said(Severity::Warning, warning));
    let changes = report.changes.iter().map(|change| said(Severity::Info, change));
    error.chain(warnings).chain(changes).map(|line| Line { is_about_import: line.script.is_none(), ..line }).collect()
}

fn remedy(report: &FileReport, assets: &Assets) -> Option<Remedy> {
    let is_foreign = report.asset.is_none() && FileKind::of(&report.file).is_err();
    let is_source = |key| assets.kind(key) == Some(AssetKind::Source);
    let can_be_stored =
        is_foreign && report.file.is_file() && !assets.imported_from(&report.file).into_iter().any(is_source);
    report.would_replace.map(Remedy::Replace).or(can_be_stored.then_some(Remedy::StoreAsSource))
}
