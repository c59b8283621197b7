//! Every widget on one page. Set `LOAM_GALLERY` to a folder to keep the pictures.

use egui::{Frame, Id, Panel, Theme, Ui, vec2};
use loam_ui_assets::code_editor::{CodeEditor, Decorations, Marker};
use loam_ui_assets::*;

use crate::support::{User, sized_harness};

#[test]
fn the_gallery_is_drawn_in_the_colours_of_each_theme() {
    let editor = CodeEditor::new(include_str!("gallery.lua"));
    let mut harness = sized_harness(vec2(1240.0, 640.0), editor, |ui, editor| {
        let panel = Frame::NONE.fill(Tokens::of(ui.ctx()).panel);
        Panel::left("tree").exact_size(250.0).frame(panel.inner_margin(6)).show_inside(ui, tree);
        Panel::right("grid").exact_size(330.0).frame(panel.inner_margin(6)).show_inside(ui, grid);
        Panel::bottom("empty").exact_size(160.0).frame(panel).show_inside(ui, |ui| {
            empty_state(
                ui,
                icons::FOLDER_OPEN,
                "No assets yet",
                "Drop a model or a script here, or choose Import from the File menu.",
            );
        });
        editor.toolbar(ui, |ui| primary_button(ui, "Save"), |_| ());
        banner(ui, Severity::Warning, "The file changed in another program.", &["Reload", "Keep mine"]);
        editor.show(
            ui,
            Id::new("code"),
            Decorations { markers: &[Marker::error(13, "Expected ')'")], ..Default::default() },
        );
    });
    harness.click("Find and replace");
    harness.write("speed");
    harness.click("Add component");
    harness.remove_cursor();
    wait_for_fallback_fonts(&harness.ctx);

    for theme in [Theme::Dark, Theme::Light] {
        harness.ctx.set_theme(theme);
        harness.run();
        let (picture, tokens) = (harness.render().unwrap(), Tokens::for_theme(theme));
        if let Some(folder) = std::env::var_os("LOAM_GALLERY") {
            picture.save(std::path::Path::new(&folder).join(format!("gallery-{theme:?}.png"))).unwrap();
        }
        for color in [tokens.panel, tokens.raised, tokens.field, tokens.selection] {
            assert!(picture.pixels().filter(|pixel| pixel.0 == color.to_array()).count() > 2000, "{theme:?} {color:?}");
        }
    }
}

fn tree(ui: &mut Ui) {
    let tokens = Tokens::of(ui.ctx());
    ui.horizontal(|ui| {
        icon_toggle(ui, icons::ARROWS_OUT_CARDINAL, "Move", Some("W"), true);
        icon_toggle(ui, icons::ARROWS_CLOCKWISE, "Rotate", Some("E"), false);
        icon_button(ui, icons::PLUS, "Create", None);
        ui.heading("Heading");
    });
    search_field(ui, &mut String::new(), "Search entities");
    let names =
        ["Dungeon", "Floor", "Door", "Hinge", "A name that is far too long to fit its row", "Факел 火把", "Camera"];
    VirtualList::new("entities", 1000).show(ui, |ui, rows| {
        for index in rows {
            let name = names.get(index).map_or_else(|| format!("Crate {index}"), |name| (*name).to_owned());
            let mut row = ListRow::new(index, &name)
                .depth([0, 1, 1, 2, 2, 1].get(index).copied().unwrap_or(0))
                .expander(matches!(index, 0 | 2 | 7).then_some(index < 7))
                .icon(if index == 5 { icons::LIGHTBULB } else { icons::CUBE }, tokens.text_dim)
                .selected(index == 2)
                .dimmed(index == 6)
                .trailing_text(if index == 7 { "12" } else { "" })
                .toggle(RowToggle { icon: icons::EYE_SLASH, label: "Hide", active: index == 6 })
                .toggle(RowToggle { icon: icons::LOCK_SIMPLE, label: "Lock", active: index == 1 });
            if index == 3 {
                row = row.badge(icons::WARNING, tokens.warning, "The script has an error");
            }
            let row = row.show(ui);
            match index {
                9 => row.paint_drop_indicator(ui, DropPosition::Before),
                11 => row.paint_drop_indicator(ui, DropPosition::Inside),
                _ => {}
            }
        }
    });
}

fn grid(ui: &mut Ui) {
    Card::new(0, icons::ARROWS_OUT_CARDINAL, "Transform").button(icons::DOTS_THREE, "More").show(ui, |ui| {
        for (label, values) in [("Position", [Some(-12.375), None, Some(0.1)]), ("Scale", [Some(1.0); 3])] {
            property_row(label).is_set(label == "Position").show(ui, |ui| {
                let width = (ui.available_width() - 2.0 * Tokens::SPACE_SMALL) / 3.0;
                for (axis, value) in Axis::ALL.into_iter().zip(values) {
                    NumberField::new(axis.letter(), value).axis(axis).width(width).show(ui);
                }
            });
        }
    });
    Card::new(1, icons::CODE, "Door").subtitle("Door.lua").enabled(Some(true)).button(icons::DOTS_THREE, "More").show(
        ui,
        |ui| {
            let angle = NumberField::new("Angle", Some(65.0)).range(0.0..=180.0).suffix("°");
            property_row("Angle").is_set(true).show(ui, |ui| angle.show(ui));
            property_row("Label")
                .problem(Some("Expected text"))
                .show(ui, |ui| TextField::new("Label", Some("Front door")).show(ui));
            property_row("Lock").expander(Some(true)).show(ui, |ui| ui.weak("2 fields"));
            property_row("Needs a very long key")
                .depth(1)
                .show(ui, |ui| [None, Some(false)].map(|state| checkbox(ui, state, "Key")));
            property_row("Kind")
                .depth(1)
                .show(ui, |ui| egui::ComboBox::from_id_salt(0).selected_text("Brass").show_ui(ui, |_| ()));
        },
    );
    Card::new(2, icons::LIGHTBULB, "Light").enabled(Some(false)).default_open(false).show(ui, |_| ());
    banner(ui, Severity::Error, "Door.lua, line 13: expected ')'. The last good version is still in use.", &["Open"]);
    let items = [(icons::CAMERA, "Camera"), (icons::CUBE, "Mesh"), (icons::SUN, "Light")];
    SearchPicker::new(&ui.button("Add component"), "Search components")
        .show(|_| items.to_vec(), |&(icon, text)| PickerItem { icon, text: text.into(), detail: "Built in".into() });
}
