//! The pack: its container, and each kind of block that a project's file does not have too.
//!
//! An input's first byte tells which. A container is the length of its key table in two bytes, the table and the
//! blocks, and is given a header and the checksums that fit.

use std::io::Cursor;
use std::sync::Arc;

use loam_pack::{Block, FORMAT_VERSION, MAGIC, Pack, PackWriter};
use loam_scene::codec::{Codec, decode_rows, encode_rows};
use loam_scene::draw::{BlockFormat, BlockImage, Image, Panorama};
use loam_scene::shipped::{Catalogue, Entry, Picture};
use loam_scene::{AssetSource, ClassId, ContentHash, Key, Library, World};

use super::sample::Sample;
use super::{Target, exercise};

pub const PACK: Target = Target { name: "pack", seeds, read };

const HEADER_BYTES: usize = 96;
/// A block's two lengths, its checksum and a flag.
const ENTRY_BYTES: usize = 49;
const KEYS: [Key; 3] = [Key::reserved(0), Key::reserved(1), Key::reserved(2)];

thread_local! {
    static SAMPLE: Sample = Sample::open();
}

fn seeds() -> Vec<Vec<u8>> {
    let Sample { project, world, .. } = &Sample::open();
    let assets = project.assets();
    let entry = |key| {
        let (info, class) = (assets.info(key).unwrap(), assets.class(&ClassId::Script(key)));
        let (values, content) = (assets.values(key), assets.content(key));
        (key, Entry { name: info.name, kind: info.kind, values, content, class, bindings: Vec::new() })
    };
    let entries = ["Scripts/Door", "Materials/Tar"].map(|path| entry(assets.require(path).unwrap())).into();
    let (settings, world_paths) = (assets.settings(), vec![(*world, *world)]);
    let catalogue = Catalogue { start_world: *world, settings, assets: entries, world_paths, placeholder: None };
    // Without the terrain's tiles, which would take most of the mutations.
    let bare = |(key, row): (Key, &Arc<loam_scene::Entity>)| (key, Arc::new(row.with_pieces(&Default::default())));
    let rows = encode_rows(&Vec::from_iter(assets.world(*world).unwrap().rows().map(bare)));
    let exact = Picture::Exact(Image { width: 2, height: 1, pixels: vec![9; 8] });
    let sky = Panorama::new([4, 2], |x, y| [x as f32, y as f32, 1.0].into());

    let mut seeds = vec![(0, container_seed()), (1, catalogue.to_bytes()), (2, rows), (3, exact.to_bytes())];
    for format in BlockFormat::ALL {
        let blocks = BlockImage::new(format, [4, 4], false, vec![vec![64; format.block_bytes()]; 3]).unwrap();
        seeds.push((3, Picture::Blocks(blocks).to_bytes()));
    }
    seeds.push((4, sky.to_bytes()));
    seeds.into_iter().map(|(kind, bytes)| [vec![kind], bytes].concat()).collect()
}

fn read(input: &[u8]) -> bool {
    let Some((kind, bytes)) = input.split_first() else { return false };
    match kind {
        0 => read_container(bytes).is_some(),
        1 => Catalogue::from_bytes(bytes).inspect(use_catalogue).is_ok(),
        2 => decode_rows(bytes).is_ok_and(|rows| {
            SAMPLE.with(|Sample { project, world, .. }| {
                exercise::world(project.assets(), *world, Arc::new(World::from_rows(rows, &**project.assets())));
                true
            })
        }),
        3 => Picture::from_bytes(bytes).inspect(use_picture).is_ok(),
        4 => Panorama::from_bytes(bytes).is_ok(),
        _ => Pack::from_source(String::new(), Cursor::new(input.to_vec()), None).is_ok(),
    }
}

fn use_catalogue(catalogue: &Catalogue) {
    for (_, entry) in &catalogue.assets {
        for field in entry.class.iter().flat_map(|class| &class.fields) {
            field.read(&catalogue.settings);
            field.problem_with(&field.default);
        }
    }
}

fn use_picture(picture: &Picture) {
    if let Picture::Blocks(blocks) = picture {
        assert!((0..blocks.levels().len()).all(|level| blocks.decode(level).is_consistent()));
    }
}

fn container_seed() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = PackWriter::new(&mut file, None).unwrap();
    for (key, plain) in KEYS.into_iter().zip([vec![7; 300], vec![1, 2, 3], vec![4]]) {
        writer.add(key, &Block::new(&plain).unwrap()).unwrap();
    }
    writer.finish().unwrap();
    let file = file.into_inner();
    let (start, plain_length) = (number_at(&file, 20) as usize, number_at(&file, 36));
    let table = Block::from_stored(file[start..].to_vec(), plain_length).into_plain().unwrap();
    [&(table.len() as u16).to_le_bytes()[..], &table, &file[HEADER_BYTES..start]].concat()
}

fn read_container(input: &[u8]) -> Option<()> {
    let (length, rest) = input.split_first_chunk()?;
    let (table, blocks) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
    let (mut table, mut unsummed) = (table.to_vec(), blocks);
    let count = number_at(table.get(..8)?, 0) as usize;
    for entry in table[8..].chunks_exact_mut(ENTRY_BYTES).take(count) {
        let Some(block) = unsummed.split_off(..number_at(entry, 0) as usize) else { break };
        entry[16..48].copy_from_slice(&ContentHash::of(block).0);
    }
    let numbers = [0, HEADER_BYTES + blocks.len(), table.len(), table.len()].map(|it| (it as u64).to_le_bytes());
    let header =
        [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), numbers.as_flattened(), &ContentHash::of(&table).0].concat();
    let file = [&header[..], &ContentHash::of(&header).0[..HEADER_BYTES - header.len()], blocks, &table].concat();

    let pack = Pack::from_source(String::new(), Cursor::new(file), None).ok()?;
    KEYS.into_iter().try_for_each(|key| pack.read(key).map(drop)).and(pack.verify()).ok()
}

fn number_at(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(*bytes[offset..].first_chunk().unwrap())
}
