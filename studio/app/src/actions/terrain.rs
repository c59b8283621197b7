//! Making terrains, and taking up the tool that shapes them.

use egui::Modifiers;
use loam_edit::{Command, Selection};
use loam_scene::builtin::TERRAIN;
use loam_scene::{Key, Library, Place, Record};
use loam_ui_assets::icons;

use super::{Action, has_world, view};
use crate::preferences::ToolKind;
use crate::session::Context;

pub(crate) const TOOL: Action = Action::new("Sculpt terrain", icons::MOUNTAINS, take_tool)
    .key(Modifiers::NONE, egui::Key::T)
    .on_when(|cx| cx.session.tools.in_hand == ToolKind::Terrain);

pub(crate) const CREATE: Action = Action::new("Terrain", icons::MOUNTAINS, |cx| {
    create(cx, None);
    take_tool(cx);
})
.when(has_world);

/// Adds a terrain at the origin, flat or shaped by a texture.
pub(crate) fn create(cx: &Context<'_>, heightmap: Option<Key>) {
    let Some(world) = cx.open.as_ref().map(|open| open.key) else { return };
    let name = heightmap.and_then(|key| cx.assets().info(key)).map_or("Terrain".into(), |info| info.name);
    cx.request(Command::new(format!("Create {name}"), move |transaction| {
        let map = heightmap.map(|key| transaction.assets().heightmap(key)).transpose()?;
        let entity = transaction.edit_world(world, |editor| {
            let entity = editor.create_entity(&name, Place::LastIn(None))?;
            let component = editor.add_component(entity, &TERRAIN.id, &Record::EMPTY)?;
            map.iter().try_for_each(|map| editor.import_heightmap(entity, component, map, None)).map(|()| entity)
        })?;
        transaction.select(Selection::new(world, [entity]));
        Ok(())
    }));
}

fn take_tool(cx: &Context<'_>) {
    view::change(cx, |tools| tools.in_hand = ToolKind::Terrain);
}
