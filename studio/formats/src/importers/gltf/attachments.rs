//! Lights and cameras.

use std::f64::consts::FRAC_PI_4;

use loam_scene::Record;
use loam_scene::builtin::LIGHT;

use super::document::{Camera, Document, Light, Whole};
use super::{Result, entry};
use crate::assembly::values::{camera_record, linear_color, sparse_record, tidy_number};
use crate::assembly::warnings::Warnings;
use crate::lighting::{BRIGHTEST_LAMP, BRIGHTEST_SUN, FAINTEST_LIGHT, LAMP_DISTANCE, LUX_OF_THE_SUN};

/// glTF gives lux and candelas, but many exporters write a plain strength in which the sun is about 1. Nothing in a
/// file says which, so a light brighter than this is taken as a sign of real units.
const BRIGHTEST_PLAIN_STRENGTH: f64 = 100.0;

pub(super) struct Lights<'a> {
    lights: &'a [Light],
    sun: f64,
}

impl<'a> Lights<'a> {
    pub(super) fn of(document: &'a Document) -> Self {
        let lights = &document.extensions.punctual.lights;
        let has_real_units = lights.iter().any(|light| light.intensity > Some(BRIGHTEST_PLAIN_STRENGTH));
        Self { lights, sun: if has_real_units { LUX_OF_THE_SUN } else { 1.0 } }
    }

    pub(super) fn read(&self, index: Whole, warnings: &mut Warnings) -> Result<Option<Record>> {
        let light = entry(self.lights, "lights", index)?;
        let suns = light.intensity.unwrap_or(1.0).max(0.0) / self.sun;
        let reach = || (suns / FAINTEST_LIGHT).sqrt().clamp(1.0, 100.0);
        let lamp = [
            ("intensity", tidy_number((suns / LAMP_DISTANCE.powi(2)).min(BRIGHTEST_LAMP))),
            ("range", tidy_number(light.range.filter(|range| *range > 0.0).unwrap_or_else(reach))),
        ];
        let mut values = vec![("color", linear_color(light.color.get(..3).unwrap_or_default()))];
        match light.kind.to_lowercase().as_str() {
            "point" => values.extend(lamp),
            "spot" => {
                let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
                let softness = if outer > 0.0 { 1.0 - light.spot.inner_cone_angle / outer } else { 0.0 };
                let cone = [("angle", tidy_number(outer.to_degrees() * 2.0)), ("softness", tidy_number(softness))];
                values.extend(lamp.into_iter().chain(cone).chain([("kind", "Spot".into())]));
            }
            "directional" => {
                values.extend([("kind", "Directional".into()), ("intensity", tidy_number(suns.min(BRIGHTEST_SUN)))]);
            }
            other => {
                warnings.add(format_args!("lights[{}]: a light of type '{other}' was left out", index.0));
                return Ok(None);
            }
        }
        Ok(Some(sparse_record(&LIGHT, values)))
    }
}

pub(super) fn camera(camera: &Camera) -> Record {
    let is_orthographic = camera.kind.eq_ignore_ascii_case("orthographic");
    let lens = if is_orthographic { &camera.orthographic } else { &camera.perspective };
    let numbers = [
        ("fieldOfView", lens.yfov.map(f64::to_degrees)),
        ("size", lens.ymag.map(|half| half.abs() * 2.0)),
        ("near", lens.znear),
        ("far", lens.zfar),
    ];
    camera_record(is_orthographic, numbers)
}
