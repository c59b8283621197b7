//! The question when a script is renamed: whether to rewrite the names that refer to it.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use loam_edit::{Assets, Command, Renaming};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{Tokens, VirtualList, primary_button, strong};

use crate::looks::counted;
use crate::question;
use crate::session::Context;

pub(super) struct RenameDialog {
    renaming: Renaming,
    scripts: usize,
    lines: Vec<Line>,
}

enum Line {
    Script { path: String, is_linked: bool },
    Old(u32, String),
    New(String),
}

const MOST_ROWS: usize = 14;

impl RenameDialog {
    /// `None` if no script has the name.
    pub(super) fn of(assets: &Assets, renaming: &Renaming) -> Option<Self> {
        let rewritten = |user: Key| Some((user, renaming.rewrite(assets, user, &assets.script(user)?.text)?));
        let mut users = Vec::from_iter(assets.of_kind(AssetKind::Script).into_iter().filter_map(rewritten));
        users.sort_by_cached_key(|(user, _)| assets.path(*user));
        let (scripts, mut lines) = (users.len(), Vec::new());
        for (user, rewritten) in users {
            let is_linked = assets.get(user).is_some_and(|asset| asset.source.is_some());
            lines.push(Line::Script { path: assets.path(user), is_linked });
            lines.extend(rewritten.lines.into_iter().flat_map(|(at, old, new)| [Line::Old(at, old), Line::New(new)]));
        }
        (scripts > 0).then(|| Self { renaming: renaming.clone(), scripts, lines })
    }

    /// Tells whether it stays open.
    pub(super) fn show(&self, ui: &Ui, cx: &Context<'_>) -> bool {
        let Renaming { old_name, new_name, .. } = &self.renaming;
        let shown = question::dialog(ui.ctx(), "rename script").show(ui.ctx(), |ui| {
            ui.set_width(640.0);
            ui.label(strong(format!("Rename {old_name} to {new_name} in scripts too?")).size(Tokens::TEXT_HEADING));
            ui.add_space(Tokens::SPACE_SMALL);
            let note = "They work either way, since the old name stays bound. Unsaved drafts are left as they are.";
            ui.label(RichText::new(note).color(Tokens::of(ui.ctx()).text_dim));
            ui.separator();
            let height = self.lines.len().min(MOST_ROWS) as f32 * Tokens::ROW_HEIGHT;
            ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
                ui.set_height(height);
                let list = VirtualList::new("rewritten lines", self.lines.len()).max_height(height);
                list.show(ui, |ui, rows| self.lines[rows].iter().for_each(|line| line.show(ui)));
            });
            ui.add_space(Tokens::SPACE_LARGE);
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let text = format!("Rename and rewrite {}", counted(self.scripts, "script", "scripts"));
                let rewrites = primary_button(ui, &text).clicked();
                if ui.button("Rename only").clicked() || rewrites {
                    cx.request(command(self.renaming.clone(), rewrites));
                    ui.close();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        !shown.should_close()
    }
}

pub(super) fn command(renaming: Renaming, rewrites: bool) -> Command {
    Command::new(format!("Rename {} to {}", renaming.old_name, renaming.new_name), move |transaction| {
        let folder = transaction.assets().get(renaming.script).and_then(|asset| asset.parent);
        transaction.move_asset(renaming.script, folder, &renaming.new_name)?;
        if rewrites { transaction.rewrite_names(&renaming).map(drop) } else { Ok(()) }
    })
}

impl Line {
    fn show(&self, ui: &mut Ui) {
        let (tokens, size) = (Tokens::of(ui.ctx()), vec2(ui.available_width(), Tokens::ROW_HEIGHT));
        let code = |text: String, color| Label::new(RichText::new(text).monospace().color(color)).truncate();
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_height(size.y);
            match self {
                Self::Script { path, is_linked } => {
                    ui.add(Label::new(strong(path)).truncate());
                    if *is_linked {
                        ui.colored_label(tokens.warning, "Its linked file keeps the old name");
                    }
                }
                Self::Old(number, text) => drop(ui.add(code(format!("{number:>5} - {text}"), tokens.deleted))),
                Self::New(text) => drop(ui.add(code(format!("      + {text}"), tokens.added))),
            }
        });
    }
}
