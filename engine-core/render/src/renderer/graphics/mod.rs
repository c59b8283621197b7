//! Drawing graphics, on the screen and in the world.
//!
//! Every rectangle and glyph is a piece: an instance of a square, or of a glyph's mesh. The pieces of the screen are
//! kept until a graphic there changes, and those of the world until one there does or the camera moves.

mod atlas;
mod batch;
mod drawing;
mod piece;
mod pipelines;
mod shapes;
mod stream;

use std::ops::Range;

use atlas::Atlas;
use batch::{Batch, Batcher};
pub(super) use drawing::Layer;
use glam::{Affine3A, Mat4, Vec2, Vec3};
use loam_scene::draw::{Quad, Rect, Surface};
use loam_scene::{Color, ContentHash};
use piece::Placing;
pub(super) use pipelines::GraphicPipelines;
use rustc_hash::FxHashMap;
use shapes::Shapes;
use stream::Stream;

use super::culling::View;
use super::{Options, Renderer, textures};
use crate::DrawScene;
use crate::frustum::Overlap;
use crate::scene::graphics::{Member, bounds, plane_of};

#[derive(Default)]
pub(super) struct GpuGraphics {
    atlas: Atlas,
    shapes: Shapes,
    pictures: FxHashMap<ContentHash, wgpu::BindGroup>,
    blank: Option<wgpu::BindGroup>,
    /// The longest side that a picture has on this device.
    max_side: u32,
    screen: Batch,
    world: Batch,
    /// What each batch was made from.
    screen_state: Option<(u64, Option<Rect>)>,
    world_state: Option<(u64, View)>,
    /// The world's pieces that the depth test applies to, plane by plane from the farthest, with metres ahead of the eye.
    pub(super) planes: Vec<(f32, Range<u32>)>,
    on_top: Range<u32>,
    /// The areas of the outlined graphics.
    outlined: Range<u32>,
}

/// What a frame sent to the GPU.
#[derive(Default)]
pub(super) struct Sent {
    pub(super) pieces: u32,
    pub(super) texels: u32,
}

impl GpuGraphics {
    pub(super) fn texture_changed(&mut self, texture: ContentHash) {
        self.pictures.remove(&texture);
        (self.screen_state, self.world_state) = (None, None);
    }

    pub(super) fn prepare(
        &mut self,
        renderer: &Renderer,
        scene: &DrawScene,
        view: &View,
        screen_size: [u32; 2],
        options: &Options,
    ) -> Sent {
        self.max_side = textures::max_side(renderer);
        let size = Vec2::from(screen_size.map(|side| side as f32));
        let corner = |x, y| (Vec2::new(x, y) * size).round();
        let frame = options
            .screen
            .map(|[left, top, right, bottom]| Rect { min: corner(left, top), max: corner(right, bottom) });
        let screen_state = (scene.graphics.on_screen.revision, frame.filter(|frame| frame.size().is_finite()));
        if self.screen_state.replace(screen_state) != self.screen_state {
            self.batch_screen(scene);
        }
        if self.world_state.replace((scene.graphics.in_world.revision, *view)) != self.world_state {
            self.batch_world(scene, view);
        }
        if self.atlas.has_overflowed || self.shapes.is_full() {
            self.make_room(renderer, scene, view);
        }
        if self.screen.runs.is_empty() && self.world.runs.is_empty() {
            return Sent::default();
        }
        self.shapes.upload(renderer);
        let batches = [&mut self.screen, &mut self.world];
        Sent {
            pieces: batches.map(|batch| batch.pieces.upload(renderer, wgpu::BufferUsages::VERTEX)).iter().sum(),
            texels: self.atlas.upload(renderer, |atlas| renderer.graphic_pipelines.bind(renderer, atlas)),
        }
    }

    /// Keeps only what is in view, in an atlas that is large enough not to fill up again at once.
    fn make_room(&mut self, renderer: &Renderer, scene: &DrawScene, view: &View) {
        self.atlas.empty();
        self.shapes = Shapes::default();
        loop {
            self.batch_screen(scene);
            self.batch_world(scene, view);
            let is_crowded = std::mem::take(&mut self.atlas.has_overflowed) || self.atlas.is_over_half_full();
            if !(is_crowded && self.atlas.enlarge(&renderer.limits)) {
                break;
            }
        }
    }

    fn batch_screen(&mut self, scene: &DrawScene) {
        let (atlas, shapes, resources) = (&mut self.atlas, &mut self.shapes, &scene.resources);
        let mut batcher = Batcher { batch: &mut self.screen, atlas, shapes, resources, max_side: self.max_side };
        batcher.restart();
        let Some((_, Some(frame))) = self.screen_state else { return };
        let mut members = Vec::from_iter(scene.graphics.on_screen.members.values());
        members.sort_by_key(|member| member.graphic.order);
        for Member { graphic, reach } in members {
            if let Surface::Screen(size) = graphic.surface
                && !reach.intersection(Rect::from_size(Vec2::ZERO, size)).is_empty()
            {
                batcher.add(graphic, &Placing::on_screen(graphic, size, frame));
            }
        }
    }

    fn batch_world(&mut self, scene: &DrawScene, view: &View) {
        let (atlas, shapes, resources) = (&mut self.atlas, &mut self.shapes, &scene.resources);
        let mut batcher = Batcher { batch: &mut self.world, atlas, shapes, resources, max_side: self.max_side };
        batcher.restart();
        let (camera, frustum) = (view.camera, view.frustum());
        let projection =
            Mat4::from_scale((view.whole().max / 2.0).extend(1.0)) * camera.clip_from_offset(view.aspect());
        let mut seen = Vec::from_iter(scene.graphics.in_world.members.iter().filter_map(|(id, member)| {
            let (graphic, plane) = (&*member.graphic, plane_of(&member.graphic)?);
            (frustum.overlap(&bounds(plane, member.reach, camera.rotation)) != Overlap::Outside).then(|| {
                let surface = Affine3A::from_translation(-camera.position) * plane.seen_by(camera.rotation);
                let depth = Vec3::from(surface.translation).dot(camera.forward());
                (plane.on_top, depth, *id, graphic, Placing::new(graphic, surface, Some(projection)))
            })
        }));
        seen.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.3.order.cmp(&b.3.order)));

        self.planes.clear();
        for plane in seen.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let ((on_top, depth, ..), start) = (&plane[0], batcher.count());
            plane.iter().for_each(|(.., graphic, placing)| batcher.add(graphic, placing));
            self.planes.extend((!on_top).then_some((*depth, start..batcher.count())));
        }
        self.on_top = self.planes.last().map_or(0, |(_, pieces)| pieces.end)..batcher.count();
        for (.., graphic, placing) in seen.iter().filter(|(_, _, id, ..)| scene.instances.is_outlined(id.0)) {
            batcher.add_quad(&Quad::plain(graphic.area, Color::WHITE), &placing.untinted());
        }
        self.outlined = self.on_top.end..batcher.count();
    }
}
