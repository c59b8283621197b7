//! Measuring the programs that draw CFF glyphs. Their subroutines may call each other ten deep, so a few hundred bytes
//! can run for years, and the tracer sets no limit. This takes the same turns as the tracer, but draws nothing.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use skrifa::raw::tables::postscript::charstring::NESTING_DEPTH_LIMIT;
use skrifa::raw::tables::postscript::dict::{Entry, entries};
use skrifa::raw::tables::postscript::{BlendState, FdSelect, Index, Stack};
use skrifa::raw::tables::variations::ItemVariationStore;
use skrifa::raw::types::Fixed;
use skrifa::raw::{FontData, FontRead, TableProvider};
use skrifa::{FontRef, GlyphId};

use crate::DecodeError;

/// The format allows a glyph's own program 65,535 bytes.
const MOST_STEPS: usize = 200_000;
/// For all glyphs together. Subroutines make a real font a few times smaller.
const MOST_STEPS_PER_BYTE: usize = 100;

/// A `CFF ` or `CFF2` table.
#[derive(Default)]
struct Programs<'a> {
    table: &'a [u8],
    is_cff2: bool,
    glyphs: Index<'a>,
    shared_subroutines: Index<'a>,
    top_dict: &'a [u8],
    subfonts: Index<'a>,
    subfont_of: Option<FdSelect<'a>>,
    variations: Option<ItemVariationStore<'a>>,
}

/// The run of one glyph.
struct Run<'a> {
    shared_subroutines: &'a Index<'a>,
    own_subroutines: Index<'a>,
    blend: Option<BlendState<'a>>,
    stack: Stack,
    stems: usize,
    steps: usize,
    has_ended: bool,
}

pub(super) fn refuse_runaways(face: &FontRef<'_>) -> Result<(), DecodeError> {
    for programs in [Programs::of_cff(face), Programs::of_cff2(face)].into_iter().flatten() {
        let (total, most) =
            (AtomicUsize::new(0), MOST_STEPS + programs.table.len().saturating_mul(MOST_STEPS_PER_BYTE));
        let runs_away = |glyph: u32| {
            let steps = programs.steps(glyph).unwrap_or(0);
            steps > MOST_STEPS || total.fetch_add(steps, Ordering::Relaxed) > most
        };
        if (0..programs.glyphs.count()).into_par_iter().any(runs_away) {
            let table = if programs.is_cff2 { "table 'CFF2'" } else { "table 'CFF'" };
            return Err(DecodeError::at(table, "its subroutines call each other so often that drawing would not end"));
        }
    }
    Ok(())
}

impl<'a> Programs<'a> {
    fn of_cff(face: &FontRef<'a>) -> Option<Self> {
        let cff = face.cff().ok()?;
        Self::new(cff.offset_data().as_bytes(), cff.top_dicts().get(0).ok()?, cff.global_subrs().into(), false)
    }

    fn of_cff2(face: &FontRef<'a>) -> Option<Self> {
        let cff = face.cff2().ok()?;
        Self::new(cff.offset_data().as_bytes(), cff.top_dict_data(), cff.global_subrs().into(), true)
    }

    fn new(table: &'a [u8], top_dict: &'a [u8], shared_subroutines: Index<'a>, is_cff2: bool) -> Option<Self> {
        let mut programs = Self { table, is_cff2, top_dict, shared_subroutines, ..Self::default() };
        let data = |offset: usize| table.get(offset..).map(FontData::new);
        for entry in entries(top_dict, None) {
            match entry.ok()? {
                Entry::CharstringsOffset(offset) => programs.glyphs = programs.index_at(offset)?,
                Entry::FdArrayOffset(offset) => programs.subfonts = programs.index_at(offset)?,
                Entry::FdSelectOffset(offset) => programs.subfont_of = Some(FdSelect::read(data(offset)?).ok()?),
                Entry::VariationStoreOffset(offset) if is_cff2 => {
                    programs.variations = Some(ItemVariationStore::read(data(offset.checked_add(2)?)?).ok()?);
                }
                _ => {}
            }
        }
        Some(programs)
    }

    fn index_at(&self, offset: usize) -> Option<Index<'a>> {
        Index::new(self.table.get(offset..).unwrap_or_default(), self.is_cff2).ok()
    }

    /// `None` if the glyph cannot even begin.
    fn steps(&self, glyph: u32) -> Option<usize> {
        let subfont = self.subfont_of.as_ref().and_then(|select| select.font_index(GlyphId::new(glyph))).unwrap_or(0);
        let dict = if self.subfonts.count() == 0 { self.top_dict } else { self.subfonts.get(subfont.into()).ok()? };
        let private_range = |entry| if let Entry::PrivateDictRange(range) = entry { Some(range) } else { None };
        let private = entries(dict, None).map_while(Result::ok).filter_map(private_range).last().unwrap_or_default();
        let blend = |index| BlendState::new(self.variations.clone()?, &[], index).ok();
        let (mut own_subroutines, mut store_index) = (Index::default(), 0);
        for entry in entries(self.table.get(private.clone())?, blend(0)) {
            match entry.ok()? {
                Entry::SubrsOffset(offset) => {
                    own_subroutines =
                        private.start.checked_add(offset).and_then(|at| self.index_at(at)).unwrap_or_default();
                }
                Entry::VariationStoreIndex(index) => store_index = index,
                _ => {}
            }
        }
        let (shared_subroutines, blend, stack) = (&self.shared_subroutines, blend(store_index), Stack::new());
        let mut run = Run { shared_subroutines, own_subroutines, blend, stack, stems: 0, steps: 0, has_ended: false };
        run.follow(self.glyphs.get(glyph as usize).ok()?, 0);
        Some(run.steps)
    }
}

impl Run<'_> {
    /// `None` where the tracer would give up, or the steps have run out.
    fn follow(&mut self, mut code: &[u8], depth: u32) -> Option<()> {
        (depth <= NESTING_DEPTH_LIMIT).then_some(())?;
        while let Some([byte]) = take::<1>(&mut code) {
            self.steps += 1;
            (self.steps <= MOST_STEPS).then_some(())?;
            let number = i32::from(byte);
            match byte {
                28 => self.stack.push(i32::from(i16::from_be_bytes(take(&mut code)?))).ok()?,
                32..=246 => self.stack.push(number - 139).ok()?,
                247..=250 => self.stack.push((number - 247) * 256 + i32::from(take::<1>(&mut code)?[0]) + 108).ok()?,
                251..=254 => self.stack.push((251 - number) * 256 - i32::from(take::<1>(&mut code)?[0]) - 108).ok()?,
                255 => self.stack.push(Fixed::from_bits(i32::from_be_bytes(take(&mut code)?))).ok()?,
                // The tracer would go on with a stack that is not known here. No sound glyph does this.
                10 | 29 if self.has_ended => self.steps += MOST_STEPS,
                10 | 29 => {
                    let subroutines = if byte == 10 { &self.own_subroutines } else { self.shared_subroutines };
                    let index = self.stack.pop_i32().ok()? + subroutines.subr_bias();
                    let called = subroutines.get(usize::try_from(index).ok()?).ok()?;
                    self.follow(called, depth + 1)?;
                }
                // `return` and `endchar`.
                11 | 14 => {
                    self.has_ended |= byte == 14;
                    break;
                }
                15 => self.blend.as_mut()?.set_store_index(self.stack.pop_i32().ok()? as u16).ok()?,
                16 => self.stack.apply_blend(self.blend.as_ref()?).ok()?,
                // Stems, and the masks that have a bit for each.
                1 | 3 | 18 | 19 | 20 | 23 => {
                    self.stems += self.stack.len() / 2;
                    self.stack.clear();
                    code = code.get(if matches!(byte, 19 | 20) { self.stems.div_ceil(8) } else { 0 }..)?;
                }
                // The tracer skips operators that it does not know.
                0 | 2 | 9 | 13 | 17 => {}
                12 if !matches!(take::<1>(&mut code), Some([34..=37])) => {}
                _ => self.stack.clear(),
            }
        }
        Some(())
    }
}

fn take<const N: usize>(code: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = code.split_first_chunk()?;
    *code = rest;
    Some(*first)
}
