use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use loam_edit::{FolderNews, Keep, Project, ScriptFolder};
use loam_scene::{AssetKind, Library};

use crate::studio::{Studio, assert_mentions};

const DOOR: &str = "local Door = {\n    speed = 1,\n    label = 'Gate',\n    open = false,\n}\nreturn Door\n";

/// A project with `Door` and `Lamp`, mirrored, and time that the test moves.
struct Mirrored {
    studio: Studio,
    folder: ScriptFolder,
    now: Instant,
    warnings: Vec<String>,
}

impl Mirrored {
    fn new() -> Self {
        let mut studio = Studio::new();
        studio.save_script("Door", DOOR);
        studio.save_script("Lamp", "return { on = true }");
        studio.forget_history();
        let path = studio.file("out");
        let folder = ScriptFolder::start(&mut studio, &path, Arc::new(|| ())).unwrap();
        let mut mirrored = Self { studio, folder, now: Instant::now(), warnings: Vec::new() };
        mirrored.settle();
        mirrored
    }

    /// Opens the folder anew, as after a restart, and lets every wait run out.
    fn settle(&mut self) {
        self.folder = ScriptFolder::resume(&self.studio, Arc::new(|| ())).unwrap().unwrap();
        (0..8).for_each(|_| self.look(4000));
    }

    fn look(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        self.folder.note_project_change();
        let news = self.folder.poll(&mut self.studio, self.now).into_iter();
        self.warnings.extend(news.filter_map(|it| if let FolderNews::Warning(text) = it { Some(text) } else { None }));
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        self.studio.write(&format!("out/{name}"), content);
    }

    fn key(&self, name: &str) -> loam_scene::Key {
        let assets = self.studio.assets();
        assets.of_kind(AssetKind::Script).into_iter().find(|key| assets.get(*key).unwrap().name == name).unwrap()
    }

    fn file_of(&self, name: &str) -> String {
        format!("{}.lua", self.studio.assets().path(self.key(name)))
    }

    fn text(&self, name: &str) -> String {
        self.studio.assets().script(self.key(name)).unwrap().text.to_string()
    }

    fn count(&self) -> usize {
        self.studio.assets().of_kind(AssetKind::Script).len()
    }

    fn keep(&mut self, keep: Keep) {
        let conflict = self.folder.conflicts()[0].clone();
        self.folder.resolve(&mut self.studio, &conflict, keep).unwrap();
        (0..4).for_each(|_| self.look(4000));
        assert_eq!(self.folder.conflicts(), []);
    }
}

#[test]
fn edits_flow_both_ways_in_any_encoding_and_undo() {
    let mut it = Mirrored::new();
    let door = it.file_of("Door");
    assert_eq!((it.read(&door).as_str(), it.studio.labels().len()), (DOOR, 0));
    assert_mentions(it.read(".loam/stubs/classes.lua"), &["Door", "speed"]);
    let edited = DOOR.replace('1', "2");
    let wide = format!("\u{feff}{}", edited.replace('\n', "\r\n"));
    it.write(&door, Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    for litter in [".Door.lua.swp", "Door.lua~", ".#Door.lua", "#Door.lua#", "Door_BACKUP_1.lua", ".git/a.lua"] {
        it.write(litter, DOOR);
    }
    it.settle();
    assert_eq!((it.text("Door"), it.studio.labels().len(), it.count()), (edited, 1, 2));
    it.studio.undo().unwrap();
    it.settle();
    assert_eq!(it.read(&door), format!("\u{feff}{}", DOOR.replace('\n', "\r\n")));
    assert!(it.studio.redo().unwrap().is_some() && it.warnings.is_empty(), "{:?}", it.warnings);
}

#[test]
fn files_are_added_renamed_and_deleted() {
    let mut it = Mirrored::new();
    let (key, lamp) = (it.key("Door"), it.file_of("Lamp"));
    fs::remove_file(it.file(&it.file_of("Door"))).unwrap();
    it.write("Props/Gate.lua", DOOR.replace('1', "3"));
    it.write("New.LUA", "return { a = 1 }");
    it.settle();
    assert_eq!((it.studio.asset("Props/Gate"), it.text("Gate"), it.count()), (key, DOOR.replace('1', "3"), 3));
    fs::remove_file(it.file(&lamp)).unwrap();
    it.settle();
    assert_eq!((it.count(), it.warnings.len()), (2, 1));
    it.studio.undo().unwrap();
    it.studio.move_to("Props/Gate", "Hatch").unwrap();
    it.studio.delete("New", false).unwrap();
    it.settle();
    let exists = ["Hatch.lua", &lamp, "Props", "New.LUA"].map(|name| it.file(name).exists());
    assert_eq!(exists, [true, true, false, false]);
}

#[test]
fn a_save_by_deleting_or_in_pieces_is_one_reload() {
    let mut it = Mirrored::new();
    let (door, edited) = (it.file_of("Door"), DOOR.replace('1', "44"));
    fs::remove_file(it.file(&door)).unwrap();
    it.folder = ScriptFolder::resume(&it.studio, Arc::new(|| ())).unwrap().unwrap();
    [0, 1500].into_iter().for_each(|time| it.look(time));
    it.write(&door, &edited[..25]);
    it.folder = ScriptFolder::resume(&it.studio, Arc::new(|| ())).unwrap().unwrap();
    [0, 300].into_iter().for_each(|time| it.look(time));
    assert_eq!(it.text("Door"), DOOR);
    it.write(&door, &edited);
    it.settle();
    assert_eq!((it.text("Door"), it.studio.labels().len()), (edited, 1));
}

#[test]
fn changes_on_both_sides_wait_for_a_choice() {
    let mut it = Mirrored::new();
    let (door, version) = (it.file_of("Door"), |number: &str| DOOR.replace('1', number));
    it.studio.save_script("Door", &version("2"));
    it.write(&door, version("3"));
    it.settle();
    assert_eq!((it.text("Door"), it.read(&door)), (version("2"), version("3")));
    it.keep(Keep::File);
    assert_eq!((it.text("Door"), it.read(&door)), (version("3"), version("3")));

    let draft = format!("draft/{}", it.key("Door"));
    it.studio.set_local(&draft, Some(&[&[0; 32][..], version("4").as_bytes()].concat()));
    it.write(&door, version("5"));
    it.settle();
    it.keep(Keep::Project);
    assert_eq!((it.text("Door"), it.read(&door)), (version("4"), version("4")));
    assert_eq!(it.file(".loam/replaced").read_dir().unwrap().count(), 2);

    let entity = it.studio.add("d", None);
    it.studio.attach(entity, "Door");
    fs::remove_file(it.file(&door)).unwrap();
    it.settle();
    assert_eq!(it.folder.conflicts()[0].users, ["Worlds/Main"]);
    it.keep(Keep::Project);
    assert_eq!(it.read(&door), version("4"));
}

#[test]
fn an_emptied_or_missing_folder_deletes_nothing() {
    let mut it = Mirrored::new();
    ["Door", "Lamp"].into_iter().for_each(|name| fs::remove_file(it.file(&it.file_of(name))).unwrap());
    it.settle();
    assert_eq!((it.folder.is_lost(), it.count()), (true, 2));
    it.write(".luarc.json", "mine");
    let path = it.file("");
    it.folder = ScriptFolder::start(&mut it.studio, &path, Arc::new(|| ())).unwrap();
    it.settle();
    assert_eq!([it.read(".luarc.json"), it.read(&it.file_of("Door"))], ["mine", DOOR]);
    fs::remove_dir_all(&path).unwrap();
    it.settle();
    assert_eq!((it.folder.is_lost(), it.count(), path.exists()), (true, 2, false));
}

#[test]
fn awkward_names_get_files_that_every_system_allows() {
    let mut it = Mirrored::new();
    for (path, file) in [("a:b?/CON", "a%3Ab%3F/%43ON.lua"), (".x./50%41", "%2Ex%2E/50%2541.lua")] {
        let from = it.studio.assets().path(it.key("Lamp"));
        it.studio.move_to(&from, path).unwrap();
        it.settle();
        assert_eq!((it.read(file).as_str(), it.count()), ("return { on = true }", 2));
        it.studio.undo().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn links_and_case_twins_are_reported_and_left_alone() {
    let mut it = Mirrored::new();
    let (secret, door) = (it.studio.write("secret.lua", "return 1"), it.file_of("Door"));
    fs::remove_file(it.file(&door)).unwrap();
    std::os::unix::fs::symlink(&secret, it.file(&door)).unwrap();
    it.write(&it.file_of("Lamp").replace("Lamp", "lamp"), "return { twin = 1 }");
    it.studio.save_script("Door", "return {}");
    it.settle();
    assert_eq!((fs::read_to_string(secret).unwrap().as_str(), it.count()), ("return 1", 2));
    assert_mentions(it.warnings.join("\n"), &["symbolic link", "lamp.lua is not mirrored"]);
}

#[test]
fn a_copy_has_no_folder_and_nor_has_a_project_that_stopped() {
    let Mirrored { mut studio, folder, .. } = Mirrored::new();
    studio.save_copy(&studio.file("copy.mud")).unwrap();
    assert!(ScriptFolder::resume(&Project::open(&studio.file("copy.mud")).unwrap(), Arc::new(|| ())).is_none());
    folder.stop(&mut studio);
    assert!(ScriptFolder::resume(&studio, Arc::new(|| ())).is_none());
}

#[test]
fn scripts_that_swapped_names_swap_files_and_keep_what_was_typed_in_them() {
    let mut it = Mirrored::new();
    let (door, lamp, door_file) = (it.key("Door"), it.key("Lamp"), it.file_of("Door"));
    let edited = DOOR.replace('1', "2");
    it.write(&door_file, &edited);
    for (key, to) in [(door, "Scripts/Spare"), (lamp, "Scripts/Door"), (door, "Scripts/Lamp")] {
        it.studio.change(move |it| it.move_to_path(key, to)).unwrap();
    }
    it.settle();
    assert_eq!((it.read(&door_file), it.read(&it.file_of("Lamp"))), (it.text("Door"), edited.clone()));
    assert_eq!((it.text("Lamp"), it.key("Lamp"), it.count(), it.warnings.len()), (edited, door, 2, 0));
}

#[test]
fn a_log_that_is_written_without_pause_does_not_put_the_next_look_off() {
    let mut it = Mirrored::new();
    let (waker, woken) = std::sync::mpsc::channel();
    it.folder = ScriptFolder::resume(&it.studio, Arc::new(move || _ = waker.send(()))).unwrap().unwrap();
    let due = [0, 1].map(|seconds| {
        it.write("build.log", "more");
        woken.recv().unwrap();
        let due = it.folder.next_poll(it.now + Duration::from_secs(seconds));
        woken.try_iter().count();
        due
    });
    assert!(due[0] > Some(it.now) && due[0] == due[1]);
}
