//! Which assets something refers to, and what it would use a texture for.

use std::collections::BTreeMap;

use loam_scene::codec::{Codec, DecodeError, Decoder, Encoder};
use loam_scene::{AssetKind, ClassId, Entity, Field, FieldKind, Key, Record, Value, builtin};

use crate::Asset;

/// A set of the things that a texture is used for. It means nothing for other assets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Usage(pub u32);

#[derive(Default)]
pub(super) struct Reach(pub BTreeMap<Key, Usage>);

impl Usage {
    /// Also any use that is not known, as by a script.
    pub(super) const COLOR: Self = Self(1);
    pub(super) const NORMALS: Self = Self(1 << 1);
    pub(super) const OCCLUSION: Self = Self(1 << 2);
    pub(super) const DATA: Self = Self(1 << 3);
    /// Its texels are seen one by one, in an interface or as pixel art.
    pub(super) const CLOSE_UP: Self = Self(1 << 4);
    pub(super) const ICON: Self = Self(1 << 5);
    /// A world's sky or look-up table.
    pub(super) const PANORAMA: Self = Self(1 << 6);

    pub(super) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Reach {
    pub(super) fn add(&mut self, key: Key, usage: Usage) {
        let known = self.0.entry(key).or_default();
        *known = known.and(usage);
    }

    /// All but what its entities refer to.
    pub(super) fn add_asset(&mut self, asset: &Asset) {
        for (field, value) in asset.values.iter() {
            let usage = match (asset.kind, field.as_str()) {
                (AssetKind::World, _) => Usage::PANORAMA,
                (AssetKind::Settings, _) => Usage::ICON,
                (_, "normalMap") => Usage::NORMALS,
                (_, "occlusionMap") => Usage::OCCLUSION,
                (_, "metallicRoughnessMap") => Usage::DATA,
                _ => Usage::COLOR,
            };
            self.add_value(value, usage.and(sharpness(&asset.values)));
        }
        let Some(script) = &asset.script else { return };
        script.bindings.iter().for_each(|(_, key)| self.add(*key, Usage::COLOR));
        if let Some(loaded) = &script.loaded {
            loaded.class.ancestors.iter().for_each(|key| self.add(*key, Usage::COLOR));
            loaded.class.fields.iter().for_each(|field| self.add_field(field));
        }
    }

    pub(super) fn add_entity(&mut self, row: &Entity) {
        row.instance_of().into_iter().for_each(|key| self.add(key, Usage::COLOR));
        for component in &row.components {
            if let ClassId::Script(script) = component.class {
                self.add(script, Usage::COLOR);
            }
            let is_interface = [&builtin::IMAGE.id, &builtin::BUTTON.id].contains(&&component.class);
            let usage = Usage::COLOR.and(if is_interface { Usage::CLOSE_UP } else { sharpness(&component.values) });
            component.values.iter().for_each(|(_, value)| self.add_value(value, usage));
        }
    }

    fn add_field(&mut self, field: &Field) {
        self.add_value(&field.default, Usage::COLOR);
        field.custom.iter().for_each(|kind| self.add(kind.script, Usage::COLOR));
        match &field.kind {
            FieldKind::List(item) => self.add_field(item),
            _ => field.members().iter().for_each(|member| self.add_field(member)),
        }
    }

    fn add_value(&mut self, value: &Value, usage: Usage) {
        value.for_each_leaf(&mut |leaf| leaf.as_asset().into_iter().for_each(|key| self.add(key, usage)));
    }
}

fn sharpness(values: &Record) -> Usage {
    if values.get("pixelated") == Some(&Value::Bool(true)) { Usage::CLOSE_UP } else { Usage::default() }
}

impl Codec for Reach {
    fn encode(&self, out: &mut Encoder) {
        Vec::from_iter(self.0.iter().map(|(key, usage)| (*key, usage.0))).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self(input.read::<Vec<(Key, u32)>>()?.into_iter().map(|(key, usage)| (key, Usage(usage))).collect()))
    }
}
