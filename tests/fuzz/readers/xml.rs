//! Loam's XML, both as a file that Git tracks and as an import into a new project.

use std::cell::RefCell;
use std::path::Path;

use loam_edit::{ImportBatch, ImportOptions, ImportProgress, Project};
use loam_formats::xml::{Tracked, read_tracked, write_tracked};
use loam_scene::AssetKind;
use tempfile::TempDir;

use super::sample::{self, Sample};
use super::{Target, exercise};

pub const XML: Target = Target { name: "xml", seeds, read: |input| is_tracked(input) | is_imported(input) };

thread_local! {
    static EMPTY: (RefCell<Project>, TempDir) = {
        let folder = sample::copy();
        (RefCell::new(Project::create(&folder.path().join("empty.mud")).unwrap()), folder)
    };
}

fn seeds() -> Vec<Vec<u8>> {
    let sample = Sample::open();
    let assets = sample.project.assets();
    let tracked = ["Graphs/Open", "Materials/Tar", "Types/Post", "Types/Tall post"].map(|path| {
        let key = assets.require(path).unwrap();
        let asset = assets.get(key).unwrap();
        let world = if asset.kind.has_entities() { assets.world(key).unwrap() } else { Default::default() };
        let mut rows = Vec::from_iter(world.rows().map(|(key, row)| (key, row.clone())));
        rows.sort_by_key(|(key, _)| *key);
        let (kind, values) = (Some(asset.kind), asset.values.clone());
        write_tracked(&Tracked { kind, key: Some(key), values, rows, ..Tracked::default() }).into_bytes()
    });
    ["source/game.xml", "format-1/xml/sample.xml"].map(sample::read).into_iter().chain(tracked).collect()
}

fn is_tracked(input: &[u8]) -> bool {
    let file = Path::new("tracked.xml");
    let Ok(tracked) = read_tracked(file, input) else { return false };
    let text = write_tracked(&tracked);
    assert!(read_tracked(file, text.as_bytes()).is_ok(), "what was written cannot be read: {text}");
    true
}

fn is_imported(input: &[u8]) -> bool {
    EMPTY.with(|(project, folder)| {
        let (mut project, file) = (project.borrow_mut(), folder.path().join("input.xml"));
        std::fs::write(&file, input).unwrap();
        let batch = ImportBatch::read(&[file], ImportOptions::default(), &ImportProgress::default()).unwrap();
        if !project.run(batch.into_command()).is_ok_and(|reports| reports.iter().all(|it| it.error.is_none())) {
            project.undo().unwrap();
            return false;
        }
        project.take_changes();
        project.flush().unwrap();

        let stored = Project::open_read_only(project.path()).unwrap();
        let assets = stored.assets();
        stored.check().unwrap();
        for key in assets.of_kind(AssetKind::World) {
            let world = assets.world(key).unwrap();
            if !world.is_empty() {
                exercise::world(assets, key, world);
            }
        }
        assets.take_failure().unwrap();
        project.undo().unwrap();
        true
    })
}
