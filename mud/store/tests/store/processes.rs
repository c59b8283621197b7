use std::io::{self, BufRead, BufReader};
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use loam_mud::{Blob, Error, Mud, Reader};

use crate::fixture::*;

/// Set for a copy of this test program, to make it the writer that is killed.
const VICTIM_PATH: &str = "LOAM_MUD_TEST_VICTIM";

fn write_and_wait_to_be_killed(path: &str) {
    let mut mud = Mud::open(path).unwrap();
    step(&mut mud, |tx| tx.create_folders("Committed"));
    let mut tx = mud.transaction().unwrap();
    // More than the page cache holds, so that part of it reaches the log.
    add_with_blob(&mut tx, key(1), &Blob::new(&noise(1, 20 << 20))).unwrap();
    println!("ready");
    io::stdin().read_line(&mut String::new()).unwrap();
}

#[test]
fn a_killed_writer_loses_no_commit_and_frees_the_file() {
    if let Ok(path) = env::var(VICTIM_PATH) {
        return write_and_wait_to_be_killed(&path);
    }
    let (place, _) = new_mud();
    let program = env::current_exe().unwrap();
    let mut victim = Command::new(&program)
        .args(["a_killed_writer_loses_no_commit_and_frees_the_file", "--nocapture"])
        .envs([(VICTIM_PATH, place.path.to_str().unwrap()), ("USER", "ada")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    assert!(BufReader::new(victim.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().ends_with("ready")));

    let message = Mud::open(&place.path).unwrap_err().to_string();
    let holder = format!("{} (process {}, user ada)", program.file_name().unwrap().display(), victim.id());
    assert!(message.contains(&holder) && message.contains(FILE_NAME), "{message}");
    assert_eq!(contents(&Reader::open(&place.path).unwrap()).assets.len(), 1);
    victim.kill().unwrap();
    victim.wait().unwrap();

    let mut mud = Mud::open(&place.path).unwrap();
    assert!(mud.find("Committed").unwrap().is_some());
    assert_eq!(mud.check().unwrap(), []);
    mud.undo().unwrap();
    assert_eq!(contents(&mud), Contents::default());
    mud.close().unwrap();
    assert_eq!(place.file_names(), [FILE_NAME]);
}

#[test]
fn a_second_writer_is_refused_until_the_first_closes() {
    let (place, mud) = new_mud();
    for _ in 0..2 {
        let refused = Mud::open(&place.path);
        assert!(matches!(refused, Err(Error::AlreadyOpen { holder, .. }) if holder.pid == Some(process::id())));
    }
    drop(mud);
    Mud::open(&place.path).unwrap();
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_leads_to_the_same_lock() {
    let (place, _mud) = new_mud();
    let link = Place::new();
    std::os::unix::fs::symlink(&place.path, &link.path).unwrap();
    assert!(matches!(Mud::open(&link.path), Err(Error::AlreadyOpen { .. })));
}

#[test]
fn racing_writers_never_overlap() {
    let (place, _) = new_mud();
    let writers = AtomicUsize::new(0);
    let open_ten_times = || {
        let mut opened = 0;
        while opened < 10 {
            match Mud::open(&place.path) {
                Ok(mut mud) => {
                    assert_eq!(writers.fetch_add(1, Ordering::SeqCst), 0);
                    step(&mut mud, |_| Ok(()));
                    writers.fetch_sub(1, Ordering::SeqCst);
                    opened += 1;
                }
                Err(error) => assert!(matches!(error, Error::AlreadyOpen { .. }), "{error}"),
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(open_ten_times);
        }
    });
    assert_eq!(Reader::open(&place.path).unwrap().history().unwrap().cursor, 30);
    assert_eq!(place.file_names(), [FILE_NAME]);
}
