//! Everything that lights one frame.

use super::culling::View;
use super::draw_list::Draws;
use super::lights::Lights;
use super::look::Buffers;
use super::shadow_views::Scenery;
use super::sky::GpuSky;
use super::variant::Look;
use super::{Options, Renderer, Resident, ViewMode};
use crate::DrawScene;

#[derive(Default)]
pub(super) struct Lighting {
    /// The finest first.
    pub(super) sun_views: Vec<View>,
    pub(super) lights: Lights,
}

impl Lighting {
    pub(super) fn gather(renderer: &Renderer, scene: &DrawScene, view: &View, visible: &Draws, mode: ViewMode) -> Self {
        let (environment, quality) = (&scene.environment, renderer.quality);
        let is_lit = mode == ViewMode::Shaded && !visible.meshes.is_empty();
        let Some(bounds) = is_lit.then(|| scene.mesh_bounds()).flatten() else { return Self::default() };
        let scenery = Scenery { view, bounds, nearest: visible.nearest };
        let side = quality.sun_shadow_side().min(renderer.limits.max_texture_dimension_2d);
        let sun_views = (environment.sun_shadows && environment.sun.max_element() > 0.0)
            .then(|| scenery.cascades(environment.towards_sun, quality.sun_shadow_maps(), side));
        Self { sun_views: sun_views.unwrap_or_default(), lights: Lights::gather(scene, &scenery, quality) }
    }

    /// What surfaces read of the lights, and what the sky reads.
    pub(super) fn bind(
        &self,
        renderer: &mut Renderer,
        resident: &mut Resident,
        scene: &DrawScene,
    ) -> [wgpu::BindGroup; 2] {
        let Resident { skies, lights, sun_maps, light_maps, .. } = resident;
        let sky = scene
            .panorama()
            .map(|(key, panorama)| &*skies.entry(key).or_insert_with(|| GpuSky::new(renderer, panorama)));
        let lights = lights.update(renderer, &self.lights.rows, 0..self.lights.rows.len());
        let (Renderer { device, bindings, .. }, maps) = (&*renderer, [sun_maps.array(), light_maps.array()]);
        [
            bindings.bind_lighting(device, maps, &lights, sky.map(|sky| &sky.reflections)),
            sky.map_or_else(|| bindings.bind_picture(device, &bindings.blanks.map), |sky| sky.panorama.clone()),
        ]
    }

    pub(super) fn look(&self, scene: &DrawScene, options: &Options) -> Look {
        Look {
            view: options.view,
            fog: options.effects_of(scene).fog.is_some(),
            buffers: Buffers::for_effects(&options.effects_of(scene)),
            tones: scene.environment.tone_mapping,
            sky_image: scene.panorama().is_some(),
            sun_shadows: !self.sun_views.is_empty(),
            few_lights: self.lights.count > 0 && self.lights.few().is_some(),
            binned_lights: self.lights.few().is_none(),
            light_shadows: self.lights.shadowed > 0,
        }
    }
}
