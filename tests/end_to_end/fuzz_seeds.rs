//! The bodies of the fuzz targets, which must get through to the end on their seeds to be of any use.

#[allow(unreachable_pub, dead_code)]
#[path = "../fuzz/readers/mod.rs"]
mod readers;

use readers::Target;

#[track_caller]
fn assert_accepts_its_seeds(target: &Target) {
    const ENOUGH: usize = 16;
    let seeds = (target.seeds)();
    for (number, seed) in seeds.iter().enumerate().step_by(seeds.len().div_ceil(ENOUGH)) {
        assert!((target.read)(seed), "{} refuses seed {number}", target.name);
    }
    assert!(!(target.read)(&[9, 0, 0xff, 0xff, 0xff]), "{} accepts nonsense", target.name);
}

#[test]
fn collada() {
    assert_accepts_its_seeds(&readers::COLLADA);
}

#[test]
fn gltf() {
    assert_accepts_its_seeds(&readers::GLTF);
}

#[test]
fn obj() {
    assert_accepts_its_seeds(&readers::OBJ);
}

#[test]
fn xml() {
    assert_accepts_its_seeds(&readers::XML);
}

#[test]
fn records() {
    assert_accepts_its_seeds(&readers::RECORDS);
}

#[test]
fn pack() {
    assert_accepts_its_seeds(&readers::PACK);
}

#[test]
fn from_client() {
    assert_accepts_its_seeds(&readers::FROM_CLIENT);
}

#[test]
fn from_server() {
    assert_accepts_its_seeds(&readers::FROM_SERVER);
}
