//! The toolbar above the picture.

use egui::{Layout, RichText, Ui, vec2};
use loam_scene::{AssetKind, Library};
use loam_ui_assets::{NumberField, PickerItem, SearchPicker, Tokens, icons};

use super::bars;
use crate::actions::{self, assets, camera, file, play, selecting, view};
use crate::looks::{Query, counted};
use crate::panels::toolbar;
use crate::preferences::{GizmoKind, Tools};
use crate::session::{Context, OpenWorld, PlayRequest};

pub(super) fn show_toolbar(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld, add_bookmarks: impl FnOnce(&mut Ui)) {
    bars::show_pair(ui, |ui| show_edit_controls(ui, cx), |ui| show_view_controls(ui, cx, open, add_bookmarks));
}

fn show_edit_controls(ui: &mut Ui, cx: &Context<'_>) {
    if cx.session.play.is_some() {
        play::INSPECT.tool_button(ui, cx);
        view::DEBUG_SHAPES.tool_button(ui, cx);
        ui.separator();
    }
    let space = if cx.session.tools.local_space { "Local" } else { "World" };
    let space = egui::Button::new(space).min_size(vec2(54.0, 0.0));
    if ui.add(space).on_hover_text(view::LOCAL_SPACE.tip(ui, cx, "Whose axes the gizmo follows")).clicked() {
        view::LOCAL_SPACE.trigger(cx);
    }
    view::SNAP.tool_button(ui, cx);
    show_snap_step(ui, cx);
    super::pointing::show_options(ui, cx);
}

fn show_view_controls(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld, add_bookmarks: impl FnOnce(&mut Ui)) {
    selecting::show_picker(ui, cx, &open.world);
    // What does nothing in a game makes room for the game's own buttons.
    if open.live.is_none() {
        selecting::ISOLATE.tool_button(ui, cx);
    }
    view::FRAME.tool_button(ui, cx);
    add_bookmarks(ui);
    camera::FOUR_VIEWS.tool_button(ui, cx);
    view::GRID.tool_button(ui, cx);
    view::EFFECTS.tool_button(ui, cx);
    view::NEARBY_COLLIDERS.tool_button(ui, cx);
    if cx.session.navigation.has_mesh() {
        actions::navigation::SHOW.tool_button(ui, cx);
    }
    if open.live.is_none() && cx.session.stage.preview.has_screen_ui() {
        actions::interface::SHOW.tool_button(ui, cx);
    }
    show_view_picker(ui, cx);
    show_world_picker(ui, cx, open);
    if (file::WORLD_SETTINGS.is_enabled)(cx) {
        file::WORLD_SETTINGS.tool_button(ui, cx);
    }
}

/// In place of the tools, which have nothing to do while the game's camera is shown.
pub(super) fn show_game_toolbar(ui: &mut Ui, cx: &Context<'_>, hint: &str) {
    toolbar(ui, Layout::left_to_right, |ui| {
        play::INSPECT.tool_button(ui, cx);
        ui.separator();
        ui.label(RichText::new(hint).color(Tokens::of(ui.ctx()).text_dim));
        ui.with_layout(Layout::right_to_left(egui::Align::Center), |ui| {
            file::WORLD_SETTINGS.tool_button(ui, cx);
            cx.open.iter().for_each(|open| show_world_picker(ui, cx, open));
            view::DEBUG_SHAPES.tool_button(ui, cx);
        });
    });
}

fn show_snap_step(ui: &mut Ui, cx: &Context<'_>) {
    let mut tools = cx.session.tools;
    let (step, suffix): (fn(&mut Tools) -> &mut f32, _) = match tools.gizmo {
        GizmoKind::Move => (|tools| &mut tools.snap_metres, " m"),
        GizmoKind::Rotate => (|tools| &mut tools.snap_degrees, "°"),
        GizmoKind::Scale => (|tools| &mut tools.snap_scale, "×"),
    };
    let current = f64::from(*step(&mut tools));
    let field =
        NumberField::new("Snap step", Some(current)).range(0.001..=f64::INFINITY).suffix(suffix).width(58.0).show(ui);
    let edited = field.edited(ui, current);
    edited.inspect(|edited| view::change(cx, |tools| *step(tools) = edited.min(1e6) as f32));
    field.response.on_hover_text("The step to snap by. Holding Ctrl turns snapping on or off for a drag.");
}

fn show_view_picker(ui: &mut Ui, cx: &Context<'_>) {
    let name = view::VIEWS[cx.session.tools.view as usize].name;
    let button = egui::Button::new(name).right_text(RichText::new(icons::CARET_DOWN)).min_size(vec2(82.0, 0.0));
    let button = ui.add(button).on_hover_text("What surfaces show");
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "View mode"));
    egui::Popup::menu(&button).show(|ui| actions::show_menu(ui, &[view::VIEWS], cx));
}

fn show_world_picker(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld) {
    let library = cx.assets();
    let name = library.info(open.key).map(|info| info.name).unwrap_or_default();
    let text = format!("{}  {name}", icons::GLOBE_HEMISPHERE_WEST);
    let button = egui::Button::new(text).right_text(RichText::new(icons::CARET_DOWN)).truncate();
    let button = ui.add_sized([110.0, Tokens::ROW_HEIGHT], button).on_hover_text("Open another world");
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "Open world"));
    if open.live.is_some() {
        return pick_live_world(cx, &button);
    }
    let find = |typed: &str| {
        let query = Query::new(typed);
        library.of_kind(AssetKind::World).into_iter().filter(|key| query.matches(&library.path(*key))).collect()
    };
    let describe =
        |key: &_| PickerItem { icon: icons::GLOBE_HEMISPHERE_WEST, text: library.path(*key), detail: String::new() };
    if let Some(world) = SearchPicker::new(&button, "Find a world").show(find, describe) {
        assets::open(cx, world);
    }
}

fn pick_live_world(cx: &Context<'_>, button: &egui::Response) {
    let (library, mirrors) = (cx.assets(), cx.session.project.mirrors().all());
    let find = |typed: &str| {
        let query = Query::new(typed);
        let found = mirrors.iter().filter(|mirror| query.matches(&library.path(mirror.asset)));
        found.map(|mirror| (mirror.key, mirror.asset, mirror.entities.len())).collect()
    };
    let describe = |&(_, asset, count): &_| PickerItem {
        icon: icons::GLOBE_HEMISPHERE_WEST,
        text: library.path(asset),
        detail: counted(count, "entity", "entities"),
    };
    if let Some((world, ..)) = SearchPicker::new(button, "Find a world in the game").show(find, describe) {
        cx.request(PlayRequest::ShowWorld(world));
    }
}
