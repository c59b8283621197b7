//! A project in memory that records what is done to it.

use std::cell::Cell;
use std::sync::Arc;

use loam_formats::xml::{Rows, ScriptForm};
use loam_scene::{AssetKind, ClassId, Component, Entity, Key, Origin, OverrideState, Record};
use loam_team::{Delta, Item, Nothing, Overlay, Result, SETTINGS, Version};

pub(super) const MODEL_ROOT: Key = Key::reserved(10);

/// It starts with its settings and an empty `Worlds/Main`, all committed.
pub(super) struct Project {
    committed: Delta,
    pub(super) changes: Delta,
    pub(super) worlds: Key,
    pub(super) main: Key,
    /// How many rows of the committed version have been read.
    pub(super) rows_read: Cell<usize>,
}

impl Project {
    pub(super) fn new() -> Self {
        let (committed, changes, rows_read) = Default::default();
        let mut project = Self { committed, changes, worlds: SETTINGS, main: SETTINGS, rows_read };
        project.put_item(SETTINGS, Some(Item::new(None, "Project settings", AssetKind::Settings)));
        project.worlds = project.asset(None, "Worlds", AssetKind::Folder);
        project.main = project.asset(Some(project.worlds), "Main", AssetKind::World);
        project.commit();
        project
    }

    pub(super) fn commit(&mut self) {
        self.committed = std::mem::take(&mut self.committed).then(&std::mem::take(&mut self.changes));
        self.rows_read.set(0);
    }

    /// What a clone receives.
    pub(super) fn whole(&self) -> Delta {
        self.committed.clone().then(&self.changes)
    }

    pub(super) fn put_item(&mut self, key: Key, item: Option<Item>) {
        let before = Overlay(self, &self.changes).item(key).unwrap();
        self.changes.put_item(key, before, item.map(Arc::new));
    }

    pub(super) fn edit_item(&mut self, key: Key, edit: impl FnOnce(&mut Item)) {
        let mut item = Item::clone(&Overlay(self, &self.changes).item(key).unwrap().unwrap());
        edit(&mut item);
        self.put_item(key, Some(item));
    }

    pub(super) fn asset(&mut self, parent: Option<Key>, name: &str, kind: AssetKind) -> Key {
        let key = Key::generate();
        self.put_item(key, Some(Item::new(parent, name, kind)));
        key
    }

    pub(super) fn script(&mut self, name: &str, text: &str) -> Key {
        let key = self.asset(None, name, AssetKind::Script);
        self.write(key, text);
        key
    }

    pub(super) fn write(&mut self, script: Key, text: &str) {
        self.edit_item(script, |item| item.script = Some(ScriptForm { text: text.into(), ..ScriptForm::default() }));
    }

    /// Gives the type and its root.
    pub(super) fn type_named(&mut self, name: &str) -> (Key, Key) {
        let key = self.asset(None, name, AssetKind::Type);
        (key, self.entity(key, None, name))
    }

    pub(super) fn put_row(&mut self, asset: Key, key: Key, row: Option<Entity>) {
        let before = Overlay(self, &self.changes).row(asset, key).unwrap();
        self.changes.put_row(asset, key, before, row.map(Arc::new));
    }

    pub(super) fn edit_row(&mut self, asset: Key, key: Key, edit: impl FnOnce(&mut Entity)) {
        let mut row = Entity::clone(&Overlay(self, &self.changes).row(asset, key).unwrap().unwrap());
        edit(&mut row);
        self.put_row(asset, key, Some(row));
    }

    pub(super) fn entity(&mut self, asset: Key, parent: Option<Key>, name: &str) -> Key {
        let key = Key::generate();
        self.put_row(asset, key, Some(Entity { parent, ..Entity::named(name) }));
        key
    }

    pub(super) fn instance(&mut self, asset: Key, parent: Option<Key>, name: &str, of: Key) -> Key {
        let key = self.entity(asset, parent, name);
        self.edit_row(asset, key, |row| row.origin = Origin::Instance(of));
        key
    }

    pub(super) fn overriding(&mut self, asset: Key, instance: Key, source: Key, state: OverrideState) -> Key {
        let row = Entity { origin: Origin::Inherited { instance, source, state }, ..Entity::default() };
        self.put_row(asset, instance.derive(source), Some(row));
        instance.derive(source)
    }
}

/// As of the last commit.
impl Version for Project {
    fn item(&self, key: Key) -> Result<Option<Arc<Item>>> {
        Overlay(&Nothing, &self.committed).item(key)
    }

    fn children(&self, parent: Option<Key>) -> Vec<Key> {
        Overlay(&Nothing, &self.committed).children(parent)
    }

    fn of_kind(&self, kind: AssetKind) -> Vec<Key> {
        Overlay(&Nothing, &self.committed).of_kind(kind)
    }

    fn row(&self, asset: Key, key: Key) -> Result<Option<Arc<Entity>>> {
        self.rows_read.update(|count| count + 1);
        Overlay(&Nothing, &self.committed).row(asset, key)
    }

    fn rows(&self, asset: Key) -> Result<Rows> {
        let rows = Overlay(&Nothing, &self.committed).rows(asset)?;
        self.rows_read.update(|count| count + rows.len());
        Ok(rows)
    }
}

pub(super) fn light(values: Record) -> Component {
    Component::new(ClassId::BuiltIn("Light".into()), values)
}
