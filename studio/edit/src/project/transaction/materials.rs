//! Making materials of textures, and putting one asset in the place of others.

use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, Library, Record, Value, builtin};
use rustc_hash::FxHashSet;

use super::Transaction;
use crate::error::refuse;
use crate::{Asset, Result};

impl Transaction<'_> {
    /// A material that shows this texture, clear where that is, and sets nothing else. It is made in `Materials` unless there is one.
    pub fn material_of_texture(&mut self, texture: Key) -> Result<Key> {
        let (assets, name) = (self.assets().clone(), self.asset_of_kind(texture, AssetKind::Texture)?.name.clone());
        let values = Record::EMPTY.with("texture", Value::Asset(texture));
        let values = match assets.alpha_mode(texture) {
            "Opaque" => values,
            mode => values.with("alphaMode", mode),
        };
        let fits = |user: &Key| {
            let is_plain = assets.get(*user).is_some_and(|a| a.kind == AssetKind::Material && a.values == values);
            is_plain && assets.owning_model(*user).is_none()
        };
        if let Some(material) = assets.used_by(texture).into_iter().find(fits) {
            return Ok(material);
        }
        let (key, folder) = (Key::generate(), self.folders("Materials")?);
        let name = assets.free_name(folder, name.strip_suffix(" (texture)").unwrap_or(&name));
        self.place(key, Asset { values, ..Asset::new(folder, &name, AssetKind::Material) })?;
        Ok(key)
    }

    /// Gives a material, or the material of a texture, to every mesh and brush of these entities, or to one part or
    /// face of each.
    pub fn paint(&mut self, world: Key, entities: &[Key], part: Option<usize>, paint: Key) -> Result<()> {
        let is_texture = self.asset(paint)?.kind == AssetKind::Texture;
        let material = Value::Asset(if is_texture { self.material_of_texture(paint)? } else { paint });
        self.edit_world(world, |editor| {
            entities.iter().try_for_each(|&key| {
                editor.paint_brush(key, part, material.as_asset())?;
                let entity = editor.entity(key)?.clone();
                let mut meshes = entity.components.iter().filter(|component| component.class == builtin::MESH.id);
                meshes.try_for_each(|mesh| {
                    let mut set = |field, value| editor.set_field(key, mesh.key, &[field], Some(value));
                    let parts = mesh.values.get("partMaterials").and_then(Value::as_list).unwrap_or_default();
                    match part {
                        Some(part) => set("partMaterials", with_part(parts, part, &material)),
                        None if parts.is_empty() => set("material", material.clone()),
                        None => {
                            set("material", material.clone()).and_then(|()| set("partMaterials", Value::from_iter([])))
                        }
                    }
                })
            })
        })
    }

    /// Makes what uses one of the `old` materials or textures use `new`: everywhere, or only at and beneath the assets
    /// `within`. In a model the change is an override, which a reimport keeps. Tells how many assets changed.
    pub fn replace_uses(&mut self, old: &[Key], new: Key, within: Option<&[Key]>) -> Result<usize> {
        let (assets, kind) = (self.assets().clone(), self.asset(new)?.kind);
        if !matches!(kind, AssetKind::Material | AssetKind::Texture) {
            refuse!("'{}' is a {kind}; only a material or a texture can replace another", assets.path(new));
        }
        old.iter().try_for_each(|key| self.asset_of_kind(*key, kind).map(drop))?;
        let old = FxHashSet::from_iter(old.iter().copied().filter(|key| *key != new));
        let replace = |leaf: &Value| leaf.as_asset().filter(|key| old.contains(key)).map(|_| Value::Asset(new));

        let mut users = assets.users_of(&old);
        if let Some(within) = within.map(|keys| FxHashSet::from_iter(keys.iter().copied())) {
            users.retain(|user| assets.lineage(*user).any(|holder| within.contains(&holder)));
        }
        for &user in &users {
            let asset = self.asset(user)?;
            let replaced = asset.values.replace_leaves(&replace).unwrap_or_default();
            for (name, value) in replaced.iter().filter(|(name, value)| asset.values.get(name) != Some(value)) {
                self.set_asset_field(user, &[name], Some(value.clone()))?;
            }
            if matches!(asset.kind, AssetKind::World | AssetKind::Type) {
                self.replace_in_rows(user, &replace)?;
            }
        }
        Ok(users.len())
    }

    fn replace_in_rows(&mut self, world: Key, replace: &impl Fn(&Value) -> Option<Value>) -> Result<()> {
        let is_affected = |row: &Entity| row.components.iter().any(|c| c.values.replace_leaves(replace).is_some());
        self.edit_rows(world, |editor| {
            let rows = editor.world().rows().filter(|(_, row)| is_affected(row));
            for (key, mut row) in Vec::from_iter(rows.map(|(key, row)| (key, Entity::clone(row)))) {
                row.replace_leaves(replace);
                editor.put(key, Some(Arc::new(row)));
            }
            Ok(())
        })
    }
}

fn with_part(parts: &[Value], part: usize, material: &Value) -> Value {
    let number = part as i64 + 1;
    let number_of = |entry: &Value| entry.as_record().and_then(|entry| entry.get("part")?.as_integer()).unwrap_or(1);
    let painted = Record::EMPTY.with("part", number).with("material", material.clone());
    parts.iter().filter(|entry| number_of(entry) != number).cloned().chain([painted.into()]).collect()
}
