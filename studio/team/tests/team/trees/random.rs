//! Projects with everything that is awkward to write down.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{Quat, Vec3};
use loam_formats::xml::ScriptForm;
use loam_mud::{check_name, fold_name};
use loam_scene::bulk::BULK;
use loam_scene::{
    AssetKind, ClassId, Color, Component, Entity, Key, Origin, OverrideState, Record, Role, SortKey, Value,
    rotation_from_degrees,
};
use loam_team::{Item, SETTINGS, stand_in};

use super::fixture::{Project, hash, key, lamp};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", " ", "\n", "\r\n", "\r", "\t", "\0", "\u{1a}", "\u{85}", "\u{feff}", "\u{ffff}", "<", "&amp;", "\"", "]]>", "--", "-",
    "_x0041_", "item", "field", "name", "entity", "settings", "imported", "alias", "material", "true", "12", "0,5", "#",
    "\n<<<<<<< a\n>>>>>>> b\n", "Ω", "字", "e\u{301}", ".", ".git", "con", "%", "%-", "%41", ":", "\\", ".lua", ".xml",
    ".world", ".model", ".folder", "A", "a",
];

pub(super) struct Random(pub(super) Rng);

impl Random {
    pub(super) fn change(&mut self, project: &mut Project) {
        let asset = self.0.choice(Vec::from_iter(project.items.keys().copied())).unwrap_or(SETTINGS);
        let holders = project.items.iter().filter(|(_, item)| item.kind.has_entities()).map(|(key, _)| *key);
        match (self.0.u8(..12), self.0.choice(Vec::from_iter(holders))) {
            (0, _) if asset != SETTINGS => self.relocate(project, asset),
            (1, _) if asset != SETTINGS && self.0.bool() => {
                let gone = subtree(project, asset);
                project.items.retain(|key, _| !gone.contains(key));
                project.rows.retain(|(key, _), _| !gone.contains(key));
            }
            (2, _) => {
                let settings = Item::new(None, "Project settings", AssetKind::Settings);
                let old = project.items.get(&asset).cloned().unwrap_or(settings);
                project.items.insert(asset, Item { parent: old.parent, name: old.name, ..self.item(old.kind) });
            }
            (3..=5, Some(asset)) => (0..self.0.u8(1..12)).for_each(|_| self.put_row(project, asset)),
            (6, Some(asset)) => {
                let (start, stride) = (self.key().bits() / 2, self.0.u64(1..5));
                project.rows.extend((0..self.0.u64(100..400)).map(|it| ((asset, key(start + it * stride)), lamp(it))));
            }
            (7, Some(asset)) => {
                let share = self.0.f32().sqrt();
                project.rows.retain(|(holder, _), _| *holder != asset || self.0.f32() > share);
            }
            _ => {
                let kinds = AssetKind::ALL.iter().filter(|kind| **kind != AssetKind::Settings);
                let kinds = kinds.chain(&[AssetKind::Folder, AssetKind::Type, AssetKind::Script]).copied();
                let (asset, kind) = (self.key(), self.0.choice(Vec::from_iter(kinds)).unwrap());
                project.items.insert(asset, self.item(kind));
                self.relocate(project, asset);
            }
        }
    }

    fn relocate(&mut self, project: &mut Project, asset: Key) {
        let own = subtree(project, asset);
        let holders = project.items.iter().filter(|(_, it)| matches!(it.kind, AssetKind::Folder | AssetKind::Model));
        let holders = holders.map(|(key, _)| *key).filter(|key| !own.contains(key));
        let parent = self.0.choice(Vec::from_iter(holders.map(Some).chain([None]))).unwrap();
        let is_free = |name: &String| {
            let mut others = project.items.iter().filter(|(key, item)| **key != asset && item.parent == parent);
            check_name(name).is_ok() && others.all(|(_, item)| fold_name(&item.name) != fold_name(name))
        };
        let mut names = std::iter::repeat_with(|| self.text().repeat(if self.0.u8(..6) == 0 { 60 } else { 1 }));
        let (name, item) = (names.find(is_free).unwrap(), project.items.get_mut(&asset).unwrap());
        (item.parent, item.name) = (parent, name.into());
    }

    fn item(&mut self, kind: AssetKind) -> Item {
        let mut aliases = Vec::from_iter((0..self.0.u8(..3)).map(|_| (self.text().into(), self.key())));
        aliases.sort();
        let script =
            ScriptForm { text: self.text().into(), last_good: self.0.bool().then(|| self.text().into()), aliases };
        Item {
            always_include: self.0.bool(),
            values: self.record(0),
            data: self.0.bool().then(|| hash(self.0.u8(..6))),
            imported: self.record(0),
            script: (kind == AssetKind::Script).then_some(script),
            ..Item::new(None, "", kind)
        }
    }

    /// Adds or replaces one. Its parent or instance may be any row, or none that there is.
    fn put_row(&mut self, project: &mut Project, asset: Key) {
        let keys = Vec::from_iter(project.rows.keys().filter(|(holder, _)| *holder == asset).map(|(_, key)| *key));
        let [own, other] = [(); 2].map(|()| self.0.choice(&keys).copied().filter(|_| self.0.u8(..4) > 0));
        let (mut own, properties) = (own.filter(|_| self.0.bool()).unwrap_or_else(|| self.key()), self.record(0));
        let mut row = Entity {
            properties: if self.0.bool() { properties.with("name", self.text().as_str()) } else { properties },
            transform: self.record(0),
            components: (0..self.0.u8(..3)).map(|_| self.component()).collect(),
            ..Entity::default()
        };
        if self.0.u8(..3) == 0 {
            let (instance, source) = (other.unwrap_or_else(|| self.key()), self.key());
            let states = [OverrideState::Present, OverrideState::Removed, OverrideState::Extended(self.text().into())];
            row.origin = Origin::Inherited { instance, source, state: self.0.choice(states).unwrap() };
            own = instance.derive(source);
        } else {
            row.parent = other.or_else(|| (self.0.u8(..4) == 0).then(|| self.key()));
            row.order = SortKey::parse(&format!("{}:{:02x}", self.0.i8(..), self.0.u8(..3))).unwrap();
            row.origin = if self.0.bool() { Origin::Instance(self.key()) } else { Origin::Own };
        }
        project.rows.insert((asset, own), row);
    }

    fn component(&mut self) -> Component {
        let pieces = Record::EMPTY.with(&self.text(), Value::Data(stand_in(hash(self.0.u8(..6)))));
        let classes = [ClassId::Script(self.key()), ClassId::BuiltIn(self.text().into())];
        Component {
            key: self.key(),
            class: self.0.choice(classes).unwrap(),
            role: self.0.choice([Role::Own, Role::Override, Role::Removal]).unwrap(),
            label: self.0.bool().then(|| self.text().into()),
            enabled: self.0.bool().then(|| self.0.bool()),
            values: if self.0.u8(..5) == 0 { self.record(0).with(BULK, pieces) } else { self.record(0) },
        }
    }

    fn record(&mut self, depth: usize) -> Record {
        (0..self.0.u8(..4)).map(|_| (self.text(), self.value(depth))).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.0.u8(..if depth < 3 { 13 } else { 11 }) {
            0 => Value::Nil,
            1 => self.0.bool().into(),
            2 => self.0.i64(..).into(),
            3 => Some(f64::from_bits(self.0.u64(..))).filter(|number| number.is_finite()).unwrap_or(-0.0).into(),
            4 => self.text().as_str().into(),
            5 => Vec3::from([(); 3].map(|()| self.float())).into(),
            6 => Color([(); 4].map(|()| self.float())).into(),
            7 => Quat::from_array([(); 4].map(|()| self.float())).into(),
            8 => rotation_from_degrees(Vec3::from([(); 3].map(|()| f32::from(self.0.i8(..))))).into(),
            9 => Value::Asset(self.key()),
            10 => Value::Entity(self.key()),
            11 => (0..self.0.u8(..3)).map(|_| self.value(depth + 1)).collect(),
            _ => self.record(depth + 1).into(),
        }
    }

    fn float(&mut self) -> f32 {
        Some(f32::from_bits(self.0.u32(..))).filter(|float| float.is_finite() && self.0.u8(..9) > 0).unwrap_or(-0.0)
    }

    fn text(&mut self) -> String {
        (0..self.0.u8(1..4)).map(|_| WORDS[self.0.usize(..WORDS.len())]).collect()
    }

    fn key(&mut self) -> Key {
        key(self.0.u64(1 << 20..1 << 63))
    }
}

fn subtree(project: &Project, top: Key) -> BTreeSet<Key> {
    let lineage = |key: Key| std::iter::successors(Some(key), |key| project.items[key].parent);
    project.items.keys().copied().filter(|key| lineage(*key).any(|above| above == top)).collect()
}
