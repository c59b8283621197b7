//! Whatever is sent can be cloned, and no history is too tangled to merge.

use std::fmt::Write as _;
use std::fs::File;
use std::process::Command;

use loam_scene::Place;

use super::crew::{Hub, SYNC, pair};
use crate::studio::{Studio, assert_mentions};

#[test]
fn types_that_a_merge_would_nest_too_deeply_are_not_sent() {
    let mut ann = Studio::new();
    let type_at = |studio: &mut Studio, index: usize| {
        let root = studio.add("Part", None);
        studio.make_type(&format!("Types/T{index}"), root)
    };
    let types = Vec::from_iter((0..34).map(|index| type_at(&mut ann, index)));
    let nest = |studio: &mut Studio, index: usize| {
        let (outer, inner) = (types[index], types[index + 1]);
        studio.edit_in(outer, move |editor| editor.spawn(inner, Place::LastIn(editor.world().root()))).unwrap();
    };
    (0..33).filter(|index| ![10, 20].contains(index)).for_each(|index| nest(&mut ann, index));
    let hub = Hub::sharing(&mut ann);
    let mut bob = hub.join();
    nest(&mut bob, 20);
    bob.sync();
    nest(&mut ann, 10);
    assert_mentions(ann.operate(SYNC).unwrap_err(), &["cannot be merged", "32 deep", "Types/T0"]);
    ann.undo().unwrap();
    ann.sync();
    hub.join().assert_equals(&ann);
}

#[test]
fn what_was_added_to_an_instance_is_cloned_after_its_type_has_gone() {
    let mut ann = Studio::new();
    let boat = ann.add("Boat", None);
    ann.add("Mast", Some(boat));
    ann.make_type("Types/Boat", boat);
    ann.add("Flag", Some(ann.named("Mast")));
    let hub = Hub::sharing(&mut ann);
    let mut bob = hub.join();
    ann.delete("Types/Boat", true).unwrap();
    ann.sync();
    bob.sync();
    assert_mentions(bob.outline(), &["Flag"]);
    bob.assert_equals(&ann);
    hub.join().assert_equals(&ann);
}

/// Each commit of a rung merges all three of the rung below, so that finding a base branches at every one.
#[test]
fn a_history_of_endless_merges_back_and_forth_is_merged() {
    const RUNGS: usize = 40;
    let (hub, mut ann, _bob) = pair();
    let (start, mut stream) = (hub.git(&["rev-parse", "trunk"]), String::new());
    for mark in 3..3 * (RUNGS + 1) {
        let (branch, below) = (mark % 3, mark / 3 * 3 - 3);
        writeln!(stream, "commit refs/heads/rung{branch}\nmark :{mark}\ncommitter A <a@a> {mark} +0000\ndata 0")
            .unwrap();
        match below {
            0 => writeln!(stream, "from {start}"),
            _ => writeln!(stream, "from :{below}\nmerge :{}\nmerge :{}", below + 1, below + 2),
        }
        .unwrap();
    }
    let stream = File::open(ann.write("stream", stream)).unwrap();
    let mut import = Command::new("git");
    import.arg("--git-dir").arg(hub.path()).args(["fast-import", "--quiet"]).stdin(stream);
    assert!(import.status().unwrap().success());

    hub.git(&["update-ref", "refs/heads/trunk", "rung0"]);
    ann.sync();
    hub.git(&["update-ref", "refs/heads/trunk", "rung1"]);
    ann.place("A", 1);
    ann.sync();
    assert_eq!(hub.join().places(), [1, 0]);
}
