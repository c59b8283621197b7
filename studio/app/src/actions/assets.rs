//! What can be done with assets, from whichever panel.

use glam::Vec3;
use loam_edit::commands::{self, Blueprint, FieldOwner};
use loam_edit::{Command, Selection};
use loam_scene::{AssetKind, ClassId, Key, Library, Place, Record, ScriptRole, Value, builtin};
use loam_ui_assets::icons;

use super::{Action, Menu};
use crate::looks::counted;
use crate::session::{Confirmation, Context, Edit, ShellRequest, ViewRequest};

/// Makes things in the folder that the Assets panel shows.
pub(crate) const FOLDER_MENU: Menu = &[
    &[
        &Action::new("New folder", icons::FOLDER_PLUS, |cx| create(cx, AssetKind::Folder, None)),
        &Action::new("New script", icons::FILE_CODE, |cx| create(cx, AssetKind::Script, None)),
        &Action::new("New material", icons::PALETTE, |cx| create(cx, AssetKind::Material, None)),
        &Action::new("New world", icons::GLOBE_HEMISPHERE_WEST, |cx| create(cx, AssetKind::World, None)),
    ],
    &[&Action::new("Import here…", icons::DOWNLOAD_SIMPLE, |cx| {
        cx.request(ShellRequest::ChooseImports(Some(
            cx.session.folder.map(|key| cx.assets().path(key)).unwrap_or_default(),
        )));
    })],
];

const NEW_SCRIPT: &str = include_str!("../../templates/NewScript.lua");

/// Makes an asset in the named folder, or else in the one on show.
pub(crate) fn create(cx: &Context<'_>, kind: AssetKind, folder: Option<&'static str>) {
    let shown = cx.session.folder;
    let noun = kind.name().to_lowercase();
    cx.request(ViewRequest::CreateAsset(Command::new(format!("New {noun}"), move |transaction| {
        let parent = folder.map_or(Ok(shown), |folder| transaction.folders(folder))?;
        if kind == AssetKind::Script {
            let name = transaction.assets().free_name(parent, "NewScript");
            return transaction.create_script(parent, &name, NEW_SCRIPT);
        }
        let name = transaction.assets().free_name(parent, &format!("New {noun}"));
        transaction.create(parent, &name, kind)
    })));
}

/// What a double click does.
pub(crate) fn open(cx: &Context<'_>, key: Key) {
    match cx.assets().kind(key) {
        Some(AssetKind::Folder) => cx.request(Edit::ShowFolder(Some(key))),
        Some(AssetKind::World) => cx.request(Edit::Select(Selection::new(key, []))),
        Some(AssetKind::Script) => cx.request(ViewRequest::OpenScript(key, None)),
        Some(AssetKind::Source) => cx.request(crate::session::ImportRequest::Open(key)),
        _ => {
            let Some((world, blueprint)) = cx.open.as_ref().map(|open| open.key).zip(blueprint(cx, key)) else {
                return;
            };
            let name = subject(cx, &[key]);
            let create = move |spot| commands::create(world, &name, blueprint, Place::LastIn(None), Some(spot));
            cx.request(ViewRequest::PlaceInView(Box::new(create)));
        }
    }
}

pub(crate) fn rename(cx: &Context<'_>, key: Key, name: String) {
    let Some(asset) = cx.assets().get(key) else { return };
    let label = format!("Rename {} to {name}", asset.name);
    cx.request(Command::new(label, move |transaction| transaction.move_asset(key, asset.parent, name.trim())));
}

pub(crate) fn move_into(cx: &Context<'_>, keys: &[Key], folder: Option<Key>) {
    let moved = Vec::from_iter(keys.iter().filter_map(|key| Some((*key, cx.assets().get(*key)?.name.clone()))));
    cx.request(Command::new(format!("Move {}", subject(cx, keys)), move |transaction| {
        moved.iter().try_for_each(|(key, name)| transaction.move_asset(*key, folder, name))
    }));
}

pub(super) fn duplicate(cx: &Context<'_>, keys: &[Key]) {
    let Some((&first, rest)) = keys.split_first() else { return };
    let rest = rest.to_vec();
    cx.request(ViewRequest::CreateAsset(Command::new(
        format!("Duplicate {}", subject(cx, keys)),
        move |transaction| {
            rest.iter().try_for_each(|key| transaction.duplicate_asset(*key).map(drop))?;
            transaction.duplicate_asset(first)
        },
    )));
}

/// Asks first if something uses them, or if more goes than meets the eye.
pub(super) fn delete(cx: &Context<'_>, keys: &[Key]) {
    const MOST_NAMED: usize = 8;
    if keys.is_empty() {
        return;
    }
    let (subject, users, doomed) = (subject(cx, keys), cx.assets().outside_users(keys), keys.to_vec());
    let command =
        Command::new(format!("Delete {subject}"), move |transaction| transaction.delete_assets(&doomed, true));
    let holds_more = |key: &Key| match cx.assets().kind(*key) {
        Some(AssetKind::Folder) => !cx.assets().children(Some(*key)).is_empty(),
        kind => kind == Some(AssetKind::World),
    };
    if users.is_empty() && !keys.iter().any(holds_more) {
        return cx.request(command);
    }
    let named: String = users.iter().take(MOST_NAMED).map(|user| format!("\n•  {}", cx.assets().path(*user))).collect();
    let more =
        if users.len() > MOST_NAMED { format!("\nand {} more", users.len() - MOST_NAMED) } else { String::new() };
    let consequence = match users.len() {
        0 => "Everything in it goes too.".to_owned(),
        _ => format!("In use by:{named}{more}\n\nThose references will be cleared."),
    };
    cx.request(Confirmation {
        title: format!("Delete {subject}?"),
        message: format!("{consequence} You can undo this."),
        button: "Delete",
        then: command.into(),
    });
}

/// Whether dropping an asset makes an entity of it.
pub(crate) fn is_placeable(cx: &Context<'_>, key: Key) -> bool {
    blueprint(cx, key).is_some()
}

/// Adds an entity for each model, type, mesh or class among these assets.
pub(crate) fn place(cx: &Context<'_>, keys: &[Key], place: Place, position: Option<Vec3>) {
    let Some(open) = &cx.open else { return };
    let entities = keys.iter().filter_map(|key| Some((cx.assets().get(*key)?.name.to_string(), blueprint(cx, *key)?)));
    cx.request(commands::create_several(open.key, entities.collect(), place, position));
}

/// Whether dropping an asset on an entity changes that entity, rather than making a new one.
pub(crate) fn is_applicable(cx: &Context<'_>, key: Key) -> bool {
    matches!(cx.assets().kind(key), Some(AssetKind::Script | AssetKind::Material))
}

/// Adds a script to entities, or gives a material to the meshes at and beneath them.
pub(crate) fn apply_to(cx: &Context<'_>, key: Key, entities: &[Key]) {
    let Some(open) = &cx.open else { return };
    match blueprint(cx, key) {
        Some(Blueprint::Component(class @ ClassId::Script(_), _)) => {
            cx.request(commands::add_component(cx.assets(), open.key, entities, class));
        }
        _ if cx.assets().kind(key) == Some(AssetKind::Material) => {
            let mesh_of = |key: Key| Some((key, open.world.entity(key)?.component_of(&builtin::MESH.id)?.key));
            let meshes = entities.iter().flat_map(|entity| open.world.subtree(*entity)).filter_map(mesh_of);
            let owner = FieldOwner::Components(open.key, meshes.collect());
            cx.request(commands::set_field("Set material".into(), owner, vec!["material".into()], move |_| {
                Some(Value::Asset(key))
            }));
        }
        _ => cx.warn(format_args!("'{}' is not a component class", cx.assets().path(key))),
    }
}

/// How a label speaks of these assets.
pub(crate) fn subject(cx: &Context<'_>, keys: &[Key]) -> String {
    match keys {
        [only] => cx.assets().get(*only).map(|asset| asset.name.to_string()).unwrap_or_default(),
        all => counted(all.len(), "asset", "assets"),
    }
}

fn blueprint(cx: &Context<'_>, key: Key) -> Option<Blueprint> {
    let asset = cx.assets().get(key)?;
    match asset.kind {
        AssetKind::Model | AssetKind::Type => Some(Blueprint::Instance(key)),
        AssetKind::Mesh => {
            Some(Blueprint::Component(builtin::MESH.id.clone(), Record::EMPTY.with("mesh", Value::Asset(key))))
        }
        AssetKind::Script if ScriptRole::of(&asset.name) == ScriptRole::Class => {
            Some(Blueprint::Component(ClassId::Script(key), Record::EMPTY))
        }
        _ => None,
    }
}
