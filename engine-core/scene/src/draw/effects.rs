//! A world's effects, as the renderer takes them. The tips of the world's settings describe the fields.

use glam::Vec3;

use super::from_values::{number, rgb};
use crate::builtin::WORLD_SETTINGS;
use crate::{Color, Key, Record, Value};

/// `None` is off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects {
    pub fog: Option<Fog>,
    pub bloom: Option<Bloom>,
    pub occlusion: Option<Occlusion>,
    pub grading: Option<Grading>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub density: f32,
    pub start: f32,
    /// `None` is the sky's.
    pub color: Option<Vec3>,
    pub height: f32,
    pub falloff: f32,
    pub sky_cover: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bloom {
    pub intensity: f32,
    pub threshold: f32,
    pub spread: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    pub radius: f32,
    pub strength: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grading {
    pub temperature: f32,
    pub tint: f32,
    pub saturation: f32,
    pub contrast: f32,
    /// A texture asset. It is fetched as a sky is, which keeps its values exact.
    pub look_up: Option<Key>,
    pub look_up_strength: f32,
    /// In sRGB, as is the gain.
    pub lift: Vec3,
    pub gamma: f32,
    pub gain: Vec3,
    pub vignette: f32,
}

impl Effects {
    /// From a world's settings.
    pub fn from_values(values: &Record) -> Self {
        let enabled = |group| {
            let group = WORLD_SETTINGS.value(values, group).as_record()?.clone();
            let get = move |name: &str| group.get(name).cloned().unwrap_or(Value::Nil);
            (get("enabled") == Value::Bool(true)).then_some(get)
        };
        Self {
            fog: enabled("fog").map(|get| Fog {
                density: number(&get("density")),
                start: number(&get("start")),
                color: (get("matchSky") != Value::Bool(true)).then(|| rgb(&get("color"))),
                height: number(&get("height")),
                falloff: number(&get("falloff")),
                sky_cover: number(&get("skyCover")),
            }),
            bloom: enabled("bloom").map(|get| Bloom {
                intensity: number(&get("intensity")),
                threshold: number(&get("threshold")),
                spread: number(&get("spread")),
            }),
            occlusion: enabled("ambientOcclusion")
                .map(|get| Occlusion { radius: number(&get("radius")), strength: number(&get("strength")) }),
            grading: enabled("grading").map(|get| Grading {
                temperature: number(&get("temperature")),
                tint: number(&get("tint")),
                saturation: number(&get("saturation")),
                contrast: number(&get("contrast")),
                look_up: get("lookUp").as_asset(),
                look_up_strength: number(&get("lookUpStrength")),
                lift: srgb(&get("lift")),
                gamma: number(&get("gamma")),
                gain: srgb(&get("gain")),
                vignette: number(&get("vignette")),
            }),
        }
    }

    pub fn look_up(&self) -> Option<Key> {
        self.grading?.look_up
    }
}

fn srgb(value: &Value) -> Vec3 {
    Vec3::from_slice(&value.as_color().unwrap_or(Color::WHITE).0)
}
