//! Walking SQLite's b-trees past whatever is damaged. SQLite itself stops at the first bad page, and its recovery
//! extension is not a part of the library.

use rustc_hash::FxHashSet;

use super::pages::{FreePages, PAGE, Pages, word};

pub(super) struct Trees<'a> {
    pages: &'a Pages,
    free: &'a FreePages,
    reached: FxHashSet<u32>,
    /// Those that a tree leads to although they are listed as free.
    pub(super) disputed: FxHashSet<u32>,
    /// How many more pages of long values may be read. Damage can lead many cells to the same ones.
    overflow_left: usize,
}

/// A row of a table, or an entry of an index.
pub(super) struct Cell {
    pub(super) rowid: Option<i64>,
    /// It lies in the part of its page that should be unused, where a deleted one may linger.
    pub(super) is_adrift: bool,
    payload: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Null,
    Integer(i64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

enum Item {
    Page(u32),
    /// `None` if it cannot be read.
    Cell(Option<Cell>),
}

const INDEX_BRANCH: u8 = 2;
const TABLE_BRANCH: u8 = 5;
const INDEX_LEAF: u8 = 10;
const TABLE_LEAF: u8 = 13;

impl<'a> Trees<'a> {
    pub(super) fn new(pages: &'a Pages, free: &'a FreePages) -> Self {
        Self {
            pages,
            free,
            reached: FxHashSet::default(),
            disputed: FxHashSet::default(),
            overflow_left: 2 * pages.numbers().len(),
        }
    }

    pub(super) fn has_reached(&self, page: u32) -> bool {
        self.reached.contains(&page)
    }

    /// The cells beneath a page, in order, with `None` wherever some cannot be read.
    pub(super) fn walk(&mut self, root: u32) -> impl Iterator<Item = Option<Cell>> {
        let mut waiting = vec![Item::Page(root)];
        std::iter::from_fn(move || {
            loop {
                match waiting.pop()? {
                    Item::Cell(cell) => return Some(cell),
                    Item::Page(number) => match self.items(number, number == root) {
                        Some(items) => waiting.extend(items.into_iter().rev()),
                        None => return Some(None),
                    },
                }
            }
        })
    }

    fn items(&mut self, number: u32, is_asked_for: bool) -> Option<Vec<Item>> {
        let is_free = self.free.are_certain && self.free.numbers.contains(&number);
        if is_free && !is_asked_for {
            self.disputed.insert(number);
            return None;
        } else if self.has_reached(number) {
            return None;
        }
        let page = self.pages.read(number)?;
        let header = &page[if number == 1 { 100 } else { 0 }..];
        let is_branch = match header[0] {
            INDEX_BRANCH | TABLE_BRANCH => true,
            INDEX_LEAF | TABLE_LEAF => false,
            _ => return None,
        };
        self.reached.insert(number);
        let (kind, count) = (header[0], u16::from_be_bytes([header[3], header[4]]));
        let first_used = u16::from_be_bytes([header[5], header[6]]);
        let child = |bytes: &[u8]| word(bytes, 0).map_or(Item::Cell(None), Item::Page);
        let mut items = Vec::new();
        for offset in header[if is_branch { 12 } else { 8 }..].as_chunks().0.iter().take(count.into()) {
            let cell = page.get(u16::from_be_bytes(*offset).into()..).unwrap_or_default();
            let is_adrift = u16::from_be_bytes(*offset) < first_used;
            items.extend(is_branch.then(|| if is_adrift { Item::Cell(None) } else { child(cell) }));
            if kind != TABLE_BRANCH {
                let body = cell.get(if is_branch { 4 } else { 0 }..);
                let cell = body.and_then(|body| self.cell(body, kind == TABLE_LEAF));
                items.push(Item::Cell(cell.map(|cell| Cell { is_adrift, ..cell })));
            }
        }
        items.extend(is_branch.then(|| child(&header[8..])));
        Some(items)
    }

    fn cell(&mut self, mut bytes: &[u8], has_rowid: bool) -> Option<Cell> {
        const LEAST_IN_PAGE: usize = (PAGE - 12) * 32 / 255 - 23;
        let most_in_page = if has_rowid { PAGE - 35 } else { (PAGE - 12) * 64 / 255 - 23 };
        let length = usize::try_from(varint(&mut bytes)?).ok()?;
        let rowid = if has_rowid { Some(varint(&mut bytes)?) } else { None };
        if length <= most_in_page {
            return Some(Cell { rowid, is_adrift: false, payload: bytes.get(..length)?.to_vec() });
        }
        let filling = LEAST_IN_PAGE + (length - LEAST_IN_PAGE) % (PAGE - 4);
        let in_page = if filling <= most_in_page { filling } else { LEAST_IN_PAGE };
        let (mut payload, mut next) = (bytes.get(..in_page)?.to_vec(), word(bytes, in_page)?);
        let mut followed = FxHashSet::default();
        while payload.len() < length {
            self.overflow_left = self.overflow_left.checked_sub(1).filter(|_| followed.insert(next))?;
            let page = self.pages.read(next)?;
            payload.extend_from_slice(&page[4..PAGE.min(4 + length - payload.len())]);
            next = word(&page, 0)?;
        }
        Some(Cell { rowid, is_adrift: false, payload })
    }
}

impl Cell {
    pub(super) fn fields(&self) -> Option<Vec<Field<'_>>> {
        let mut rest = &self.payload[..];
        let (header, mut body) = self.payload.split_at_checked(varint(&mut rest)?.try_into().ok()?)?;
        let mut types = header.get(self.payload.len() - rest.len()..)?;
        let mut fields = Vec::new();
        while !types.is_empty() {
            fields.push(match usize::try_from(varint(&mut types)?).ok()? {
                0 => Field::Null,
                code @ 1..=6 => {
                    let bytes = body.split_off(..[1, 2, 3, 4, 6, 8][code - 1])?;
                    let sign = i64::from(bytes[0].cast_signed()) >> 8;
                    Field::Integer(bytes.iter().fold(sign, |number, byte| number << 8 | i64::from(*byte)))
                }
                code @ (8 | 9) => Field::Integer((code == 9).into()),
                code @ 12.. if code.is_multiple_of(2) => Field::Bytes(body.split_off(..(code - 12) / 2)?),
                code @ 13.. => Field::Text(str::from_utf8(body.split_off(..(code - 13) / 2)?).ok()?),
                _ => return None,
            });
        }
        body.is_empty().then_some(fields)
    }
}

fn varint(bytes: &mut &[u8]) -> Option<i64> {
    let mut number = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        number = number << 7 | i64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
    }
    Some(number << 8 | i64::from(*bytes.split_off_first()?))
}
