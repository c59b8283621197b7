//! Making terrains, and taking up the tool that shapes them.

use egui::Modifiers;
use loam_edit::commands::{self, Blueprint};
use loam_edit::{Assets, Command, Result};
use loam_scene::builtin::TERRAIN;
use loam_scene::{Key, Library, Name, Place, Record, WorldEditor};
use loam_ui_assets::icons;

use super::{Action, has_world, view};
use crate::preferences::ToolKind;
use crate::session::{Context, ImportRequest};

pub(crate) const TOOL: Action = Action::new("Sculpt terrain", icons::MOUNTAINS, take_tool)
    .key(Modifiers::NONE, egui::Key::T)
    .of_viewport()
    .on_when(|cx| cx.session.tools.in_hand == ToolKind::Terrain);

pub(crate) const CREATE: Action = Action::new("Terrain", icons::MOUNTAINS, |cx| {
    cx.open.iter().for_each(|open| cx.request(create(open.key, "Terrain".into(), Ok(Record::EMPTY))));
    take_tool(cx);
})
.when(has_world);

/// Adds a terrain that a texture shapes, once the image has been read.
pub(crate) fn create_from(cx: &Context<'_>, texture: Key) {
    let Some((open, info)) = cx.open.as_ref().zip(cx.assets().info(texture)) else { return };
    let world = open.key;
    cx.request(ImportRequest::Prepare(Box::new(move |assets| create(world, info.name, shaped_by(texture, assets)))));
}

/// Gives a terrain the heights of a texture, once the image has been read.
pub(crate) fn apply_heightmap(cx: &Context<'_>, world: Key, terrain: (Key, Key), texture: Key, keeps_sculpting: bool) {
    cx.request(ImportRequest::Prepare(Box::new(move |assets| {
        let map = assets.heightmap(texture);
        Command::new("Apply heightmap", move |transaction| {
            let map = map?;
            transaction
                .edit_world(world, |editor| editor.import_heightmap(terrain, (texture, &map), None, keeps_sculpting))
        })
    })));
}

/// The values of a terrain, which is made in a world of its own to get them.
fn shaped_by(texture: Key, assets: &Assets) -> Result<Record> {
    let (mut world, mut log) = Default::default();
    let mut editor = WorldEditor::new(&mut world, assets, &mut log);
    let entity = editor.create_entity("Terrain", Place::LastIn(None))?;
    let component = editor.add_component(entity, &TERRAIN.id, &Record::EMPTY)?;
    editor.import_heightmap((entity, component), (texture, &assets.heightmap(texture)?), None, false)?;
    Ok(editor.entity(entity)?.values(component).cloned().unwrap_or_default())
}

fn create(world: Key, name: Name, values: Result<Record>) -> Command {
    match values {
        Ok(values) => {
            commands::create(world, &name, Blueprint::Component(TERRAIN.id.clone(), values), Place::LastIn(None), None)
        }
        Err(error) => Command::new(format!("Create {name}"), |_| Err(error)),
    }
}

fn take_tool(cx: &Context<'_>) {
    view::change(cx, |tools| tools.in_hand = ToolKind::Terrain);
}
