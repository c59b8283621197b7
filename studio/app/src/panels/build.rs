//! Where the game is built to, and what came of the last build: its problems, then its size by kind and by asset.

use egui::{Button, Frame, Layout, Margin, RichText, ScrollArea, Ui};
use loam_edit::{Asset, AssetSize, BuildReport, Command, Problem, Selection};
use loam_scene::{AssetKind, AssetSource, Value};
use loam_ui_assets::{
    ListRow, Severity, TextField, Tokens, VirtualList, banner, checkbox, empty_state, icon_button, icons,
    primary_button,
};
use rustc_hash::FxHashSet;

use super::layout::offer_copy;
use super::toolbar;
use crate::actions::{file, types};
use crate::looks::{asset_color, asset_icon, byte_size, capitalised, counted};
use crate::session::{BuildPlace, BuildRequest, Context, Edit, ShellRequest, ViewRequest};

#[derive(Default)]
pub(crate) struct BuildPanel {
    open_kinds: FxHashSet<AssetKind>,
}

enum Row<'a> {
    Problem(&'a Problem),
    /// With its count and bytes, and whether it is open.
    Kind(AssetKind, usize, u64, bool),
    Asset(&'a AssetSize),
}

const SHARE_WIDTH: f32 = 52.0;
const SIZE_WIDTH: f32 = 76.0;

impl BuildPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let building = &cx.session.building;
        toolbar(ui, Layout::left_to_right, |ui| show_choices(ui, cx));
        toolbar(ui, Layout::left_to_right, |ui| show_controls(ui, cx));
        if let ([problem], None) = (&building.problems[..], &building.report)
            && problem.asset.is_none()
        {
            return show_failure(ui, cx, &problem.message);
        }
        let mut rows = Vec::from_iter(building.problems.iter().map(Row::Problem));
        building.report.iter().for_each(|report| self.add_sizes(report, &mut rows));
        if rows.is_empty() && building.running.is_none() {
            let hint = "A build is a folder with a program and its pack, which runs without Loam.";
            return empty_state(ui, icons::PACKAGE, "Build the game to share it", hint);
        }
        let whole = building.report.as_ref().map_or(0, |report| report.pack_bytes);
        VirtualList::new("build", rows.len()).show(ui, |ui, shown| {
            for index in shown {
                match rows[index] {
                    Row::Problem(problem) => show_problem(ui, cx, index, problem),
                    Row::Asset(asset) => show_asset(ui, cx, asset, whole),
                    Row::Kind(kind, count, bytes, is_open) => {
                        let (name, share, size) = (format!("{kind} ({count})"), share(bytes, whole), byte_size(bytes));
                        let columns = [(share.as_str(), SHARE_WIDTH), (size.as_str(), SIZE_WIDTH)];
                        let row = ListRow::new(kind, &name).depth(0).expander(Some(is_open)).columns(&columns);
                        let shown = row.icon(asset_icon(kind), asset_color(kind, Tokens::of(ui.ctx()))).show(ui);
                        if (shown.expander_clicked || shown.response.clicked()) && !self.open_kinds.remove(&kind) {
                            self.open_kinds.insert(kind);
                        }
                    }
                }
            }
        });
    }

    fn add_sizes<'a>(&self, report: &'a BuildReport, rows: &mut Vec<Row<'a>>) {
        for (kind, count, bytes) in report.by_kind() {
            let is_open = self.open_kinds.contains(&kind);
            rows.push(Row::Kind(kind, count, bytes, is_open));
            rows.extend(report.assets.iter().filter(|asset| is_open && asset.kind == kind).map(Row::Asset));
        }
    }
}

fn show_choices(ui: &mut Ui, cx: &Context<'_>) {
    const ROOM_FOR_THE_REST: f32 = 240.0;
    let room = (ui.available_width() - ROOM_FOR_THE_REST).max(120.0);
    for (place, label, hint, share) in
        [(BuildPlace::Folder, "Folder", "", 0.55), (BuildPlace::Player, "Player", "For this system", 0.45)]
    {
        let tip = match place {
            BuildPlace::Folder => "Where the game goes. A relative path starts at the project's folder",
            BuildPlace::Player => "To build for another system, choose the loam-player of that system",
        };
        ui.label(RichText::new(label).color(Tokens::of(ui.ctx()).text_dim)).on_hover_text(tip);
        let (name, text) = (format!("Build {}", label.to_lowercase()), cx.session.build_place(place));
        if let Some(text) = TextField::new(&name, Some(&text)).hint(hint).width(room * share).show(ui).committed {
            cx.request(BuildRequest::Set(place, text));
        }
        if icon_button(ui, icons::FOLDER_OPEN, &format!("Choose the {}", label.to_lowercase()), None).clicked() {
            cx.request(ShellRequest::ChooseBuildPlace(place));
        }
        ui.add_space(Tokens::SPACE_SMALL);
    }
    let is_on = cx.assets().settings().get("encrypt") == Some(&Value::Bool(true));
    let is_toggled = checkbox(ui, Some(is_on), "Encrypt the pack").is_some();
    let tip = "Makes the pack unreadable without the game's program, which holds the key";
    ui.label(RichText::new("Encrypt").color(Tokens::of(ui.ctx()).text_dim)).on_hover_text(tip);
    if is_toggled {
        let label = if is_on { "Stop encrypting builds" } else { "Encrypt builds" };
        let value = (!is_on).then_some(Value::Bool(true));
        cx.request(Command::new(label, move |edit| edit.set_asset_field(Asset::SETTINGS, &["encrypt"], value)));
    }
}

fn show_controls(ui: &mut Ui, cx: &Context<'_>) {
    let (building, tokens) = (&cx.session.building, Tokens::of(ui.ctx()));
    if let Some(running) = &building.running {
        if ui.button("Cancel").clicked() {
            running.progress.cancel();
        }
        let (stage, done, total) = running.progress.state();
        let bar = egui::ProgressBar::new(done as f32 / total.max(1) as f32).fill(tokens.accent);
        ui.add(bar.desired_width(180.0).desired_height(6.0));
        let count = if total > 0 { format!(" {done} of {total}") } else { String::new() };
        // A large asset is finished first, which can take seconds.
        let doing = if running.progress.is_cancelled() {
            "Cancelling…".to_owned()
        } else {
            format!("{}{count}", stage.name())
        };
        ui.label(RichText::new(doing).color(tokens.text_dim));
        return;
    }
    if primary_button(ui, "Build").clicked() {
        cx.request(BuildRequest::Start { then_runs: false });
    }
    let report = building.report.as_ref();
    for (icon, label, is_enabled, request) in [
        (icons::PLAY, "Run the game", report.is_some_and(|report| report.runs_here), BuildRequest::Run),
        (icons::FOLDER, "Show the folder", report.is_some(), BuildRequest::ShowFolder),
    ] {
        let button = ui.add_enabled(is_enabled, Button::new((icon, label)));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_enabled, label));
        if button.clicked() {
            cx.request(request);
        }
    }
    let is_untitled = cx.assets().settings().get("title").and_then(Value::as_str).is_none_or(|it| it.trim().is_empty());
    let tip = "Until the project's settings have a title, the game's window is called Loam";
    if is_untitled && ui.button("Give it a title").on_hover_text(tip).clicked() {
        file::PROJECT_SETTINGS.trigger(cx);
    }
    let (summary, color) = match report {
        Some(report) => {
            let encrypted = if report.is_encrypted { ", encrypted" } else { "" };
            let (pack, player) = (byte_size(report.pack_bytes), byte_size(report.player_bytes));
            let assets = counted(report.assets.len(), "asset", "assets");
            (format!("{assets}  ·  pack {pack}{encrypted}  ·  player {player}"), tokens.text_dim)
        }
        None if building.problems.is_empty() => return,
        None => (format!("Not built: {}", counted(building.problems.len(), "error", "errors")), tokens.error),
    };
    ui.add_space(Tokens::SPACE);
    ui.add(egui::Label::new(RichText::new(summary).color(color)).truncate());
}

/// A failure of the whole build has no place to go to, and ends in advice that a row would cut off.
fn show_failure(ui: &mut Ui, cx: &Context<'_>, message: &str) {
    let show = |ui: &mut Ui| banner(ui, Severity::Error, &capitalised(message), &["Copy text"]);
    ScrollArea::vertical().id_salt("failure").auto_shrink(false).show(ui, |ui| {
        if Frame::new().inner_margin(Margin::symmetric(6, 2)).show(ui, show).inner.is_some() {
            cx.request(ViewRequest::CopyText(message.to_owned()));
        }
    });
}

fn show_problem(ui: &mut Ui, cx: &Context<'_>, index: usize, problem: &Problem) {
    let severity = if problem.severity == loam_edit::Severity::Error { Severity::Error } else { Severity::Warning };
    let whole = problem.to_string();
    let text = whole.split_once(": ").map_or(whole.as_str(), |(_, text)| text);
    let row = ListRow::new(("problem", index), text).icon(severity.icon(), severity.color(Tokens::of(ui.ctx())));
    let response = row.show(ui).response;
    if response.clicked()
        && let (Some(asset), entity) = problem.keys
    {
        match cx.assets().kind(asset) {
            Some(AssetKind::Script) => cx.request(ViewRequest::OpenScript(asset, problem.line)),
            Some(AssetKind::World) if entity.is_some() => cx.request(Edit::Select(Selection::new(asset, entity))),
            Some(AssetKind::Type) if entity.is_some() => types::open(cx, Selection::new(asset, entity), None),
            Some(_) => cx.request(Edit::SelectAssets(vec![asset])),
            None => {}
        }
    }
    offer_copy(&response, cx, || text.to_owned());
}

/// A click shows it in Properties, where a texture's compression is.
fn show_asset(ui: &mut Ui, cx: &Context<'_>, asset: &AssetSize, whole: u64) {
    let (share, size) = (share(asset.bytes, whole), byte_size(asset.bytes));
    let columns = [(share.as_str(), SHARE_WIDTH), (size.as_str(), SIZE_WIDTH)];
    let row = ListRow::new(asset.key, &asset.path).depth(2).trailing_text(&asset.form).columns(&columns);
    let response = row.selected(cx.session.selected_assets.contains(&asset.key)).show(ui).response;
    if response.clicked() && cx.assets().get(asset.key).is_some() {
        cx.request(Edit::SelectAssets(vec![asset.key]));
    }
}

fn share(bytes: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * bytes as f64 / whole.max(1) as f64)
}
