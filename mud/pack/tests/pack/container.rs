//! Writing and reading packs, whole and damaged.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use loam_pack::{Block, ContentHash, Key, KeySlot, Pack, PackError, PackFault, PackKey, PackWriter};

use crate::key;

const WORDS: &[u8] = b"the treasure lies under the third oak";

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    Vec::from_iter((0..length).map(|_| random.u8(..)))
}

fn groups() -> Vec<Vec<(Key, Vec<u8>)>> {
    vec![
        vec![(key(9), WORDS.to_vec()), (key(3), WORDS.repeat(50)), (key(4), Vec::new())],
        vec![(key(7), noise(1, 300)), (key(8), noise(2, 40))],
    ]
}

fn written(groups: &[Vec<(Key, Vec<u8>)>], secret: Option<PackKey>) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    let mut writer = PackWriter::new(&mut out, secret).unwrap();
    for group in groups {
        writer.start_group();
        group.iter().for_each(|(key, bytes)| _ = writer.add(*key, &Block::new(bytes).unwrap()).unwrap());
    }
    assert_eq!(writer.finish().unwrap(), out.get_ref().len() as u64);
    out.into_inner()
}

fn open(bytes: &[u8], secret: Option<PackKey>) -> Result<Pack, PackError> {
    Pack::from_source("game.pack".to_owned(), Cursor::new(bytes.to_vec()), secret)
}

fn secrets() -> [Option<PackKey>; 2] {
    [None, Some(PackKey::from_secret("one"))]
}

#[test]
fn what_is_written_is_read_and_the_bytes_repeat() {
    for secret in secrets() {
        let bytes = written(&groups(), secret);
        assert_eq!(bytes, written(&groups(), secret));
        let pack = open(&bytes, secret).unwrap();
        for (key, content) in groups().concat().into_iter().rev().chain(groups().concat()) {
            assert_eq!(pack.read(key).unwrap(), Some(content));
        }
        assert_eq!(pack.read(key(1)).unwrap(), None);
        pack.verify().unwrap();
    }
}

#[test]
fn content_is_compressed_and_stored_once() {
    let (random, regular) = (noise(3, 50_000), WORDS.repeat(10_000));
    let bytes = written(&[vec![(key(1), random.clone()), (key(2), regular)], vec![(key(3), random.clone())]], None);
    assert!(bytes.len() < 51_000, "{}", bytes.len());
    assert_eq!(open(&bytes, None).unwrap().read(key(3)).unwrap(), Some(random));
}

#[test]
fn an_encrypted_pack_shows_nothing_and_opens_only_with_its_key() {
    let [plain, encrypted] = secrets().map(|secret| written(&groups(), secret));
    let shows = |bytes: &[u8]| bytes.windows(WORDS.len()).any(|window| window == WORDS);
    assert!(shows(&plain) && !shows(&encrypted));
    let other = Some(PackKey::from_secret("two"));
    assert!(matches!(open(&encrypted, None).err().unwrap().fault, PackFault::WrongKey));
    assert!(matches!(open(&encrypted, other).err().unwrap().fault, PackFault::WrongKey));
    assert!(matches!(open(&plain, other).err().unwrap().fault, PackFault::NotEncrypted));
}

#[test]
fn any_damage_is_found_and_never_gives_wrong_content() {
    let mut random = fastrand::Rng::with_seed(7);
    for secret in secrets() {
        let whole = written(&groups(), secret);
        let flipped = (0..whole.len()).map(|at| (at..at + 1, vec![whole[at] ^ (1 << (at % 8))]));
        let cut = (0..whole.len()).map(|at| (at..whole.len(), Vec::new()));
        let spliced = Vec::from_iter((0..500).map(|seed| {
            let start = random.usize(..whole.len());
            (start..random.usize(start..=whole.len().min(start + 40)), noise(seed + 10, random.usize(2..40)))
        }));
        for (span, new) in flipped.chain(cut).chain(spliced) {
            let mut bytes = whole.clone();
            bytes.splice(span.clone(), new);
            let error = open(&bytes, secret).and_then(|pack| {
                for (key, content) in groups().concat() {
                    assert!(pack.read(key).ok().is_none_or(|read| read == Some(content)), "{span:?}");
                }
                pack.verify()
            });
            let message = error.unwrap_err().to_string();
            assert!(message.starts_with("'game.pack' ") && message.contains("damaged"), "{span:?}: {message}");
        }
    }
}

#[test]
fn a_header_with_a_right_checksum_and_absurd_lengths_is_refused() {
    for (field, number) in [20, 28, 36].into_iter().flat_map(|at| [0, 1 << 40, u64::MAX].map(|number| (at, number))) {
        let mut bytes = written(&groups(), None);
        bytes[field..field + 8].copy_from_slice(&number.to_le_bytes());
        let checksum = ContentHash::of(&bytes[..76]);
        bytes[76..96].copy_from_slice(&checksum.0[..20]);
        let message = open(&bytes, None).err().unwrap().to_string();
        assert!(message.contains("damaged") && !message.contains("header"), "{message}");
    }
}

#[test]
fn other_files_are_told_for_what_they_are() {
    let mut newer = written(&groups(), None);
    newer[8] = 2;
    let refusal = |bytes: &[u8]| open(bytes, None).err().unwrap().to_string();
    assert!(refusal(&newer).contains("newer Loam: it has format 2"));
    assert!(refusal(b"<html>Not found</html>").contains("is not a Loam pack"));
    assert!(
        Pack::open("no/such.pack".as_ref(), None).err().unwrap().to_string().starts_with("'no/such.pack' is missing")
    );
}

struct Counted(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1.fetch_add(1, SeqCst);
        self.0.read(buffer)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_group_takes_one_read_in_any_order() {
    let group = |first: u64| Vec::from_iter((first..first + 100).map(|number| (key(number), noise(number, 500))));
    let reads = Arc::new(AtomicUsize::new(0));
    let source = Counted(Cursor::new(written(&[group(1), group(101), group(201)], None)), reads.clone());
    let pack = Pack::from_source(String::new(), source, None).unwrap();
    assert_eq!(reads.swap(0, SeqCst), 2);
    for number in (0..100).map(|index| index * 37 % 100).flat_map(|index| [101 + index, 1 + index]) {
        assert_eq!(pack.read(key(number)).unwrap(), Some(noise(number, 500)));
    }
    assert_eq!(reads.load(SeqCst), 2);
}

#[test]
fn a_program_holds_one_slot_with_its_version_and_no_key() {
    let (program, own) = (std::fs::read(std::env::current_exe().unwrap()).unwrap(), KeySlot::own());
    let starts = (0..program.len()).filter(|at| program[*at] == own.mark()[0]);
    assert_eq!(Vec::from_iter(starts.filter_map(|at| KeySlot::at_start_of(&program[at..]))), [own]);
    assert_eq!((own.version().as_str(), own.key()), (env!("CARGO_PKG_VERSION"), None));
    assert_eq!(own.with_key(secrets()[1]).key(), secrets()[1]);
}
