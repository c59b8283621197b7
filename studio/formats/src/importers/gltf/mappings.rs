//! How a material's maps lie on a mesh: which texture coordinates each takes, and how it transforms them.

use glam::{Affine2, DVec2};
use loam_scene::{Record, Value};

use super::Warn;
use super::document::TextureUse;
use crate::assembly::values::tidy_number;

/// What a material asks of a primitive's texture coordinates.
#[derive(Clone, Copy)]
pub(super) struct Coordinates {
    /// The `TEXCOORD_n` that become the mesh's first and second set.
    pub(super) sets: [usize; 2],
    pub(super) are_needed: [bool; 2],
    pub(super) baked: Option<Affine2>,
}

#[derive(Clone, Copy, PartialEq)]
struct Placement {
    scale: DVec2,
    rotation: f64,
    offset: DVec2,
}

impl Default for Coordinates {
    fn default() -> Self {
        Self { sets: [0, 1], are_needed: [false; 2], baked: None }
    }
}

/// Gives the material's `mapping` and `otherMappings` too. The first of the maps sets the former.
pub(super) fn read(
    maps: &[(&'static str, &TextureUse)],
    is_quantized: bool,
    warn: Warn,
) -> (Coordinates, Vec<(&'static str, Value)>) {
    let Some(first) = maps.first().map(|(_, map)| Placement::of(map)) else { return Default::default() };
    let wanted: Vec<_> = maps.iter().map(|(_, map)| set_of(map)).collect();
    let mut coordinates = choose_sets(&wanted);
    // There a transform restores the true coordinates, which must hold when the user picks another material.
    if is_quantized && first.is_dequantizing() && maps.iter().all(|(_, map)| Placement::of(map) == first) {
        coordinates.baked =
            Some(Affine2::from_scale_angle_translation(first.scale.as_vec2(), 0.0, first.offset.as_vec2()));
    }

    let mut records = Vec::new();
    for ((field, map), set) in maps.iter().zip(wanted) {
        if !coordinates.sets.contains(&set) {
            warn(&format!(
                "its {field} takes TEXCOORD_{} for TEXCOORD_{set}; a mesh has two sets",
                coordinates.sets[0]
            ));
        }
        let placement = if coordinates.baked.is_some() { Record::EMPTY } else { Placement::of(map).record() };
        records.push((*field, if set == coordinates.sets[1] { placement.with("secondUvs", true) } else { placement }));
    }
    let shared = &records[0].1;
    let others = records.iter().filter(|(_, record)| record != shared);
    let others: Vec<Value> = others.map(|(field, record)| record.with("map", *field).into()).collect();
    let values = [
        (!shared.is_empty()).then(|| ("mapping", shared.clone().into())),
        (!others.is_empty()).then(|| ("otherMappings", Value::from_iter(others))),
    ];
    (coordinates, values.into_iter().flatten().collect())
}

fn set_of(map: &TextureUse) -> usize {
    map.extensions.transform.tex_coord.unwrap_or(map.tex_coord).0
}

/// Sets 0 and 1 keep their places, and a higher one takes a place that no map needs.
fn choose_sets(wanted: &[usize]) -> Coordinates {
    let mut chosen = Coordinates { are_needed: [0, 1].map(|set| wanted.contains(&set)), ..Coordinates::default() };
    for &set in wanted {
        if let Some(free) = chosen.are_needed.iter().position(|it| !it).filter(|_| !chosen.sets.contains(&set)) {
            (chosen.sets[free], chosen.are_needed[free]) = (set, true);
        }
    }
    chosen
}

impl Placement {
    fn of(map: &TextureUse) -> Self {
        let transform = &map.extensions.transform;
        let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
        Self { scale, rotation: transform.rotation, offset: transform.offset.into() }
    }

    fn is_dequantizing(self) -> bool {
        self.rotation == 0.0 && self.scale.min_element() > 0.0
    }

    fn record(self) -> Record {
        let fields = [
            ("tilingU", self.scale.x, 1.0),
            ("tilingV", self.scale.y, 1.0),
            ("offsetU", self.offset.x, 0.0),
            ("offsetV", self.offset.y, 0.0),
            ("rotation", self.rotation.to_degrees(), 0.0),
        ];
        let differing = fields.into_iter().filter(|(_, number, default)| number != default);
        differing.map(|(name, number, _)| (name, tidy_number(number.clamp(-1e30, 1e30)))).collect()
    }
}
