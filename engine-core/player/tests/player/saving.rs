use std::path::Path;
use std::sync::Arc;

use loam_player::{Launch, clear_saves, run_headless, save_folder};
use loam_runtime::{Output, Speaker};
use loam_scene::{ContentHash, Record};
use tempfile::TempDir;

use crate::project::Project;

const WRITE: &str = "Save.Set('a', 'first') Save.Set('b', 'second') Save.Set('c', 'third')";
const READ: &str = "print(Save.Get('a'), Save.Get('b'), Save.Get('c'))";
const ALL: &str = "first second third";

/// What a game says whose script has these methods.
fn play_with(folder: &Path, methods: &str) -> Vec<String> {
    let (project, mut output) = (Arc::new(Project::default()), Vec::new());
    project.save_script("Thing", &format!("local Thing = {{}} {methods} return Thing"));
    let world = project.make_world(1, &["Thing"]);
    run_headless(
        Launch { assets: project, world, frames: Some(100), saves: Some(folder.into()), role: Default::default() },
        &mut output,
    )
    .unwrap();
    let line = |output| match output {
        Output::Print { text, speaker: Speaker::Warning, .. } => format!("warning: {text}"),
        Output::Print { text, .. } => text.replace('\t', " "),
        Output::Error { error, .. } => format!("error: {error}"),
    };
    output.into_iter().map(line).collect()
}

fn play(folder: &Path, on_start: &str) -> Vec<String> {
    play_with(folder, &format!("function Thing:OnStart() {on_start} end"))
}

fn written() -> TempDir {
    let folder = TempDir::new().unwrap();
    assert_eq!(play(folder.path(), WRITE), [""; 0]);
    folder
}

fn spoil(file: &Path, word: &[u8]) {
    let mut bytes = std::fs::read(file).unwrap();
    let place = bytes.windows(word.len()).position(|window| window == word).unwrap();
    bytes[place] ^= 1;
    std::fs::write(file, bytes).unwrap();
}

#[test]
fn saves_outlast_the_game_up_to_its_last_callback() {
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("сохранения/game");
    assert_eq!(play(&folder, READ), ["nil nil nil"]);
    assert!(!folder.exists());
    let counts = "function Thing:OnUpdate() Save.Set('a', Save.Get('a', 0) + 1) Save.Set('b', 1) end
        function Thing:OnDestroy() Save.Delete('b') Save.Set('c', 'last') end";
    assert_eq!([play_with(&folder, counts), play_with(&folder, counts)].concat(), [""; 0]);
    assert_eq!(play(&folder, READ), ["200 nil last"]);

    std::fs::write(folder.join("notes.txt"), "mine").unwrap();
    clear_saves(&folder).unwrap();
    assert_eq!(play(&folder, READ), ["nil nil nil"]);
    assert!(folder.join("notes.txt").exists());
}

#[test]
fn the_file_is_as_documented() {
    let folder = TempDir::new().unwrap();
    play(folder.path(), "Save.Set('on', true)");
    let summed = |bytes: &[u8]| [bytes, &ContentHash::of(bytes).0[..8]].concat();
    let expected = [summed(b"LOAMSAVE\x01\0\0\0\x01\0\0\0"), summed(b"\xffKEY\x02\0\0\0\x02\0\0\0on\x01\x01")].concat();
    assert_eq!(std::fs::read(folder.path().join("save.dat")).unwrap(), expected);
}

#[test]
fn any_damage_to_one_file_loses_nothing_and_is_reported_once() {
    let folder = written();
    let file = folder.path().join("save.dat");
    let whole = std::fs::read(&file).unwrap();
    let flipped = |place: usize| Vec::from_iter(whole.iter().zip(0..).map(|(byte, at)| byte ^ u8::from(at == place)));
    let damaged = (0..whole.len()).step_by(9).flat_map(|place| [Some(flipped(place)), Some(whole[..place].to_vec())]);
    for bytes in damaged.chain([None, Some(whole.repeat(2))]) {
        match &bytes {
            Some(bytes) => std::fs::write(&file, bytes).unwrap(),
            None => std::fs::remove_file(&file).unwrap(),
        }
        let said = play(folder.path(), READ);
        assert!(said[0].starts_with("warning: ") && said[0].contains("Everything was restored"), "{said:?}");
        assert_eq!((&said[1], std::fs::read(&file).unwrap()), (&ALL.to_owned(), whole.clone()));
    }
    assert_eq!(play(folder.path(), READ), [ALL]);
}

#[test]
fn damage_to_both_files_loses_only_the_keys_that_it_hit_in_both() {
    let folder = written();
    for (file, word) in [("save.dat", "first"), ("save.dat", "second"), ("save.bak", "second"), ("save.bak", "third")] {
        spoil(&folder.path().join(file), word.as_bytes());
    }
    let damaged = std::fs::read(folder.path().join("save.dat")).unwrap();
    let said = play(folder.path(), READ);
    assert!(said[0].contains("save.dat was damaged. 1 of 3 entries are lost"), "{said:?}");
    assert_eq!(said[1], "first nil third");
    assert_eq!(std::fs::read(folder.path().join("save.damaged")).unwrap(), damaged);
}

#[test]
fn the_saves_of_a_newer_version_are_left_alone() {
    let (folder, header) = (TempDir::new().unwrap(), b"LOAMSAVE\x02\0\0\0\0\0\0\0");
    let newer = [&header[..], &ContentHash::of(header).0[..8], b"more"].concat();
    std::fs::write(folder.path().join("save.dat"), &newer).unwrap();
    let said = play(folder.path(), &format!("{WRITE} {READ}"));
    assert!(said[0].contains("newer version") && said[1] == ALL, "{said:?}");
    assert_eq!(std::fs::read(folder.path().join("save.dat")).unwrap(), newer);
}

#[test]
fn a_write_that_fails_keeps_the_old_saves_and_is_an_error() {
    let folder = written();
    std::fs::create_dir(folder.path().join("save.new")).unwrap();
    let said = play(folder.path(), "Save.Set('a', 'lost')");
    assert!(said[0].starts_with("warning: The game cannot save") && said[1].contains("were not saved"), "{said:?}");
    assert_eq!(play(folder.path(), READ), [ALL]);
}

#[test]
fn a_games_folder_follows_its_id_whatever_that_holds() {
    let parent = Path::new("saves");
    let folder = |id: &str, title: &str| save_folder(parent, &Record::EMPTY.with("id", id).with("title", title));
    assert_eq!(folder("0a1b", "Old name"), folder("0a1b", "New name"));
    assert_eq!(folder("0a1b", ""), parent.join("game-0a1b"));
    let ids = ["a", "A", "..", "../x", "/etc", "con", "C:\\x", "a.", "игра", &"x".repeat(999)];
    let mut folders = Vec::from_iter(ids.map(|id| folder(id, "Same")).into_iter().chain([folder("", "Same")]));
    for folder in &folders {
        let name = folder.strip_prefix(parent).unwrap().to_str().unwrap();
        assert!(name.len() < 80 && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '+')), "{name}");
    }
    folders.sort();
    folders.dedup();
    assert_eq!(folders.len(), ids.len() + 1);
}
