//! An array of shadow maps. Each is redrawn only when its view changes, or something in that view does.

use loam_scene::Bounds;
use wgpu::{TextureUsages, TextureViewDimension};

use super::culling::View;
use crate::frustum::Overlap;
use crate::target::{DEPTH_FORMAT, describe};

#[derive(Default)]
pub(super) struct ShadowMaps {
    array: Option<wgpu::TextureView>,
    /// For each layer, the view that it is up to date for.
    drawn: Vec<Option<View>>,
}

impl ShadowMaps {
    pub(super) fn array(&self) -> Option<&wgpu::TextureView> {
        self.array.as_ref()
    }

    /// Outdates the maps that see any of these boxes. `None` is everywhere.
    pub(super) fn disturb(&mut self, boxes: Option<&[Bounds]>) {
        for layer in &mut self.drawn {
            layer.take_if(|view| {
                let frustum = view.frustum();
                boxes.is_none_or(|boxes| boxes.iter().any(|bounds| frustum.overlap(bounds) != Overlap::Outside))
            });
        }
    }

    /// Given a view for each layer, those that the caller must draw, and onto what. From then on they count as done.
    pub(super) fn take_outdated(&mut self, device: &wgpu::Device, views: &[View]) -> Vec<(View, wgpu::TextureView)> {
        if views.len() > self.drawn.len() {
            self.array = Some(create(device, views[0].size[0], views.len() as u32));
            self.drawn = vec![None; views.len()];
        }
        let Some(array) = &self.array else { return Vec::new() };
        let layers = (0..).zip(views.iter().zip(&mut self.drawn));
        let outdated = layers.filter_map(|(base_array_layer, (view, drawn))| {
            let layer = wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            };
            (drawn.replace(*view) != Some(*view)).then(|| (*view, array.texture().create_view(&layer)))
        });
        outdated.collect()
    }
}

pub(super) fn create(device: &wgpu::Device, side: u32, layers: u32) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    let whole = wgpu::TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..Default::default() };
    device.create_texture(&describe(size, DEPTH_FORMAT, usage)).create_view(&whole)
}
