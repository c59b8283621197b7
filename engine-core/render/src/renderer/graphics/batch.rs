//! Turning graphics into pieces, and runs of pieces into draws.

use std::ops::Range;

use glam::Vec2;
use loam_scene::draw::{Glyph, Graphic, Mark, Quad, Rect};
use loam_scene::{Color, ContentHash};

use super::Stream;
use super::atlas::Atlas;
use super::piece::{Piece, Placing};
use super::shapes::{SQUARE, Shapes};
use crate::scene::Resources;
use crate::scene::graphics::rect_of;
use crate::target::shrink_to_fit;

#[derive(Default)]
pub(super) struct Batch {
    pub(super) pieces: Stream<Piece>,
    pub(super) runs: Vec<Run>,
    /// Whether some stencil's texels are not the picture's pixels.
    pub(super) is_scaled: bool,
}

/// Pieces that one call draws.
pub(super) struct Run {
    pub(super) pieces: Range<u32>,
    pub(super) indices: Range<u32>,
    pub(super) source: Source,
}

/// The texture that pieces read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Any,
    Atlas,
    Picture(ContentHash),
}

pub(super) struct Batcher<'a> {
    pub(super) batch: &'a mut Batch,
    pub(super) atlas: &'a mut Atlas,
    pub(super) shapes: &'a mut Shapes,
    pub(super) resources: &'a Resources,
    /// A larger texture shrinks on its way to the GPU.
    pub(super) max_side: u32,
}

/// Pieces after this many are left out.
const MAX_PIECES: usize = 500_000;
/// A mesh that is squeezed to fewer pixels a texel than this would have strokes thinner than its fringe.
const LEAST_SQUEEZE: f32 = 0.25;

impl Batcher<'_> {
    pub(super) fn restart(&mut self) {
        self.batch.pieces.clear();
        self.batch.runs.clear();
        self.batch.is_scaled = false;
    }

    /// How many pieces there are so far.
    pub(super) fn count(&self) -> u32 {
        self.batch.pieces.items.len() as u32
    }

    pub(super) fn add(&mut self, graphic: &Graphic, placing: &Placing) {
        for mark in graphic.marks.iter() {
            match mark {
                Mark::Quad(quad) => self.add_quad(quad, placing),
                Mark::Glyphs(color, glyphs) => glyphs.iter().for_each(|glyph| self.add_glyph(glyph, *color, placing)),
            }
        }
    }

    pub(super) fn add_quad(&mut self, quad: &Quad, placing: &Placing) {
        let Some(picture) = &quad.picture else { return self.push(placing.quad(quad, Vec2::ONE), SQUARE, Source::Any) };
        if let Some(texels) = self.resources.texture(picture.texture) {
            let sizes = [texels.size(), shrink_to_fit(texels.size(), self.max_side)];
            let [size, kept] = sizes.map(|size| Vec2::from(size.map(|side| side as f32)));
            self.push(
                placing.quad(quad, size).for_texture_scaled(kept / size),
                SQUARE,
                Source::Picture(picture.texture),
            );
        }
    }

    fn add_glyph(&mut self, glyph: &Glyph, color: Color, placing: &Placing) {
        let mut rect = rect_of(glyph);
        let is_large = |[least, most]: [f32; 2]| most * glyph.scale > 1.0 && least * glyph.scale > LEAST_SQUEEZE;
        if glyph.stencil.mesh().is_some()
            && placing.magnification(rect.center()).is_none_or(is_large)
            && let Some(indices) = self.shapes.place(&glyph.stencil)
        {
            return self.push(placing.mesh(rect, color), indices, Source::Any);
        }
        let Some(cell) = self.atlas.place(&glyph.stencil) else { return };
        let is_exact = |scale: Vec2| (scale.abs() * glyph.scale).abs_diff_eq(Vec2::ONE, 2e-3);
        if placing.upright_scale().is_some_and(is_exact) {
            rect = Rect::from_size(placing.snap(rect.min), rect.size());
        } else {
            self.batch.is_scaled = true;
        }
        let [corner, size] = [cell, glyph.stencil.size()].map(|pair| Vec2::from(pair.map(|number| number as f32)));
        self.push(placing.stencil(rect, color, Rect::from_size(corner, size)), SQUARE, Source::Atlas);
    }

    fn push(&mut self, piece: Piece, indices: Range<u32>, source: Source) {
        let number = self.count();
        if !piece.shows() || number as usize >= MAX_PIECES {
            return;
        }
        self.batch.pieces.items.push(piece);
        let joins = |run: &&mut Run| {
            run.indices == indices && (run.source == source || run.source == Source::Any || source == Source::Any)
        };
        match self.batch.runs.last_mut().filter(joins) {
            Some(run) => {
                run.pieces.end += 1;
                run.source = if source == Source::Any { run.source } else { source };
            }
            None => self.batch.runs.push(Run { pieces: number..number + 1, indices, source }),
        }
    }
}
