//! A project in a directory of its own, with short ways to edit it and look at it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use loam_edit::{Command, FileReport, ImportBatch, ImportOptions, ImportProgress, Project, Result, Transaction};
use loam_scene::{
    AssetKind, ClassId, EditError, Entity, Key, Library, Place, Reading, Record, Transform, Value, World, WorldEditor,
};
use tempfile::TempDir;

use crate::snapshot::Snapshot;

pub(crate) struct Studio {
    project: Option<Project>,
    directory: TempDir,
    pub(crate) main: Key,
}

impl Studio {
    pub(crate) fn new() -> Self {
        Self::made_by(|path| Project::create(path).unwrap())
    }

    pub(crate) fn made_by(make: impl FnOnce(&Path) -> Project) -> Self {
        let directory = TempDir::new().unwrap();
        let project = make(&directory.path().join("game.mud"));
        Self { main: project.start_world().unwrap_or(Key::reserved(99)), project: Some(project), directory }
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.directory.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.file(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub(crate) fn restart(&mut self) {
        self.while_closed(|_| {});
    }

    pub(crate) fn while_closed(&mut self, work: impl FnOnce(&Path)) {
        self.project.take().unwrap().close().unwrap();
        work(&self.file("game.mud"));
        self.project = Some(Project::open(&self.file("game.mud")).unwrap());
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot::of(self)
    }

    #[track_caller]
    pub(crate) fn assert_file_matches_memory(&self) {
        self.flush().unwrap();
        Snapshot::of(&Project::open_read_only(self.path()).unwrap()).assert_same(&self.snapshot());
    }

    pub(crate) fn labels(&self) -> Vec<&str> {
        self.history().steps().iter().map(|step| step.label.as_str()).collect()
    }

    pub(crate) fn problems(&self) -> Vec<String> {
        self.check().unwrap().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn change<T>(
        &mut self,
        action: impl FnOnce(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(Command::new("Change", action))
    }

    pub(crate) fn edit_in<T>(
        &mut self,
        world: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError> + Send + 'static,
    ) -> Result<T> {
        self.change(move |transaction| transaction.edit_world(world, edit))
    }

    pub(crate) fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError> + Send + 'static,
    ) -> T {
        self.edit_in(self.main, edit).unwrap()
    }

    pub(crate) fn world(&self) -> Arc<World> {
        self.assets().world(self.main).unwrap()
    }

    pub(crate) fn entity(&self, key: Key) -> Arc<Entity> {
        self.world().entity(key).unwrap().clone()
    }

    /// The first entity of this name, in tree order.
    pub(crate) fn named(&self, name: &str) -> Key {
        self.world().walk(None).find(|key| self.entity(*key).name() == name).unwrap()
    }

    /// The main world's names, with children in brackets.
    pub(crate) fn outline(&self) -> String {
        fn outline(world: &World, parent: Option<Key>) -> String {
            let line = |key: &Key| match outline(world, Some(*key)).as_str() {
                "" => world.entity(*key).unwrap().name().to_owned(),
                children => format!("{}({children})", world.entity(*key).unwrap().name()),
            };
            Vec::from_iter(world.children(parent).iter().map(line)).join(", ")
        }
        outline(&self.world(), None)
    }

    pub(crate) fn add(&mut self, name: &'static str, parent: Option<Key>) -> Key {
        self.add_at(name, parent, Transform::IDENTITY)
    }

    pub(crate) fn add_at(&mut self, name: &'static str, parent: Option<Key>, transform: Transform) -> Key {
        self.edit(move |editor| {
            let key = editor.create_entity(name, Place::LastIn(parent))?;
            editor.set_transform(key, transform).map(|()| key)
        })
    }

    pub(crate) fn spawn(&mut self, asset: Key) -> Key {
        self.edit(move |editor| editor.spawn(asset, Place::LastIn(None)))
    }

    pub(crate) fn attach(&mut self, entity: Key, class: &str) {
        let class = self.assets().find_class(class).unwrap();
        self.edit(move |editor| editor.add_component(entity, &class, &Record::EMPTY));
    }

    /// Sets a field of the entity's first component.
    pub(crate) fn set(&mut self, entity: Key, field: &'static str, value: impl Into<Value>) {
        let (component, value) = (self.entity(entity).components[0].key, value.into());
        self.edit(move |editor| editor.set_field(entity, component, &[field], Some(value)));
    }

    /// Reads a field of the entity's first component.
    pub(crate) fn read(&self, entity: Key, field: &str) -> Reading {
        let component = &self.entity(entity).components[0];
        self.assets().class(&component.class).unwrap().field(field).unwrap().read(&component.values)
    }

    pub(crate) fn get(&self, entity: Key, field: &str) -> Value {
        self.read(entity, field).value
    }

    pub(crate) fn asset(&self, path: &str) -> Key {
        self.assets().require(path).unwrap()
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.assets().descendants(None).into_iter().map(|key| self.assets().path(key)).collect()
    }

    pub(crate) fn create(&mut self, path: &'static str, kind: AssetKind) -> Key {
        self.change(move |transaction| transaction.create_at(path, kind)).unwrap()
    }

    pub(crate) fn make_type(&mut self, path: &str, entity: Key) -> Key {
        let (world, path) = (self.main, path.to_owned());
        self.change(move |transaction| transaction.create_type(&path, world, entity)).unwrap()
    }

    pub(crate) fn move_to(&mut self, from: &str, to: &'static str) -> Result<()> {
        let key = self.asset(from);
        self.change(move |transaction| transaction.move_to_path(key, to))
    }

    pub(crate) fn delete(&mut self, path: &str, force: bool) -> Result<()> {
        let key = self.asset(path);
        self.change(move |transaction| transaction.delete_assets(&[key], force))
    }

    /// Saves a script in `Scripts`, making it if it is new.
    pub(crate) fn save_script(&mut self, name: &'static str, text: &str) -> Key {
        let text = text.to_owned();
        self.change(move |transaction| {
            let folder = transaction.folders("Scripts")?;
            match transaction.assets().child(folder, name) {
                Some(key) => transaction.save_script(key, &text).map(|()| key),
                None => transaction.create_script(folder, name, &text),
            }
        })
        .unwrap()
    }

    pub(crate) fn default_of(&self, script: Key, field: &str) -> Value {
        self.assets().class(&ClassId::Script(script)).unwrap().field(field).unwrap().default.clone()
    }

    pub(crate) fn import_with(&mut self, paths: &[PathBuf], options: ImportOptions) -> Vec<FileReport> {
        self.run(ImportBatch::read(paths, options, &ImportProgress::default()).unwrap().into_command()).unwrap()
    }

    pub(crate) fn import(&mut self, path: &Path) -> FileReport {
        let [report] = self.import_with(&[path.to_owned()], ImportOptions::default()).try_into().unwrap();
        report
    }

    /// Makes these files the sources of these assets.
    pub(crate) fn link(&mut self, files: Vec<(Key, PathBuf)>) -> Vec<FileReport> {
        let batch = ImportBatch::read_for(self.assets(), files, ImportOptions::default(), &ImportProgress::default());
        self.run(batch.unwrap().into_command()).unwrap()
    }

    /// Runs an edit script, and gives what it printed.
    pub(crate) fn lua(&mut self, text: &str, args: &[&str]) -> Result<Vec<String>> {
        let lines = Rc::new(RefCell::new(Vec::new()));
        let printed = lines.clone();
        let args = Vec::from_iter(args.iter().map(ToString::to_string));
        let print = move |line: &str| printed.borrow_mut().push(line.to_owned());
        let (project, result) = self.project.take().unwrap().run_script("tool.lua", text, &args, print);
        self.project = Some(project);
        result.map(|()| lines.take())
    }
}

impl Deref for Studio {
    type Target = Project;

    fn deref(&self) -> &Project {
        self.project.as_ref().unwrap()
    }
}

impl DerefMut for Studio {
    fn deref_mut(&mut self) -> &mut Project {
        self.project.as_mut().unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}
