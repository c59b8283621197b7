use egui::{DragAndDrop, Rect, StrokeKind, Ui};
use loam_edit::{Command, commands};
use loam_scene::{AssetKind, ClassId, Component, Library, Record, builtin};
use loam_ui_assets::{PickerItem, SearchPicker, Tokens, icons};

use super::cards::paste_values;
use crate::actions::{self, assets};
use crate::looks::{Query, class_icon};
use crate::panels::layout::add_button;
use crate::session::{Context, DraggedAssets, OpenWorld};

#[derive(Clone)]
enum Choice {
    New(ClassId),
    Copied(ClassId, Record),
    /// A script to be made, under this name.
    Unwritten(String),
}

pub(super) fn show_button(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld) {
    let library = cx.assets();
    let button = add_button(ui, "Add component");

    let find = |typed: &str| {
        let copied = cx.session.copied_component.clone().filter(|(class, _)| *class != builtin::TRANSFORM.id);
        let scripts = library.script_names();
        // A script hides the built-in of its name.
        let is_visible = |id: &ClassId| library.find_class(&library.class_name(id)).as_ref() == Some(id);
        let built_in = builtin::addable_components().map(|class| class.id.clone()).filter(is_visible);
        let classes = built_in.chain(scripts.iter().map(|(_, key)| ClassId::Script(*key)));
        let query = Query::new(typed);
        let new = classes.filter(|class| query.matches(&library.class_name(class))).map(Choice::New);
        // A step of the project cannot also change a game.
        let is_free = open.live.is_none() && actions::scripts::is_free_class_name(cx, typed);
        copied
            .filter(|_| typed.is_empty())
            .map(|(class, values)| Choice::Copied(class, values))
            .into_iter()
            .chain(new)
            .chain(is_free.then(|| Choice::Unwritten(typed.to_owned())))
            .collect()
    };
    let describe = |choice: &Choice| match choice {
        Choice::New(class) => {
            let detail = if matches!(class, ClassId::Script(_)) { "Script" } else { "Built in" }.to_owned();
            PickerItem { icon: class_icon(class), text: library.class_name(class).into(), detail }
        }
        Choice::Copied(class, _) => PickerItem {
            icon: icons::CLIPBOARD,
            text: format!("Paste {}", library.class_name(class)),
            detail: "Copied".to_owned(),
        },
        Choice::Unwritten(name) => {
            PickerItem { icon: icons::PLUS, text: format!("New script “{name}”"), detail: String::new() }
        }
    };
    let entities = cx.selection().entities();
    match SearchPicker::new(&button, "Find a component").show(find, describe) {
        Some(Choice::New(class)) => cx.request(commands::add_component(library, open.key, entities, class)),
        Some(Choice::Copied(class, values)) => {
            let (world, entities) = (open.key, entities.to_vec());
            cx.request(Command::new(format!("Paste {}", library.class_name(&class)), move |transaction| {
                transaction.edit_world(world, |editor| {
                    entities.iter().try_for_each(|&entity| {
                        let component = editor.attach(entity, Component::new(class.clone(), Record::EMPTY))?;
                        paste_values(editor, entity, component, &values)
                    })
                })
            }));
        }
        Some(Choice::Unwritten(name)) => actions::scripts::create_on_selection(cx, open.key, name),
        None => {}
    }
}

/// Adds the scripts that are dropped anywhere on the page, unless a field has taken them.
pub(super) fn accept_dropped_scripts(ui: &Ui, cx: &Context<'_>, page: Rect) {
    let are_scripts =
        |dragged: &DraggedAssets| dragged.0.iter().all(|key| cx.assets().kind(*key) == Some(AssetKind::Script));
    let dragged = DragAndDrop::payload::<DraggedAssets>(ui.ctx()).filter(|dragged| are_scripts(dragged));
    let Some(dragged) = dragged.filter(|_| ui.rect_contains_pointer(page)) else { return };
    ui.painter().rect_stroke(page, 0, (2.0, Tokens::of(ui.ctx()).accent), StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        dragged.0.iter().for_each(|script| assets::apply_to(cx, *script, cx.selection().entities()));
    }
}
