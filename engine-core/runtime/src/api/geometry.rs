//! Reading the lists of `mesh:SetGeometry`.

use glam::{Vec2, Vec3};
use loam_scene::{Color, MeshData, Vertex};
use mlua::{Table, Value as LuaValue};

use super::Argument;
use super::call::{Call, Options};
use super::convert::kind_name;
use crate::vm::Outcome;

const MOST_VERTICES: usize = 1_000_000;
const MOST_TRIANGLES: usize = 2_000_000;

pub(super) fn read(call: &Call<'_>) -> Outcome<MeshData> {
    call.arg::<Table>(1)?;
    let lists = Lists(call.options(1, &["positions", "triangles", "normals", "uvs", "colors"])?);
    let finite = |value: &LuaValue| Vec3::from_argument(value).filter(|vector| vector.is_finite());
    let positions = lists.read("positions", MOST_VERTICES, "a finite Vector3", finite)?.unwrap_or_default();
    let count = positions.len();
    if count < 3 {
        return refuse(format!("'positions' must hold at least 3 vertices, not {count}"));
    }
    let index =
        |value: &LuaValue| Some(usize::from_argument(value)?.checked_sub(1).filter(|index| *index < count)? as u32);
    let indices =
        match lists.read("triangles", MOST_TRIANGLES * 3, &format!("a vertex number from 1 to {count}"), index)? {
            Some(indices) if !indices.is_empty() && indices.len().is_multiple_of(3) => indices,
            Some(indices) => {
                return refuse(format!("'triangles' must hold three numbers a triangle, but holds {}", indices.len()));
            }
            None if count.is_multiple_of(3) => (0..count as u32).collect(),
            None => {
                return refuse(format!(
                    "without 'triangles', 'positions' must hold three a triangle, but holds {count}"
                ));
            }
        };
    let normals =
        lists.per_vertex("normals", count, "a Vector3 with some length", |value| finite(value)?.try_normalize())?;
    let normals = normals.unwrap_or_else(|| smooth_normals(&positions, &indices));
    let uvs = lists.per_vertex("uvs", count, "a pair such as { 0, 1 } or a Vector3", uv)?;
    let bytes = |value: &LuaValue| Some(Color::from_argument(value)?.0.map(|part| (part * 255.0).round() as u8));
    let colors = lists.per_vertex("colors", count, "a Color", bytes)?;

    call.vm.charge(count * size_of::<Vertex>() + indices.len() * size_of::<u32>());
    let vertex = |index: usize| Vertex {
        position: positions[index].into(),
        normal: normals[index].into(),
        uv: uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[index]).into(),
        color: colors.as_ref().map_or([255; 4], |colors| colors[index]),
    };
    let parts = std::iter::once(0..indices.len() as u32).collect();
    Ok(MeshData { vertices: (0..count).map(vertex).collect(), indices, parts, ..MeshData::default() })
}

struct Lists<'a>(Options<'a>);

impl Lists<'_> {
    fn read<T>(
        &self,
        name: &str,
        most: usize,
        wanted: &str,
        take: impl Fn(&LuaValue) -> Option<T>,
    ) -> Outcome<Option<Vec<T>>> {
        let Some(list) = self.0.get::<Table>(name)? else { return Ok(None) };
        if list.raw_len() > most {
            return refuse(format!("'{name}' may hold at most {most} items, not {}", list.raw_len()));
        } else if !list.raw_get::<LuaValue>(0)?.is_nil() {
            return refuse(format!("'{name}' has an item 0, but lists start at 1"));
        }
        let item = |number: usize| {
            let value: LuaValue = list.raw_get(number)?;
            take(&value).map_or_else(
                || refuse(format!("item {number} of '{name}' must be {wanted}, not {}", shown(&value))),
                Ok,
            )
        };
        (1..=list.raw_len()).map(item).collect::<Outcome<_>>().map(Some)
    }

    fn per_vertex<T>(
        &self,
        name: &str,
        count: usize,
        wanted: &str,
        take: impl Fn(&LuaValue) -> Option<T>,
    ) -> Outcome<Option<Vec<T>>> {
        match self.read(name, MOST_VERTICES, wanted, take)? {
            Some(items) if items.len() != count => refuse(format!(
                "'{name}' must hold one item for each of the {count} positions, but holds {}",
                items.len()
            )),
            items => Ok(items),
        }
    }
}

fn uv(value: &LuaValue) -> Option<Vec2> {
    let part = |index| f32::from_argument(&value.as_table()?.raw_get(index).ok()?);
    let pair = || Some(Vec2::new(part(1)?, part(2)?));
    Vec3::from_argument(value).map(Vec3::truncate).or_else(pair).filter(|uv| uv.is_finite())
}

/// Each face counts by its angle at the vertex, so it does not matter how a surface was cut into triangles.
fn smooth_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for &[a, b, c] in indices.as_chunks().0 {
        for corner in [[a, b, c], [b, c, a], [c, a, b]] {
            let [at, next, last] = corner.map(|index| positions[index as usize]);
            let edges = [next - at, last - at].map(Vec3::normalize_or_zero);
            if let Some(normal) = edges[0].cross(edges[1]).try_normalize() {
                sums[corner[0] as usize] += normal * edges[0].angle_between(edges[1]);
            }
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

fn shown(value: &LuaValue) -> String {
    let number = f64::from_argument(value).map(|number| number.to_string());
    number.or_else(|| Some(Vec3::from_argument(value)?.to_string())).unwrap_or_else(|| kind_name(value).to_owned())
}

fn refuse<T>(why: String) -> Outcome<T> {
    Err(format!("mesh:SetGeometry: {why}").into())
}
