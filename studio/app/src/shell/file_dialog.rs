//! The library's file dialog, made to look and behave like the rest of the window.

use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Align2, Id, Key, LayerId, Order, Popup, Rect, WidgetRect};
use egui_file_dialog::{DialogMode, DialogState, FileDialog, Filter};
use loam_ui_assets::{Tokens, icons};

const ICON_NAMES: [(&str, &str); 8] = [
    (icons::ARROW_UP, "Parent folder"),
    (icons::ARROW_LEFT, "Previous folder"),
    (icons::ARROW_RIGHT, "Next folder"),
    (icons::FOLDER_PLUS, "New folder"),
    (icons::LIST, "Options"),
    (icons::PENCIL_SIMPLE, "Type a path"),
    ("✔", "Confirm"),
    ("✖", "Never mind"),
];

pub(super) fn dialog(title: &str, button: &str, directory: Option<PathBuf>) -> FileDialog {
    let mut dialog = FileDialog::new()
        .title(title)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([760.0, 440.0])
        .modal_overlay_color(egui::Color32::from_black_alpha(100))
        .show_all_files_filter(false)
        .show_devices(false)
        .show_pinned_folders(false)
        .err_icon(icons::WARNING)
        .default_file_icon(icons::FILE)
        .default_folder_icon(icons::FOLDER)
        .removable_device_icon(icons::USB)
        .parent_directory_icon(icons::ARROW_UP)
        .back_icon(icons::ARROW_LEFT)
        .forward_icon(icons::ARROW_RIGHT)
        .new_folder_icon(icons::FOLDER_PLUS)
        .menu_icon(icons::LIST)
        .search_icon(icons::MAGNIFYING_GLASS)
        .path_edit_icon(icons::PENCIL_SIMPLE);
    let labels = dialog.labels_mut();
    (labels.open_button, labels.save_button, labels.cancel_button) =
        (button.to_owned(), button.to_owned(), "Cancel".to_owned());
    for (label, icon, name) in [
        (&mut labels.home_dir, icons::HOUSE, "Home"),
        (&mut labels.desktop_dir, icons::DESKTOP, "Desktop"),
        (&mut labels.documents_dir, icons::FILES, "Documents"),
        (&mut labels.downloads_dir, icons::DOWNLOAD_SIMPLE, "Downloads"),
        (&mut labels.audio_dir, icons::MUSIC_NOTES, "Audio"),
        (&mut labels.pictures_dir, icons::IMAGE, "Pictures"),
        (&mut labels.videos_dir, icons::FILM_STRIP, "Videos"),
    ] {
        *label = format!("{icon}  {name}");
    }
    match directory.filter(|directory| directory.is_dir()) {
        Some(directory) => dialog.initial_directory(directory),
        None => dialog,
    }
}

/// Lists only the files that fit, and never those that an open project keeps beside itself.
pub(super) fn listing(
    dialog: FileDialog,
    name: &str,
    fits: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> FileDialog {
    let is_companion = |path: &Path| path.extension().is_some_and(|it| it.to_string_lossy().starts_with("mud-"));
    dialog
        .add_file_filter(name, Filter::new(move |path: &Path| fits(path) && !is_companion(path)))
        .default_file_filter(name)
}

/// Tells whether Escape has cancelled it, which the dialog itself takes only as leaving the control that has the keyboard.
pub(super) fn show(dialog: &mut FileDialog, ctx: &egui::Context) -> bool {
    let layer = LayerId::new(Order::Middle, dialog.get_window_id());
    let has_list_open = Popup::is_any_open(ctx);
    // This keeps Tab within it, and keys from the editor behind it.
    ctx.memory_mut(|memory| memory.set_modal_layer(layer));
    let (style, tokens) = (ctx.global_style(), Tokens::of(ctx));
    ctx.global_style_mut(|style| {
        // The dialog writes the chosen file's name in the selection's colour, which is too dark for text.
        style.visuals.selection.bg_fill = style.visuals.hyperlink_color.gamma_multiply(0.75);
        // Its panels would make a box within the window, with the buttons pressed against its edge.
        style.visuals.panel_fill = style.visuals.window_fill;
        // Its fields have no outline, and white would not show on the light theme's window.
        style.visuals.text_edit_bg_color = Some(tokens.window);
    });
    dialog.update(ctx);
    ctx.set_global_style(style);

    let Some(frame) = ctx.memory(|memory| memory.area_rect(layer.id)) else { return false };
    let controls = ctx.viewport(|viewport| {
        let all = viewport.this_pass.widgets.get_layer(layer);
        Vec::from_iter(all.filter(|it| it.sense.interactive()).copied())
    });
    controls.iter().for_each(|it| name_control(ctx, it.id, it.rect, frame));
    // In its other fields, Escape ends the typing of a path, a search or a folder's name.
    let gives_way = |it: &WidgetRect| !it.sense.senses_drag() || is_at_foot(it.rect, frame);
    let had_focus = |it: &&WidgetRect| ctx.memory(|memory| memory.had_focus_last_frame(it.id));
    !has_list_open && ctx.input(|it| it.key_pressed(Key::Escape)) && controls.iter().filter(had_focus).any(gives_way)
}

/// Where several files can be picked, the library tries to list a file whose path is typed. That is taken as picking it.
pub(super) fn outcome(dialog: &mut FileDialog) -> DialogState {
    let takes_several = dialog.mode() == DialogMode::PickMultiple;
    match dialog.storage_mut().last_visited_dir.take() {
        Some(path) if takes_several && path.is_file() => DialogState::PickedMultiple(vec![path]),
        _ => dialog.state().clone(),
    }
}

/// The library names no field, and its buttons only by their icons.
fn name_control(ctx: &egui::Context, id: Id, rect: Rect, frame: Rect) {
    let is_at_head = rect.top() < frame.top() + 100.0;
    ctx.accesskit_node_builder(id, |node| {
        let name = match (node.role(), node.label().unwrap_or_default()) {
            (Role::TextInput, "") if is_at_foot(rect, frame) => "File name",
            (Role::TextInput, "") if !is_at_head => "Name of the new folder",
            (Role::TextInput, "") if rect.width() < 160.0 => "Search this folder",
            (Role::TextInput, "") => "Path",
            (Role::ComboBox, "") => "Kind of file",
            (_, label) => ICON_NAMES.iter().find(|(icon, _)| *icon == label)?.1,
        };
        node.set_label(name);
        Some(())
    });
}

fn is_at_foot(control: Rect, frame: Rect) -> bool {
    control.top() > frame.bottom() - 70.0
}
