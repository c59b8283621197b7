//! Drawing sprites and particles. A frame lists the rectangles in view, in the order of drawing, in one buffer.
//! Neighbours in that list with one texture are one draw call, whether they blend or add.

mod quads;

use std::ops::Range;

use loam_scene::Key;
use loam_scene::draw::{Blend, Cloud, Coat, Sprite};
pub(super) use quads::vertex_layout;
use quads::{Quad, Quads};

use super::culling::View;
use super::painter::Painter;
use super::variant::{Geometry, Program, Variant};
use super::{FrameStats, Quality, Renderer};
use crate::DrawScene;
use crate::frustum::Overlap;
use crate::scene::Plate;

#[derive(Default)]
pub(super) struct BillboardList {
    /// The cut-outs, which write depth.
    pub(super) solid: Vec<Run>,
    /// The rest, in the order of drawing: those that come before each of the given depths, then those after the last.
    pub(super) blended: Vec<Vec<Run>>,
    pub(super) outlined: Vec<Run>,
    buffer: Option<wgpu::Buffer>,
}

/// One draw call.
pub(super) struct Run {
    material: Option<Key>,
    quads: Range<u32>,
}

/// What is in view, in the order of drawing.
#[derive(Default)]
pub(super) struct Sorted<'a> {
    solid: Vec<Item<'a>>,
    blended: Vec<Item<'a>>,
}

struct Item<'a> {
    coat: &'a Coat,
    /// Metres ahead of the camera.
    depth: f32,
    body: Body<'a>,
}

enum Body<'a> {
    Sprite(&'a Sprite, Plate),
    Cloud(&'a Cloud),
}

impl<'a> Sorted<'a> {
    pub(super) fn gather(scene: &'a DrawScene, view: &View) -> Self {
        let (frustum, camera) = (view.frustum(), &view.camera);
        let forward = camera.forward();
        let item = |coat, body, place: glam::Vec3| Item { coat, body, depth: (place - camera.position).dot(forward) };
        let sprites = scene.billboards.sprites.values().filter_map(|sprite| {
            let plate = scene.plate(sprite, camera.rotation)?;
            let is_seen = frustum.overlap(&plate.bounds()) != Overlap::Outside;
            is_seen.then(|| item(&sprite.coat, Body::Sprite(sprite, plate), sprite.matrix.translation.into()))
        });
        let clouds = scene.billboards.clouds.values().filter(|it| frustum.overlap(&it.bounds) != Overlap::Outside);
        let items = sprites.chain(clouds.map(|cloud| item(&cloud.coat, Body::Cloud(cloud), cloud.origin)));
        let (mut solid, mut blended): (Vec<_>, Vec<_>) =
            items.filter(|item| !scene.is_waiting(item.coat)).partition(|item| item.coat.blend == Blend::Cutout);
        solid.sort_by_key(|item| (item.coat.order, item.coat.material));
        blended.sort_by(|a, b| a.coat.order.cmp(&b.coat.order).then(b.depth.total_cmp(&a.depth)));
        Self { solid, blended }
    }

    /// The depths that see-through meshes must be sorted against, farthest first.
    pub(super) fn depths(&self) -> Vec<f32> {
        self.blended.iter().filter(|item| item.coat.order == 0).map(|item| item.depth).collect()
    }

    /// `depths` are those of the other see-through things, in the order of drawing.
    pub(super) fn upload(
        self,
        (scene, view): (&DrawScene, &View),
        depths: &[f32],
        renderer: &Renderer,
        buffer: &mut Option<wgpu::Buffer>,
    ) -> BillboardList {
        let most = renderer.limits.max_buffer_size as usize / 2 / size_of::<Quad>();
        let screens = if renderer.quality == Quality::Software { 100.0 } else { 600.0 };
        let (mut quads, mut list) = (Quads::new(scene, view, most, screens), BillboardList::default());
        self.solid.iter().for_each(|item| item.add_to(&mut list.solid, &mut quads));
        let mut items = self.blended.iter().peekable();
        for depth in depths.iter().map(Some).chain([None]) {
            let is_behind = |item: &&Item<'_>| depth.is_none_or(|depth| (item.coat.order, *depth) < (0, item.depth));
            let mut runs = Vec::new();
            std::iter::from_fn(|| items.next_if(is_behind)).for_each(|item| item.add_to(&mut runs, &mut quads));
            list.blended.push(runs);
        }
        for sprite in scene.instances.has_outlined().then(|| scene.outlined_sprites()).into_iter().flatten() {
            if let Some(plate) = scene.plate(sprite, view.camera.rotation) {
                let item = Item { coat: &sprite.coat, depth: 0.0, body: Body::Sprite(sprite, plate) };
                item.add_to(&mut list.outlined, &mut quads);
            }
        }
        list.buffer = quads.upload(renderer, buffer);
        list
    }
}

impl Item<'_> {
    fn add_to(&self, runs: &mut Vec<Run>, quads: &mut Quads<'_>) {
        let start = quads.count();
        match self.body {
            Body::Sprite(sprite, plate) => quads.add_sprite(sprite, plate),
            Body::Cloud(cloud) => quads.add_cloud(cloud),
        }
        match runs.last_mut() {
            Some(run) if run.material == self.coat.material => run.quads.end = quads.count(),
            _ => runs.push(Run { material: self.coat.material, quads: start..quads.count() }),
        }
    }
}

/// The pass that billboards are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Solid,
    Blended,
    Mask,
}

impl Painter<'_> {
    /// `ids` is put back as the first vertex buffer.
    pub(super) fn billboards(
        &mut self,
        list: &BillboardList,
        runs: &[Run],
        role: Role,
        ids: &wgpu::Buffer,
    ) -> FrameStats {
        let Self { renderer, resident, scene, pass, look, samples, .. } = self;
        let Some(buffer) = list.buffer.as_ref().filter(|_| !runs.is_empty()) else { return FrameStats::default() };
        let geometry = Geometry { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Geometry::default() };
        pass.set_vertex_buffer(0, buffer.slice(..));
        for run in runs {
            let material = resident.materials.get(renderer, &scene.resources, run.material);
            let program = Program::Billboards { role, is_textured: material.surface.maps[0] };
            pass.set_pipeline(
                renderer.pipelines.get(&renderer.bindings, Variant::new(program, geometry, *look, *samples)),
            );
            pass.set_bind_group(1, &material.bind_group, &[]);
            pass.draw(0..4, run.quads.clone());
        }
        pass.set_vertex_buffer(0, ids.slice(..));
        let triangles = runs.iter().map(|run| 2 * run.quads.len() as u64).sum();
        FrameStats { draw_calls: runs.len() as u32, triangles, ..FrameStats::default() }
    }
}
