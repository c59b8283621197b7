//! The window's side of the script folder, and of links that others made: a bar for what waits, and the dialogs.

mod comparison;
mod folder_dialog;

use std::collections::BTreeSet;
use std::time::Instant;

use comparison::Comparison;
use egui::{Panel, Ui};
use loam_edit::{Conflict, Keep};
use loam_scene::{Key, Library};
use loam_ui_assets::{Severity, banner};

pub(super) use folder_dialog::show_editor_command;

use super::{Editor, bars};
use crate::looks::counted;
use crate::session::{Confirmation, Context, OutsideRequest};

#[derive(Default)]
pub(super) struct OutsideDialogs {
    comparison: Option<Comparison>,
    /// The withheld assets, and how many files they name. Counting those asks the disk.
    counted_links: (BTreeSet<Key>, usize),
}

/// As many as one question can show. The rest are asked about next.
const MOST_LINKS_SHOWN: usize = 12;
const NOTICE_HEIGHT: f32 = 38.0;

impl Editor {
    pub(super) fn poll_outside(&mut self, ctx: &egui::Context) {
        let now = Instant::now();
        if self.session.loading_world().is_some() {
            return;
        }
        if self.session.is_script_folder_due(now) {
            self.panels.scripts.store_drafts(&mut self.session.project);
        }
        self.session.poll_outside(now).inspect(|due| ctx.request_repaint_after(*due - now));
    }

    /// Typing or discarding may have changed a draft that is in conflict.
    pub(super) fn review_conflicts(&mut self) {
        if let Some(folder) = self.session.outside.folder.as_mut().filter(|folder| !folder.conflicts().is_empty()) {
            folder.note_project_change();
        }
    }

    pub(super) fn resolve_conflict(&mut self, conflict: &Conflict, keep: Keep) {
        self.panels.scripts.store_drafts(&mut self.session.project);
        self.session.resolve_conflict(conflict, keep);
        self.panels.scripts.drop_ended_draft(&self.session.project, conflict.script);
    }
}

impl OutsideDialogs {
    /// Nothing opens by itself, since the user may be typing.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        folder_dialog::show(ui, cx);
        show_withheld_links(ui, cx, &mut self.counted_links);
        let Some(folder) = &cx.session.outside.folder else { return self.comparison = None };
        if folder.is_lost() {
            let place = folder.path().display();
            let message = format!("{place} is gone, emptied or another project's. Your scripts are safe here.");
            match notice(ui, cx, "lost folder", &message, &["Write them again", "Stop mirroring"]) {
                Some(0) => cx.request(OutsideRequest::WriteAgain),
                Some(_) => cx.request(OutsideRequest::Stop),
                None => {}
            }
        }
        let [first, others @ ..] = folder.conflicts() else { return self.comparison = None };
        let message = match others.len() {
            0 if first.in_file.is_none() => {
                format!("{} was deleted from the script folder, but is kept here until you choose.", first.file)
            }
            0 => format!("{} differs between Loam and the script folder.", first.file),
            more => format!("{} and {more} more differ between Loam and the script folder.", first.file),
        };
        let is_asked_for = notice(ui, cx, "conflicts", &message, &["Compare…"]).is_some();
        if is_asked_for || self.comparison.as_ref().is_some_and(|shown| shown.conflict != *first) {
            self.comparison = Some(Comparison::new(first.clone()));
        }
        self.comparison.take_if(|comparison| !comparison.show(ui, cx, others.len()));
    }
}

fn show_withheld_links(ui: &mut Ui, cx: &Context<'_>, (known, count): &mut (BTreeSet<Key>, usize)) {
    let withheld = &cx.session.outside.withheld;
    if withheld.is_empty() {
        return;
    }
    if known != withheld {
        known.clone_from(withheld);
        *count = BTreeSet::from_iter(withheld.iter().flat_map(|key| cx.assets().files_to_review(*key))).len();
    }
    let files = counted(*count, "file", "files");
    let message =
        format!("Someone else linked this project to {files} on your computer. Loam reads none unless you allow it.");
    match notice(ui, cx, "withheld links", &message, &["Review…", "Not now"]) {
        Some(0) => {
            let keys = Vec::from_iter(withheld.iter().copied().take(MOST_LINKS_SHOWN));
            let lines = keys.iter().flat_map(|key| {
                let files = cx.assets().files_to_review(*key).into_iter();
                files.map(|file| format!("\n{} into {}", file.display(), cx.assets().path(*key)))
            });
            cx.request(Confirmation {
                title: "Read these files into the project?".to_owned(),
                message: format!("Whoever gets the project from you will have them too.\n{}", String::from_iter(lines)),
                button: "Allow",
                then: OutsideRequest::AllowLinks(keys).into(),
            });
        }
        Some(_) => cx.request(OutsideRequest::IgnoreLinks),
        None => {}
    }
}

fn notice(ui: &mut Ui, cx: &Context<'_>, id: &'static str, message: &str, buttons: &[&str]) -> Option<usize> {
    bars::bar(ui, cx, Panel::top(id).default_size(NOTICE_HEIGHT))
        .show_inside(ui, |ui| banner(ui, Severity::Warning, message, buttons))
        .inner
}
