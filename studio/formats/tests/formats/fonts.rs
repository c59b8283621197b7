use std::io::Write;

use damascene_fonts_inter::INTER_VARIABLE as INTER;
use flate2::write::ZlibEncoder;
use loam_formats::{Font, font_extension, read_font};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::glyf::Glyph;
use skrifa::{FontRef, GlyphId, Tag};

fn read(bytes: &[u8]) -> Result<Font, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("title.ttf"), bytes).unwrap();
    read_font(&folder.path().join("title.ttf")).map_err(|error| error.to_string())
}

fn assert_refused(bytes: &[u8], cause: &str) {
    let error = read(bytes).err().unwrap();
    assert!(error.contains("title.ttf") && error.contains(cause), "{error}");
}

fn inter() -> FontRef<'static> {
    FontRef::new(INTER).unwrap()
}

fn start_of(tag: &[u8; 4]) -> usize {
    inter().table_directory.table_records().iter().find(|it| it.tag() == Tag::new(tag)).unwrap().offset() as usize
}

fn woff() -> Vec<u8> {
    let records = inter().table_directory.table_records();
    let (mut file, mut body) = ([b"wOFF", &INTER[..4], &[0; 4], &INTER[4..6], &[0; 30]].concat(), Vec::new());
    for record in records {
        let table = &INTER[record.offset() as usize..][..record.length() as usize];
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(table).unwrap();
        let packed = Some(encoder.finish().unwrap()).filter(|it| it.len() < table.len()).unwrap_or(table.to_vec());
        let numbers = [44 + 20 * records.len() + body.len(), packed.len(), table.len(), record.checksum() as usize];
        file.extend(record.tag().to_be_bytes().into_iter().chain(numbers.map(|it| (it as u32).to_be_bytes()).concat()));
        body.extend(packed);
    }
    [file, body].concat()
}

/// A collection whose faces are all the same.
fn collection(faces: u32) -> Vec<u8> {
    let start = 12 + 4 * faces;
    let mut face = INTER.to_vec();
    for (index, record) in inter().table_directory.table_records().iter().enumerate() {
        face[12 + 16 * index + 8..][..4].copy_from_slice(&(record.offset() + start).to_be_bytes());
    }
    [b"ttcf\0\x01\0\0", &faces.to_be_bytes()[..], &start.to_be_bytes().repeat(faces as usize), &face].concat()
}

#[test]
fn a_font_or_a_collection_is_kept_as_it_is() {
    for (file, extension) in [(INTER.to_vec(), "ttf"), (collection(2), "ttc")] {
        let font = read(&file).unwrap();
        assert!(font.file == file && font.warnings.is_empty());
        assert_eq!(font_extension(&file), extension);
    }
}

#[test]
fn a_woff_file_gives_the_tables_that_went_in() {
    let file = read(&woff()).unwrap().file;
    for tag in inter().table_directory.table_records().iter().map(|record| record.tag()) {
        let [unpacked, original] =
            [&file[..], INTER].map(|it| FontRef::new(it).unwrap().table_data(tag).unwrap().as_bytes());
        assert!(unpacked == original, "{tag}");
    }
}

#[test]
fn what_is_not_a_whole_font_is_refused_with_the_cause() {
    assert_refused(b"", "the file is empty");
    assert_refused(b"<html>Not found</html>", "not a TrueType or OpenType font");
    assert_refused(b"wOF2 and so on", "WOFF2");
    assert_refused(&INTER[..INTER.len() / 2], "the file is cut short");
    assert_refused(&collection(2)[..5000], "face 1");
    assert_refused(&collection(300), "300 faces");
    assert_refused(&woff()[..9000], "the file is cut short");
    let mut bomb = woff();
    bomb[44 + 12] = 0x7F;
    assert_refused(&bomb, "more than the limit of 128 MB");
    let mut unmapped = INTER.to_vec();
    unmapped[start_of(b"cmap")..][..4].fill(0);
    assert_refused(&unmapped, "table 'cmap': it is missing or damaged");
}

#[test]
fn a_glyph_that_is_made_of_itself_is_refused_and_one_that_is_damaged_is_a_warning() {
    let (places, glyphs) = (inter().loca(None).unwrap(), inter().glyf().unwrap());
    let is_composite = |id: &u16| matches!(places.get_glyf(GlyphId::from(*id), &glyphs), Ok(Some(Glyph::Composite(_))));
    let id = (0..).find(is_composite).unwrap();
    let with_part = |part: u16| {
        let mut file = INTER.to_vec();
        file[start_of(b"glyf") + places.get_raw(id.into()).unwrap() as usize + 12..][..2]
            .copy_from_slice(&part.to_be_bytes());
        file
    };
    assert_refused(&with_part(id), &format!("glyph {id}: it is made of itself"));
    assert!(read(&with_part(u16::MAX)).unwrap().warnings[0].starts_with("damaged glyphs will be left blank"));
}

/// Inter's tables, with outlines in which each of nine subroutines calls the next so many times.
fn with_subroutines(calls: usize, are_shared: bool) -> Vec<u8> {
    let index = |items: &[Vec<u8>]| {
        let ends = (0..=items.len()).map(|count| 1 + items[..count].iter().map(Vec::len).sum::<usize>() as u32);
        [
            &(items.len() as u16).to_be_bytes()[..],
            &[4],
            &Vec::from_iter(ends.flat_map(u32::to_be_bytes)),
            &items.concat(),
        ]
        .concat()
    };
    let call = |number: u8| [32 + number, if are_shared { 29 } else { 10 }];
    let subroutines = index(&Vec::from_iter((1..=9).map(|next| call(next).repeat(if next < 9 { calls } else { 0 }))));
    // A stem and its mask, whose byte would be `endchar` to a reader that did not skip it.
    let mut glyphs = vec![vec![14]; inter().maxp().unwrap().num_glyphs().into()];
    glyphs[5] = [&[139, 149, 19, 14][..], &call(0), &[14]].concat();
    let glyphs = index(&glyphs);
    let number = |value: usize| [&[29][..], &(value as u32).to_be_bytes()].concat();
    let start = |at: usize| {
        let top = [number(at), vec![17], number(6), number(at + glyphs.len()), vec![18]].concat();
        [vec![1, 0, 4, 4], index(&[b"T".to_vec()]), index(&[top]), index(&[b"T".to_vec()]), subroutines.clone()]
            .concat()
    };
    let table = [start(start(0).len()), glyphs.clone(), number(6), vec![19], subroutines.clone()].concat();

    let mut tables = vec![(Tag::new(b"CFF "), &table[..])];
    let kept = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp"].map(Tag::new);
    tables.extend(kept.map(|tag| (tag, inter().table_data(tag).unwrap().as_bytes())));
    let (mut file, mut body) = (b"OTTO\0\x06\0\0\0\0\0\0".to_vec(), Vec::<u8>::new());
    for (tag, table) in tables {
        file.extend(tag.to_be_bytes());
        file.extend([0, 12 + 16 * 6 + body.len(), table.len()].map(|it| (it as u32).to_be_bytes()).concat());
        body.extend(table);
    }
    [file, body].concat()
}

#[test]
fn subroutines_that_multiply_are_refused_and_modest_ones_are_not() {
    for are_shared in [true, false] {
        assert_eq!(read(&with_subroutines(2, are_shared)).unwrap().warnings, [""; 0]);
        assert_refused(&with_subroutines(100, are_shared), "table 'CFF': its subroutines call each other");
    }
}
