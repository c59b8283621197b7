//! Everything that lights one frame.

use super::culling::View;
use super::draw_list::Draws;
use super::lights::Lights;
use super::shadow_views::Scenery;
use super::variant::Look;
use super::{Renderer, ViewMode};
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
        let Some(bounds) = is_lit.then(|| scene.bounds()).flatten() else { return Self::default() };
        let scenery = Scenery { view, bounds, nearest: visible.nearest };
        let side = quality.sun_shadow_side().min(renderer.limits.max_texture_dimension_2d);
        let sun_views = (environment.sun_shadows && environment.sun.max_element() > 0.0)
            .then(|| scenery.cascades(environment.towards_sun, quality.sun_shadow_maps(), side));
        Self { sun_views: sun_views.unwrap_or_default(), lights: Lights::gather(scene, &scenery, quality) }
    }

    pub(super) fn look(&self, scene: &DrawScene, view: ViewMode) -> Look {
        Look {
            view,
            tones: scene.environment.tone_mapping,
            sky_image: scene.panorama().is_some(),
            sun_shadows: !self.sun_views.is_empty(),
            lights: self.lights.count > 0,
            light_shadows: self.lights.shadowed > 0,
        }
    }
}
