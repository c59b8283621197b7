//! Gathering visible chunks into one draw for each batch and level of detail.
//!
//! Placements stay on the GPU. All that a frame sends is a list of ids, copied a chunk at a time.

use std::ops::Range;

use loam_scene::MeshData;
use loam_scene::draw::AlphaMode;

use super::culling::{Area, Subject, View, VisibleChunk, dot_threshold};
use super::deformation::PoseTable;
use super::{Quality, blending};
use crate::DrawScene;
use crate::frustum::{Frustum, Overlap};
use crate::scene::{BatchKey, Piece};

/// The ids that all the passes of a frame draw.
#[derive(Default)]
pub(super) struct DrawList {
    ids: Vec<u32>,
    /// The draws among them whose instances have poses.
    posed: Vec<Draw>,
}

#[derive(Clone)]
pub(super) struct Draw {
    pub(super) batch: BatchKey,
    pub(super) level: usize,
    /// A range of the list's ids.
    pub(super) ids: Range<u32>,
}

/// What the instances of one draw have in common: a batch and a level of detail.
pub(super) type Kind = (BatchKey, usize);

#[derive(Default)]
pub(super) struct Draws {
    /// Nearest first, so that the depth test spares hidden surfaces their shading.
    pub(super) meshes: Vec<Draw>,
    pub(super) dots: Vec<Draw>,
    /// Metres to the nearest chunk.
    pub(super) nearest: f32,
}

/// Members of the nearest chunks on the edge of the view are culled one by one, up to this many.
const MAX_CULLED_SINGLY: usize = 4096;
const MAX_SORTED_SINGLY: usize = 2048;
/// Members of the nearest chunks get levels of detail of their own, up to this many.
const MAX_LEVELLED_SINGLY: usize = 16_384;

impl DrawList {
    pub(super) fn gather(&mut self, scene: &DrawScene, view: &View, subject: Subject, quality: Quality) -> Draws {
        let chunks = view.visible_chunks(scene, subject);
        let threshold = dot_threshold(&chunks, quality.triangle_budget());
        let nearest = chunks.iter().map(|chunk| chunk.distance).fold(f32::MAX, f32::min);
        let (large, tiny): (Vec<_>, Vec<_>) = chunks.into_iter().partition(|chunk| chunk.pixels >= threshold);
        Draws {
            meshes: self.add_meshes(scene, view, &view.frustum(), large),
            dots: self.add_dots(&tiny, quality.dot_budget()),
            nearest,
        }
    }

    /// What casts a shadow into part of a map. The whole map decides what is too small to, so that the part matches it.
    pub(super) fn gather_casters(&mut self, scene: &DrawScene, view: &View, area: Area, quality: Quality) -> Vec<Draw> {
        let (mut chunks, frustum) = (view.visible_chunks(scene, Subject::Everything), view.frustum_through(area));
        let threshold = dot_threshold(&chunks, quality.triangle_budget());
        chunks.retain_mut(|chunk| {
            chunk.overlap = frustum.overlap(chunk.bounds);
            chunk.pixels >= threshold && chunk.overlap != Overlap::Outside
        });
        self.add_meshes(scene, view, &frustum, chunks)
    }

    /// Their ids count in a table of their own.
    pub(super) fn gather_ghosts(&mut self, scene: &DrawScene, view: &View) -> Vec<Draw> {
        let (ghosts, frustum) = (&scene.ghosts.instances, view.frustum());
        let draws = ghosts.batches().filter_map(|(batch, chunks)| {
            let mesh = scene.resources.mesh(batch.mesh)?;
            let is_seen = |id: &&u32| frustum.overlap(&ghosts.bounds(**id, mesh)) != Overlap::Outside;
            self.add((*batch, 0), |ids| ids.extend(chunks.flat_map(|chunk| &chunk.ids).filter(is_seen)))
        });
        draws.collect()
    }

    /// The instances of `draws` that have a see-through part, farthest first where that shows. None changes sides
    /// with one of `cuts`, which are depths, farthest first.
    pub(super) fn sort_blended(&mut self, scene: &DrawScene, view: &View, draws: &[Draw], cuts: &[f32]) -> Vec<Draw> {
        let with_mesh = draws.iter().rev().filter_map(|draw| Some((draw, scene.resources.mesh(draw.batch.mesh)?)));
        let blended: Vec<_> = with_mesh
            .filter(|(draw, mesh)| {
                let blends = |piece: Piece| scene.resources.material(piece.material).alpha == AlphaMode::Blend;
                draw.batch.faded || mesh.pieces(draw.batch, 0, &scene.instances).any(blends)
            })
            .collect();
        if blended.iter().map(|(draw, _)| draw.ids.len()).sum::<usize>() > MAX_SORTED_SINGLY {
            return blended.into_iter().map(|(draw, _)| draw.clone()).collect();
        }
        let mut instances = Vec::new();
        for (draw, mesh) in blended {
            instances.extend(self.ids[draw.ids.start as usize..draw.ids.end as usize].iter().map(|&id| {
                let bounds = scene.instances.bounds(id, mesh);
                let depth = (bounds.center() - view.camera.position).dot(view.camera.forward());
                (depth, id, (draw.batch, draw.level), bounds)
            }));
        }
        instances.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let gap_of = |depth: f32| cuts.partition_point(|cut| *cut > depth);
        let runs = instances.chunk_by(|a, b| gap_of(a.0) == gap_of(b.0)).flat_map(|between| {
            if between.iter().all(|instance| instance.2 == between[0].2) {
                return vec![(between[0].2, between.iter().map(|instance| instance.1).collect())];
            }
            blending::runs(
                view,
                between.iter().map(|(_, id, kind, bounds)| (*kind, *id, view.area_around(bounds, 0.0))),
            )
        });
        runs.filter_map(|(kind, run)| self.add(kind, |ids| ids.extend(run))).collect()
    }

    /// Cuts the draws of [`DrawList::sort_blended`] wherever one of these depths, farthest first, comes between two
    /// instances. Each piece comes with the depth of its first.
    pub(super) fn cut_at(&self, depths: &[f32], scene: &DrawScene, view: &View, draws: Vec<Draw>) -> Vec<(f32, Draw)> {
        let is_sorted = draws.iter().map(|draw| draw.ids.len()).sum::<usize>() <= MAX_SORTED_SINGLY;
        let mut pieces: Vec<(f32, Draw)> = Vec::new();
        for Draw { batch, level, ids } in draws {
            let Some(mesh) = scene.resources.mesh(batch.mesh) else { continue };
            let mut last_gap = None;
            for index in ids.clone().take(if is_sorted && !depths.is_empty() { ids.len() } else { 1 }) {
                let center = scene.instances.bounds(self.ids[index as usize], mesh).center();
                let depth = (center - view.camera.position).dot(view.camera.forward());
                let gap = Some(depths.partition_point(|other| *other > depth));
                if let Some((_, piece)) = pieces.last_mut().filter(|_| last_gap.is_some() && last_gap != gap) {
                    piece.ids.end = index;
                }
                if std::mem::replace(&mut last_gap, gap) != gap {
                    pieces.push((depth, Draw { batch, level, ids: index..ids.end }));
                }
            }
        }
        pieces
    }

    /// The ids as the shaders take them: a deformed instance goes by where its pose is.
    pub(super) fn finish(mut self, scene: &DrawScene, poses: &mut PoseTable) -> Vec<u32> {
        poses.tidy(scene);
        for Draw { batch, ids, .. } in self.posed {
            if let Some(mesh) = scene.resources.mesh(batch.mesh).and_then(|mesh| mesh.deformed_in(batch)) {
                let ids = &mut self.ids[ids.start as usize..ids.end as usize];
                ids.iter_mut().for_each(|id| *id = poses.record(scene, *id, mesh));
            }
        }
        self.ids
    }

    fn add_meshes(
        &mut self,
        scene: &DrawScene,
        view: &View,
        frustum: &Frustum,
        mut chunks: Vec<VisibleChunk<'_>>,
    ) -> Vec<Draw> {
        let mut batches: Vec<_> = chunks.chunk_by_mut(|a, b| a.batch == b.batch).collect();
        batches.iter_mut().for_each(|chunks| chunks.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance)));
        batches.sort_by(|a, b| a[0].distance.total_cmp(&b[0].distance));
        let (mut tests_left, mut choices_left) = (MAX_CULLED_SINGLY, MAX_LEVELLED_SINGLY);
        let spend = |left: &mut usize, count: usize| left.checked_sub(count).map(|rest| *left = rest).is_some();
        let (pixels_per_metre, mut draws) = (view.pixels_per_metre(), Vec::new());
        // The full mesh's ids go straight into the list, and the others wait for their turn.
        let mut coarser: [Vec<u32>; MeshData::MAX_LEVELS] = Default::default();
        for chunks in batches {
            let full = self.add((chunks[0].batch, 0), |full| {
                for VisibleChunk { mesh, ids, overlap, level, .. } in &*chunks {
                    let is_culled = *overlap == Overlap::Partly && spend(&mut tests_left, ids.len());
                    let is_levelled = *level < mesh.rest.levels.len() && spend(&mut choices_left, ids.len());
                    if !is_culled && !is_levelled {
                        list_for(*level, full, &mut coarser).extend_from_slice(ids);
                        continue;
                    }
                    for &id in *ids {
                        let bounds = scene.instances.bounds(id, mesh);
                        if !is_culled || frustum.overlap(&bounds) != Overlap::Outside {
                            let scale = || pixels_per_metre / view.shrinking(view.distance_to(&bounds));
                            let own = is_levelled.then(|| mesh.level_at(scene.instances.length(id, mesh) * scale()));
                            list_for(own.unwrap_or(*level), full, &mut coarser).push(id);
                        }
                    }
                }
            });
            draws.extend(full);
            for (level, waiting) in (1..).zip(&mut coarser).filter(|(_, waiting)| !waiting.is_empty()) {
                draws.extend(self.add((chunks[0].batch, level), |ids| ids.append(waiting)));
            }
        }
        draws
    }

    /// Keeps a share of each chunk: fewer as its members shrink far below a pixel, where their dots would pile up.
    fn add_dots(&mut self, chunks: &[VisibleChunk<'_>], budget: usize) -> Vec<Draw> {
        let wanted = |chunk: &VisibleChunk<'_>| chunk.ids.len() as f32 * (16.0 * chunk.pixels * chunk.pixels).min(1.0);
        let share = (budget as f32 / chunks.iter().map(wanted).sum::<f32>()).min(1.0);
        let add_chunk = |ids: &mut Vec<u32>, chunk: &VisibleChunk<'_>| {
            let (members, kept) = (chunk.ids.len(), ((wanted(chunk) * share) as usize).max(1));
            if kept >= members {
                return ids.extend_from_slice(chunk.ids);
            }
            // Even steps would draw stripes across rows of objects. The seed keeps it steady between frames.
            let mut random = fastrand::Rng::with_seed(chunk.ids[0].into());
            ids.extend((0..kept).map(|_| chunk.ids[random.usize(..members)]));
        };
        let batches = chunks.chunk_by(|a, b| a.batch == b.batch);
        batches
            .filter_map(|chunks| {
                self.add((chunks[0].batch, 0), |ids| chunks.iter().for_each(|chunk| add_chunk(ids, chunk)))
            })
            .collect()
    }

    fn add(&mut self, (batch, level): Kind, fill: impl FnOnce(&mut Vec<u32>)) -> Option<Draw> {
        let start = self.ids.len() as u32;
        fill(&mut self.ids);
        let ids = start..self.ids.len() as u32;
        let draw = (!ids.is_empty()).then_some(Draw { batch, level, ids });
        self.posed.extend(draw.clone().filter(|_| batch.posed));
        draw
    }
}

fn list_for<'a>(level: usize, full: &'a mut Vec<u32>, coarser: &'a mut [Vec<u32>]) -> &'a mut Vec<u32> {
    if level == 0 { full } else { &mut coarser[level - 1] }
}
