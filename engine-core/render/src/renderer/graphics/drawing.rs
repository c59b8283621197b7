//! Recording the pieces into a pass.

use std::ops::Range;

use loam_scene::draw::{Image, Rect};

use super::GpuGraphics;
use super::batch::{Batch, Source};
use super::pipelines::Stage;
use crate::renderer::culling::Area;
use crate::renderer::painter::Painter;
use crate::renderer::{Renderer, textures};
use crate::scene::Texels;

/// Pieces that are drawn together.
#[derive(Clone)]
pub(in crate::renderer) enum Layer {
    Screen,
    /// A range of `GpuGraphics::planes`.
    Planes(Range<usize>),
    OnTop,
    Outlined,
}

impl GpuGraphics {
    pub(in crate::renderer) fn has(&self, layer: Layer) -> bool {
        !self.pieces(layer).1.is_empty()
    }

    fn pieces(&self, layer: Layer) -> (&Batch, Range<u32>) {
        match layer {
            Layer::Screen => (&self.screen, 0..self.screen.pieces.items.len() as u32),
            Layer::Planes(planes) if planes.is_empty() => (&self.world, 0..0),
            Layer::Planes(planes) => {
                (&self.world, self.planes[planes.start].1.start..self.planes[planes.end - 1].1.end)
            }
            Layer::OnTop => (&self.world, self.on_top.clone()),
            Layer::Outlined => (&self.world, self.outlined.clone()),
        }
    }
}

impl Painter<'_> {
    /// Gives the count of draw calls.
    pub(in crate::renderer) fn graphics(&mut self, layer: Layer) -> u32 {
        let graphics = &self.resident.graphics;
        let (batch, pieces) = graphics.pieces(layer.clone());
        let buffers = (&graphics.shapes.corners.buffer, &graphics.shapes.indices.buffer, &batch.pieces.buffer);
        let ((Some(corners), Some(indices), Some(instances)), false) = (buffers, pieces.is_empty()) else { return 0 };
        let (look, samples) = (self.look.scene_only(), self.samples);
        let stage = match layer {
            Layer::Screen => Stage::Screen { is_scaled: batch.is_scaled },
            Layer::Planes(_) => Stage::World { look, samples, on_top: false },
            Layer::OnTop => Stage::World { look, samples, on_top: true },
            Layer::Outlined => Stage::Mask,
        };
        let Renderer { device, bindings, graphic_pipelines, .. } = &mut *self.renderer;
        self.pass.set_pipeline(graphic_pipelines.get(device, bindings, stage));
        self.pass.set_vertex_buffer(0, corners.slice(..));
        self.pass.set_vertex_buffer(1, instances.slice(..));
        self.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        let first = batch.runs.partition_point(|run| run.pieces.end <= pieces.start);
        let runs = batch.runs[first..].iter().take_while(|run| run.pieces.start < pieces.end);
        let runs = Vec::from_iter(runs.map(|run| (run.source, run.indices.clone(), run.pieces.clone())));
        if let (Layer::Screen, Some((_, Some(frame)))) = (layer, graphics.screen_state) {
            let Rect { min, max } =
                frame.intersection(Rect::from_size(Default::default(), self.size.map(|side| side as f32).into()));
            if min.cmpge(max).any() {
                return 0;
            }
            self.confine(Area { min, max });
        }
        for (source, indices, run) in &runs {
            let group = self.bind_source(*source);
            self.pass.set_bind_group(1, &group, &[]);
            self.pass.draw_indexed(indices.clone(), 0, run.start.max(pieces.start)..run.end.min(pieces.end));
        }
        if let Some(ids) = &self.resident.ids {
            self.pass.set_vertex_buffer(0, ids.slice(..));
        }
        runs.len() as u32
    }

    fn bind_source(&mut self, source: Source) -> wgpu::BindGroup {
        let (renderer, graphics) = (&mut *self.renderer, &mut self.resident.graphics);
        if let Source::Picture(hash) = source
            && let Some(texels) = self.scene.resources.texture(hash)
        {
            let group = graphics.pictures.entry(hash).or_insert_with(|| {
                let format = wgpu::TextureFormat::Rgba8Unorm;
                let texture = textures::upload_plain(renderer, &premultiplied(texels), format, true);
                renderer.graphic_pipelines.bind(renderer, &texture)
            });
            return group.clone();
        }
        let blank = || renderer.graphic_pipelines.bind(renderer, &renderer.bindings.blanks.map);
        graphics.atlas.group.clone().unwrap_or_else(|| graphics.blank.get_or_insert_with(blank).clone())
    }
}

/// Filtering would otherwise draw the colour of clear texels into the edges of a picture.
fn premultiplied(texels: &Texels) -> Image {
    let mut image = match texels {
        Texels::Plain(image) => Image::clone(image),
        Texels::Blocks(image) => image.decode(0),
    };
    for [colors @ .., opacity] in image.pixels.as_chunks_mut::<4>().0.iter_mut().filter(|texel| texel[3] < u8::MAX) {
        *colors = colors.map(|part| ((u16::from(part) * u16::from(*opacity) + 127) / 255) as u8);
    }
    image
}
