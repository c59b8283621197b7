//! The sample project with one stored thing replaced. An input's first byte chooses it.

use std::cell::RefCell;

use loam_edit::{Asset, Export, Project};
use loam_mud::{AssetRecord, Blob, Mud, Row};
use loam_scene::animation::ClipData;
use loam_scene::bulk::Piece;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Entity, Key, MeshData};
use tempfile::TempDir;

use super::{Target, exercise, sample};

pub const RECORDS: Target = Target { name: "records", seeds, read };

struct File {
    mud: RefCell<Mud>,
    /// Each with its asset, and the bytes that belong there.
    places: Vec<(Key, Place, Vec<u8>)>,
    folder: TempDir,
}

#[derive(Clone, Copy)]
enum Place {
    Record,
    Row(Key),
    Mesh,
    Clip,
}

thread_local! {
    static FILE: File = File::open();
}

fn seeds() -> Vec<Vec<u8>> {
    FILE.with(|file| Vec::from_iter((0..=u8::MAX).zip(&file.places).map(|(at, (.., it))| [&[at], &it[..]].concat())))
}

fn read(input: &[u8]) -> bool {
    let Some((choice, bytes)) = input.split_first() else { return false };
    FILE.with(|file| {
        let (key, place, original) = &file.places[usize::from(*choice) % file.places.len()];
        // Most inputs end here, before the slow part.
        let is_readable = match place {
            Place::Record => true,
            Place::Row(_) => Piece::from_row(bytes).map_or_else(|| Entity::from_bytes(bytes).is_ok(), |it| it.is_ok()),
            Place::Mesh => MeshData::from_bytes(bytes).inspect(exercise::mesh).is_ok(),
            Place::Clip => ClipData::from_bytes(bytes).inspect(|it| it.tracks.iter().for_each(exercise::track)).is_ok(),
        };
        is_readable && {
            file.put(*key, *place, bytes);
            let is_accepted = file.is_usable(*key);
            file.put(*key, *place, original);
            is_accepted
        }
    })
}

impl File {
    fn open() -> Self {
        let folder = sample::copy();
        let mud = Mud::open(folder.path().join("sample.mud")).unwrap();
        let mut places = Vec::new();
        for kind in AssetKind::ALL.iter().filter(|kind| **kind != AssetKind::Folder) {
            for (key, record) in mud.assets_of_kind(kind.name()).unwrap() {
                match kind {
                    AssetKind::Mesh => places.push((key, Place::Mesh, mud.blob(record.blobs[0]).unwrap())),
                    AssetKind::Clip => places.push((key, Place::Clip, mud.blob(record.blobs[0]).unwrap())),
                    _ => {}
                }
                places.push((key, Place::Record, record.data));
                let keep = |row, bytes: &[u8]| -> loam_mud::Result<()> {
                    places.push((key, Place::Row(row), bytes.to_vec()));
                    Ok(())
                };
                mud.for_each_row(key, keep).unwrap();
            }
        }
        Self { mud: RefCell::new(mud), places, folder }
    }

    fn put(&self, key: Key, place: Place, bytes: &[u8]) {
        let mut mud = self.mud.borrow_mut();
        let mut transaction = mud.transaction().unwrap();
        let mut record: AssetRecord = transaction.asset(key).unwrap().unwrap();
        match place {
            Place::Record => record.data = bytes.to_vec(),
            Place::Row(row) => {
                let old = transaction.row(key, row).unwrap().unwrap();
                transaction.put_row(key, row, Some(&Row { data: bytes.to_vec(), ..old })).unwrap();
            }
            Place::Mesh | Place::Clip => {
                let blob = Blob::uncompressed(bytes);
                transaction.put_blob(&blob).unwrap();
                record.blobs[0] = blob.hash();
            }
        }
        transaction.put_asset(key, Some(&record)).unwrap();
        transaction.commit().unwrap();
    }

    fn is_usable(&self, changed: Key) -> bool {
        let project = Project::open_read_only(&self.folder.path().join("sample.mud")).unwrap();
        let assets = project.assets();
        if assets.get(changed).is_none() {
            return false;
        }
        project.check().ok();
        let holder = assets.owning_model(changed).unwrap_or(changed);
        let shown = if assets.kind(holder) == Some(AssetKind::Model) { Some(holder) } else { project.start_world() };
        let Some((key, Ok(world))) = shown.map(|key| (key, assets.world(key))) else { return false };
        exercise::world(assets, key, world);
        Export::of(key).write(assets, &self.folder.path().join("out.glb")).ok();
        Export::of(Asset::SETTINGS).write(assets, &self.folder.path().join("out.xml")).ok();
        true
    }
}
