//! Glyphs as stencils, each made once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glam::Vec2;
use loam_scene::draw::Stencil;
use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, Engine, HintingInstance, HintingOptions, SmoothMode, Target};
use skrifa::{GlyphId, MetadataProvider};

use crate::contours::Contours;
use crate::face::Face;
use crate::recent::Recent;

#[derive(Default)]
pub(crate) struct Stencils {
    /// By face, glyph and cut. The budget counts bytes.
    made: Recent<(u64, u16, Cut), Option<Stamp>, { 16 << 20 }>,
    /// By face, weight and size.
    hinters: Recent<(u64, u16, u16), Option<HintingInstance>, 16>,
}

/// How a glyph is made into a stencil. Lengths count quarters of a texel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    pub(crate) em: u16,
    pub(crate) weight: u16,
    pub(crate) italic: bool,
    pub(crate) widening: u16,
    /// To the right.
    pub(crate) shift: u8,
    /// Moves level edges onto the grid of texels.
    pub(crate) hinted: bool,
    pub(crate) with_mesh: bool,
}

#[derive(Clone)]
pub(crate) struct Stamp {
    pub(crate) stencil: Arc<Stencil>,
    /// Whole texels from the glyph's origin to the stencil's corner.
    pub(crate) offset: Vec2,
}

/// Ems by which a face with no bold is widened, and the slope given to one with no italic.
const THICKENING: f32 = 0.018;
const SLANT: f32 = 0.2;
const MOST_EMS: f32 = 8.0;

impl Stencils {
    /// `None` for a blank glyph, or a damaged one.
    pub(crate) fn get(&mut self, face: &Face, glyph: u16, cut: Cut) -> Option<Stamp> {
        let hinters = &mut self.hinters;
        let stamp = self.made.get((face.id, glyph, cut), |_| {
            let stamp = catch_unwind(AssertUnwindSafe(|| {
                let key = (face.id, cut.weight, cut.em);
                let hinter = cut.hinted.then(|| hinters.get(key, |_| (hinter(face, cut), 1)).as_ref());
                Some(stamp(trace(face, glyph, cut, hinter.flatten())?, face, cut))
            }));
            let stamp = stamp.ok().flatten();
            let bytes = stamp.as_ref().map_or(0, |Stamp { stencil, .. }| {
                stencil.coverage().len() + stencil.mesh().map_or(0, |mesh| mesh.triangles.len() * 20)
            });
            (stamp, bytes + 128)
        });
        stamp.clone()
    }
}

/// The automatic hinter treats all fonts alike, and runs none of a font's own code.
fn hinter(face: &Face, cut: Cut) -> Option<HintingInstance> {
    let font = face.font()?;
    let options = HintingOptions {
        engine: Engine::Auto(Some(face.hint_styles(&font))),
        target: Target::Smooth { mode: SmoothMode::Light, symmetric_rendering: true, preserve_linear_metrics: true },
    };
    HintingInstance::new(&font.outline_glyphs(), Size::new(texels(cut.em)), &face.location(cut.weight), options).ok()
}

fn trace(face: &Face, glyph: u16, cut: Cut, hinter: Option<&HintingInstance>) -> Option<Contours> {
    let (em, location) = (texels(cut.em), face.location(cut.weight));
    let outline = face.font()?.outline_glyphs().get(GlyphId::from(glyph))?;
    // A scaled outline is rounded to a 64th of a texel, which would show when a mesh is seen from close by.
    let enlarged = if cut.with_mesh { 64.0 } else { 1.0 };
    let tolerance = if cut.with_mesh { em * 2e-4 } else { 0.03 };
    let mut contours = Contours::new(tolerance, em * MOST_EMS, enlarged);
    let settings = match hinter {
        Some(hinter) => DrawSettings::hinted(hinter, false),
        None => DrawSettings::unhinted(Size::new(em * enlarged), &location),
    };
    outline.draw(settings, &mut contours).ok()?;
    contours.finish()
}

fn stamp(mut contours: Contours, face: &Face, cut: Cut) -> Stamp {
    let slant = if face.needs_slanting(cut.italic) { SLANT } else { 0.0 };
    contours.transform(|at| Vec2::new(at.x - at.y * slant + texels(cut.shift.into()), at.y));
    let thickening = if face.needs_thickening(cut.weight) { THICKENING * texels(cut.em) } else { 0.0 };
    let widening = texels(cut.widening) + thickening;
    if widening > 0.0 {
        contours.widen(widening);
    }
    let bounds = contours.bounds();
    let offset = bounds.min.floor();
    let size = (bounds.max.ceil() - offset).max(Vec2::ONE).as_uvec2().to_array();
    contours.transform(|at| at - offset);
    let mesh = cut.with_mesh.then(|| contours.mesh()).flatten();
    Stamp { stencil: Arc::new(Stencil::new(size, contours.coverage(size), mesh)), offset }
}

fn texels(quarters: u16) -> f32 {
    f32::from(quarters) / 4.0
}
