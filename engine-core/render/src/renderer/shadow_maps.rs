//! An array of shadow maps. Each is redrawn when its view changes, and otherwise only around what changed in that view.

use loam_scene::Bounds;
use wgpu::{TextureUsages, TextureViewDimension};

use super::culling::{Area, View};
use crate::frustum::Overlap;
use crate::target::{DEPTH_FORMAT, describe};

#[derive(Default)]
pub(super) struct ShadowMaps {
    array: Option<wgpu::TextureView>,
    /// For each layer, the view that it was drawn for and the part that is out of date.
    drawn: Vec<Option<(View, Option<Area>)>>,
}

/// A part of a map to draw anew.
pub(super) struct Repair {
    pub(super) view: View,
    pub(super) map: wgpu::TextureView,
    pub(super) area: Area,
}

impl ShadowMaps {
    pub(super) fn array(&self) -> Option<&wgpu::TextureView> {
        self.array.as_ref()
    }

    /// Outdates what lies in or behind these boxes. `None` is everywhere.
    pub(super) fn disturb(&mut self, boxes: Option<&[Bounds]>) {
        let Some(boxes) = boxes else { return self.drawn.fill(None) };
        for (view, outdated) in self.drawn.iter_mut().flatten() {
            let frustum = view.frustum();
            let seen = boxes.iter().filter(|bounds| frustum.overlap(bounds) != Overlap::Outside);
            let areas = seen.map(|bounds| view.area_around(bounds, 2.0)).chain(*outdated);
            *outdated = areas.reduce(|a, b| Area { min: a.min.min(b.min), max: a.max.max(b.max) });
        }
    }

    /// Given a view for each layer, what the caller must draw. From then on it counts as done.
    pub(super) fn take_outdated(&mut self, device: &wgpu::Device, views: &[View]) -> Vec<Repair> {
        if views.len() > self.drawn.len() {
            self.array = Some(create(device, views[0].size[0], views.len() as u32));
            self.drawn = vec![None; views.len()];
        }
        let Some(array) = &self.array else { return Vec::new() };
        let layers = (0..).zip(views.iter().zip(&mut self.drawn));
        let repairs = layers.filter_map(|(base_array_layer, (&view, drawn))| {
            let area = match drawn.replace((view, None)) {
                Some((old, outdated)) if old == view => outdated?,
                _ => view.whole(),
            };
            let map = array.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            Some(Repair { view, map, area })
        });
        repairs.collect()
    }
}

pub(super) fn create(device: &wgpu::Device, side: u32, layers: u32) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    let whole = wgpu::TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..Default::default() };
    device.create_texture(&describe(size, DEPTH_FORMAT, usage)).create_view(&whole)
}
