//! The fields of a world's `NavMesh`, and the grid that follows from them.

use glam::{IVec2, Vec2, Vec3Swizzles};
use loam_scene::builtin::NAV_MESH;
use loam_scene::{Class, Component, Key, Name, Record, Value, World};

/// Cells along each side of a tile.
pub(crate) const TILE_CELLS: u16 = 64;
/// Metres from the origin beyond which 32-bit positions are too coarse.
const REACH: f32 = 20_000.0;

/// A tile's number along X and Z.
pub(crate) type TileId = [i32; 2];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    /// Radians.
    pub slope: f32,
    pub cell: f32,
    /// The first and last tile that may be baked.
    pub span: [IVec2; 2],
    pub ignored_layers: Vec<Name>,
}

/// The `NavMesh` in force, with its entity: the first in tree order that is switched on.
pub fn holder(world: &World) -> Option<(Key, &Component)> {
    first_holder(world, world.having(|class| *class == NAV_MESH.id).map(|(key, _)| key))
}

pub(crate) fn first_holder(world: &World, candidates: impl Iterator<Item = Key>) -> Option<(Key, &Component)> {
    let mut keys = Vec::from_iter(candidates.filter(|key| world.is_active_in_tree(*key)));
    world.sort_in_tree_order(&mut keys);
    keys.into_iter().find_map(|key| {
        Some((key, world.entity(key)?.components.iter().find(|it| it.class == NAV_MESH.id && it.is_enabled())?))
    })
}

/// A stored value may break its field's bounds, so it is clamped.
pub(crate) fn number(class: &Class, values: &Record, name: &str) -> f32 {
    const MOST: f64 = 1e5;
    let Some(field) = class.field(name) else { return 0.0 };
    let number = field.value_in(values).as_number().or(field.default.as_number()).unwrap_or_default();
    number.clamp(field.min.unwrap_or(-MOST), field.max.unwrap_or(MOST)) as f32
}

impl Settings {
    pub(crate) fn of(world: &World, holder: Option<(Key, &Component)>) -> Self {
        let values = holder.map_or(const { &Record::EMPTY }, |(_, component)| &component.values);
        let number = |name| number(&NAV_MESH, values, name);
        let (radius, range) = (number("agentRadius"), number("range"));
        // Every tile is baked with a border as wide as an agent, which must not dwarf it.
        let cell = number("cellSize").max(radius / 16.0);
        let middle = world.world_matrix(holder.map(|(key, _)| key)).translation.as_vec3().xz();
        let corners = if range > 0.0 { [middle - range, middle + range] } else { [-REACH, REACH].map(Vec2::splat) };
        let tile_of = |corner: Vec2| corner.map(|at| at.clamp(-REACH, REACH)) / (cell * f32::from(TILE_CELLS));
        let layers = NAV_MESH.value(values, "ignoredLayers");
        Self {
            radius,
            height: number("agentHeight"),
            step: number("stepHeight"),
            slope: number("maxSlope").to_radians(),
            cell,
            span: corners.map(|corner| tile_of(corner).floor().as_ivec2()),
            ignored_layers: layers
                .as_list()
                .unwrap_or_default()
                .iter()
                .filter_map(Value::as_str)
                .map(Name::new)
                .collect(),
        }
    }

    pub(crate) fn tile_size(&self) -> f32 {
        self.cell * f32::from(TILE_CELLS)
    }

    pub(crate) fn cell_height(&self) -> f32 {
        (self.cell / 4.0).max(self.height / 200.0)
    }

    pub(crate) fn radius_cells(&self) -> u16 {
        (self.radius / self.cell - 1e-3).ceil() as u16
    }

    /// The cells around a tile that have a say in it.
    pub(crate) fn border_cells(&self) -> u16 {
        self.radius_cells() + 3
    }

    pub(crate) fn border(&self) -> f32 {
        f32::from(self.border_cells()) * self.cell
    }

    /// The greatest rise from one cell to the next, which must admit the steepest slope too.
    pub(crate) fn climb_cells(&self) -> u16 {
        let step = (self.step.min(self.height * 0.9) / self.cell_height() + 1e-3).floor();
        step.max((self.cell * self.slope.tan() / self.cell_height()).floor() + 1.0) as u16
    }

    pub(crate) fn climb(&self) -> f32 {
        f32::from(self.climb_cells()) * self.cell_height()
    }

    /// The least and greatest X and Z of a tile with its border.
    pub(crate) fn window(&self, tile: TileId) -> [Vec2; 2] {
        let corner = IVec2::from(tile).as_vec2() * self.tile_size();
        [corner - self.border(), corner + self.tile_size() + self.border()]
    }
}

pub(crate) fn tiles_between([first, last]: [IVec2; 2]) -> impl Iterator<Item = TileId> {
    (first.x..=last.x).flat_map(move |x| (first.y..=last.y).map(move |z| [x, z]))
}
