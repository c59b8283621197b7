use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use glam::Vec3;
use loam_formats::xml::ScriptForm;
use loam_scene::{AssetKind, ClassId, Component, ContentHash, Entity, Key, Record, SortKey};
use loam_team::git::{Edit, File, Lock, Oid, Repository};
use loam_team::{Delta, Draft, Error, Item, Progress, Result, SETTINGS, Tree, Version};
use tempfile::TempDir;

pub(super) const WORLDS: u64 = 0xa1;
pub(super) const MAIN: u64 = 0xa2;
pub(super) const DOOR: u64 = 0xa3;
pub(super) const TAR: u64 = 0xa4;
pub(super) const FIRST_ENTITY: u64 = 0x10000;
pub(super) const MAIN_FILE: &str = "assets/Worlds/Main.world.xml";

/// All of a version, to compare with.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Project {
    pub(super) items: BTreeMap<Key, Item>,
    /// By asset and entity.
    pub(super) rows: BTreeMap<(Key, Key), Entity>,
}

pub(super) struct Bench {
    pub(super) repository: Arc<Repository>,
    _lock: Lock,
    pub(super) folder: TempDir,
}

pub(super) fn key(bits: u64) -> Key {
    Key::from_bits(bits).unwrap()
}

/// There are 256 pieces of bulk data.
pub(super) fn bulk(number: u8) -> Vec<u8> {
    vec![number; usize::from(number)]
}

pub(super) fn hash(number: u8) -> ContentHash {
    ContentHash::of(&bulk(number))
}

pub(super) fn script(parent: Option<Key>, name: &str, text: &str) -> Item {
    let script = Some(ScriptForm { text: text.into(), ..ScriptForm::default() });
    Item { script, ..Item::new(parent, name, AssetKind::Script) }
}

pub(super) fn lamp(number: u64) -> Entity {
    let light = Component::new(ClassId::BuiltIn("Light".into()), Record::EMPTY.with("range", 2.5));
    Entity {
        order: SortKey::from_index(number as usize),
        transform: Record::EMPTY.with("position", Vec3::X * number as f32),
        components: [Component { key: key(FIRST_ENTITY + 2 * number + 1), ..light }].into(),
        ..Entity::named(&format!("Lamp {number}"))
    }
}

pub(super) fn lamp_key(number: u64) -> (Key, Key) {
    (key(MAIN), key(FIRST_ENTITY + 2 * number))
}

impl Project {
    pub(super) fn with_lamps(count: u64) -> Self {
        let settings = Item::new(None, "Project settings", AssetKind::Settings);
        let items = [
            (SETTINGS, Item { values: Record::EMPTY.with("title", "Harbour"), ..settings }),
            (key(WORLDS), Item::new(None, "Worlds", AssetKind::Folder)),
            (key(MAIN), Item::new(Some(key(WORLDS)), "Main", AssetKind::World)),
            (key(DOOR), script(None, "Door", "return {\n  speed = 2,\n}\n")),
            (key(TAR), Item { data: Some(hash(7)), ..Item::new(None, "Tar", AssetKind::Texture) }),
        ];
        Self { items: items.into(), rows: (0..count).map(|number| (lamp_key(number), lamp(number))).collect() }
    }

    /// Also holds each way of asking against the others.
    pub(super) fn of(tree: &Tree) -> Self {
        let mut project = Self::default();
        for (kind, asset) in
            AssetKind::ALL.iter().flat_map(|kind| tree.of_kind(*kind).into_iter().map(|it| (*kind, it)))
        {
            let item = tree.item(asset).unwrap().unwrap();
            assert!(item.kind == kind && tree.children(item.parent).contains(&asset));
            let rows = tree.rows(asset).unwrap();
            assert!(rows.is_sorted_by(|one, other| one.0 < other.0));
            for (key, row) in rows {
                assert_eq!(tree.row(asset, key).unwrap().as_ref(), Some(&row));
                project.rows.insert((asset, key), Entity::clone(&row));
            }
            project.items.insert(asset, Item::clone(&item));
        }
        project
    }

    pub(super) fn item(&mut self, bits: u64) -> &mut Item {
        self.items.get_mut(&key(bits)).unwrap()
    }

    pub(super) fn named(&self, name: &str) -> Key {
        *self.items.iter().find(|(_, item)| item.name == name).unwrap().0
    }

    pub(super) fn delta_to(&self, other: &Self) -> Delta {
        let (mut delta, sides) = (Delta::default(), [self, other]);
        for key in BTreeSet::from_iter(sides.iter().flat_map(|side| side.items.keys())) {
            let [before, after] = sides.map(|side| side.items.get(key).cloned().map(Arc::new));
            delta.put_item(*key, before, after);
        }
        for place in BTreeSet::from_iter(sides.iter().flat_map(|side| side.rows.keys())) {
            let [before, after] = sides.map(|side| side.rows.get(place).cloned().map(Arc::new));
            delta.put_row(place.0, place.1, before, after);
        }
        delta
    }
}

impl Bench {
    pub(super) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (repository, _lock) = Repository::open_to_write(&folder.path().join("game.mud-git")).unwrap();
        Self { repository: Arc::new(repository), _lock, folder }
    }

    pub(super) fn first(&self, project: &Project) -> Tree {
        commit(&Tree::empty(&self.repository), &Project::default().delta_to(project)).unwrap()
    }

    pub(super) fn read(&self, commit: &Oid) -> Result<Tree> {
        Tree::read(&self.repository, commit, &Progress::default())
    }

    pub(super) fn files(&self, tree: &Tree) -> BTreeMap<String, Oid> {
        let files = self.repository.files(tree.id().unwrap()).unwrap();
        files.into_iter().map(|file| (String::from_utf8_lossy(&file.path).into(), file.id)).collect()
    }

    pub(super) fn paths(&self, tree: &Tree, start: &str) -> Vec<String> {
        self.files(tree).into_keys().filter(|path| path.starts_with(start)).collect()
    }

    pub(super) fn text(&self, tree: &Tree, path: &str) -> String {
        String::from_utf8(self.repository.read(&self.files(tree)[path]).unwrap()).unwrap()
    }

    /// The paths that came, went or changed.
    pub(super) fn differing(&self, one: &Tree, other: &Tree) -> Vec<String> {
        let (one, other) = (self.files(one), self.files(other));
        let all = BTreeSet::from_iter(one.keys().chain(other.keys()));
        all.into_iter().filter(|path| one.get(*path) != other.get(*path)).cloned().collect()
    }

    pub(super) fn file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> File {
        let id = self.repository.store(&mut [Ok(content.as_ref().to_vec())].into_iter()).unwrap().remove(0);
        File { path: path.as_ref().into(), mode: 0o100644, id }
    }

    pub(super) fn put(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Edit {
        Edit::Put(self.file(path, content))
    }

    pub(super) fn replace(&self, tree: &Tree, path: &str, old: &str, new: &str) -> Edit {
        let text = self.text(tree, path);
        assert!(text.contains(old), "{old} is not in {text}");
        self.put(path, text.replacen(old, new, 1))
    }

    /// As `git mv` does, for all paths that start so.
    pub(super) fn moves(&self, tree: &Tree, from: &str, to: &str) -> Vec<Edit> {
        let moved = self.files(tree).into_iter().filter(|(path, _)| path.starts_with(from));
        let edits = |(path, id): (String, Oid)| {
            [remove(&path), Edit::Put(File { path: path.replacen(from, to, 1).into(), mode: 0o100644, id })]
        };
        moved.flat_map(edits).collect()
    }

    pub(super) fn commit_by_hand(&self, tree: &Tree, edits: &[Edit]) -> Oid {
        self.repository.commit(&Vec::from_iter(tree.id().cloned()), "By hand", edits).unwrap()
    }

    pub(super) fn edited(&self, tree: &Tree, edits: &[Edit]) -> Tree {
        self.read(&self.commit_by_hand(tree, edits)).unwrap()
    }

    pub(super) fn git(&self, arguments: &[&str]) -> String {
        git(self.folder.path(), &[&["--git-dir=game.mud-git"], arguments].concat(), b"")
    }
}

pub(super) fn remove(path: &str) -> Edit {
    Edit::Remove(path.into())
}

pub(super) fn draft(delta: &Delta) -> Draft<'_> {
    Draft { delta, message: "A change", merged: None, data: &known_data, uses_lfs: false }
}

pub(super) fn commit(tree: &Tree, delta: &Delta) -> Result<Tree> {
    tree.commit(&draft(delta), &Progress::default())
}

/// Commits what `edit` does, and sees that it is what the new tree has.
pub(super) fn change(tree: &Tree, edit: impl FnOnce(&mut Project)) -> Tree {
    let before = Project::of(tree);
    let mut after = before.clone();
    edit(&mut after);
    let next = commit(tree, &before.delta_to(&after)).unwrap();
    assert_eq!(Project::of(&next), after);
    next
}

pub(super) fn delta(from: &Tree, to: &Tree) -> Delta {
    from.delta_to(to, &Progress::default()).unwrap()
}

#[track_caller]
pub(super) fn fails<T>(result: Result<T>, words: &[&str]) {
    let Err(error) = result else { panic!("it succeeded, and should have said {words:?}") };
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{words:?} are not all in: {error}");
}

/// Git with nobody's configuration.
pub(super) fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> String {
    let mut git = Command::new("git");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        git.env_remove(name);
    }
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("HOME", folder).env("XDG_CONFIG_HOME", folder).current_dir(folder);
    std::fs::write(folder.join("input"), input).unwrap();
    let output = git.args(arguments).stdin(std::fs::File::open(folder.join("input")).unwrap()).output().unwrap();
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn known_data(wanted: ContentHash) -> Result<Vec<u8>> {
    (0..=255).find(|number| hash(*number) == wanted).map(bulk).ok_or_else(|| Error::Failed("no such data".into()))
}
