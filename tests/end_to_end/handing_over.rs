#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::process::Stdio;

use crate::display::{Display, Process};
use crate::support::{Desk, assert_mentions};
use crate::window::await_history;

/// Starts a script that commits one entity, makes another and never ends. Returns once it has printed.
fn start_endless(desk: &Desk, name: &str) -> Process {
    let script = "local world = Editor.OpenWorld('Worlds/Main') world:CreateEntity(...) Editor.Commit('Make ' .. ...)
        world:CreateEntity('half') print('begun') while true do end";
    desk.write("endless.lua", script);
    let mut command = desk.command(&["run", "p.mud", "endless.lua", name]);
    let mut process = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "begun\n");
    process
}

fn socket(desk: &Desk) -> PathBuf {
    let directory = desk.path(&format!("loam-{}", desk.path("p.mud").metadata().unwrap().uid()));
    assert_eq!(directory.metadata().unwrap().mode() & 0o777, 0o700);
    directory.read_dir().unwrap().next().unwrap().unwrap().path()
}

#[test]
fn commands_do_in_the_editor_what_they_do_alone() {
    let (alone, handed, display) = (Desk::new(), Desk::new(), Display::start(None));
    let deep = format!("{0}/{0}/link.mud", "long".repeat(40));
    for desk in [&alone, &handed] {
        desk.write_model("art/panel");
        desk.write("Bad.lua", "return {");
        desk.write("fail.lua", "for i = 1, 3000 do print(i, ...) end error('no')");
        desk.write(&deep.replace("link.mud", "note"), "");
        symlink(desk.path("p.mud"), desk.path(&deep)).unwrap();
    }
    let mut editor = handed.command(&[handed.path(&deep).to_str().unwrap()]);
    editor.current_dir(handed.path("art"));
    let _editor = display.open(editor);
    let commands: [&[&str]; 13] = [
        &["import", "p.mud", "art/panel.gltf", "Bad.lua", "./absent.png"],
        &["run", &deep, "fail.lua", "--x"],
        &["run", "p.mud", "absent.lua"],
        &["settings", "p.mud", "Models/panel", "scale=2"],
        &["reimport", "p.mud", "Models"],
        &["relink", "p.mud", "nowhere"],
        &["mv", "p.mud", "Models/panel", "Props/"],
        &["include", "p.mud", "Props"],
        &["orphans", "p.mud", "--remove"],
        &["rm", "p.mud", "Props"],
        &["undo", "p.mud"],
        &["redo", "p.mud"],
        &["redo", "p.mud"],
    ];
    for command in commands {
        assert_eq!(format!("{:?}", handed.raw(command)), format!("{:?}", alone.raw(command)), "{command:?}");
        assert_eq!(handed.ok("history", &[]), alone.ok("history", &[]), "{command:?}");
    }
    assert_mentions(&handed.ok("compact", &[]), &["Compacted from"]);
    handed.lua("world:CreateEntity('late')");
    display.xdotool(&["key", "ctrl+a", "ctrl+d"]);
    await_history(&handed, "Duplicate late");
}

#[test]
fn either_end_may_die_midway() {
    let (desk, display) = (Desk::new(), Display::start(None));
    let editor = display.open(desk.command(&["p.mud"]));
    let endless = start_endless(&desk, "first");
    desk.write("names.lua", "for _, it in Editor.OpenWorld('Worlds/Main'):GetEntities() do print(it:GetName()) end");
    let mut second = desk.command(&["run", "p.mud", "names.lua"]);
    let mut second = second.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notice = String::new();
    BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    assert_mentions(&notice, &["waiting"]);
    drop(endless);
    assert_eq!(second.wait_with_output().unwrap().stdout, b"first\n");

    let mut endless = start_endless(&desk, "second");
    drop(editor);
    let mut complaint = String::new();
    endless.0.stderr.take().unwrap().read_to_string(&mut complaint).unwrap();
    assert_mentions(&complaint, &["the editor closed before"]);
    assert_eq!(endless.0.wait().unwrap().code(), Some(1));

    // The dead editor's socket is still there, and the project is now held by a command.
    let holder = start_endless(&desk, "third");
    assert_mentions(&desk.fails("undo", &[]), &[&format!("process {}", holder.0.id())]);
    let address = socket(&desk);
    std::fs::remove_file(&address).unwrap();
    let older = UnixListener::bind(&address).unwrap();
    let greeter = std::thread::spawn(move || older.accept().unwrap().0.write_all(b"\"0.0.0\"\n").unwrap());
    assert_mentions(&desk.fails("undo", &[]), &["open in Loam 0.0.0"]);
    greeter.join().unwrap();
    drop(holder);

    let _editor = display.open(desk.command(&["p.mud"]));
    assert_eq!(desk.ok("run", &["names.lua"]), "first\nsecond\nthird\n");
}

#[test]
fn files_that_someone_else_linked_are_not_read() {
    let (desk, display) = (Desk::new(), Display::start(None));
    for name in ["Theirs.lua", "Mine.lua"] {
        desk.write(name, "return {}");
    }
    let mut stranger = desk.command(&["import", "p.mud", "Theirs.lua"]);
    assert!(stranger.env("XDG_CONFIG_HOME", desk.path("stranger")).output().unwrap().status.success());
    desk.ok("import", &["Mine.lua"]);
    for name in ["Theirs.lua", "Mine.lua"] {
        desk.write(name, "return { secret = 1 }");
    }
    let _editor = display.open(desk.command(&["p.mud"]));
    await_history(&desk, "Reload Mine.lua");
    assert_eq!(desk.steps(), 3);
    assert_mentions(&desk.fails("reimport", &["Scripts"]), &["--allow-links", "Theirs.lua"]);
    assert_mentions(&desk.ok("reimport", &["Scripts", "--allow-links"]), &["Updated Scripts/Theirs"]);
    desk.write("Theirs.lua", "return { secret = 22 }");
    await_history(&desk, "Reload Theirs.lua");
}
