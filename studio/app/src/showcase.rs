//! One asset by itself in a neutral studio, as thumbnails and the preview show it.

use std::sync::Arc;

use glam::Quat;
use loam_edit::Assets;
use loam_scene::animation::clip_sources;
use loam_scene::draw::{DrawChange, Environment};
use loam_scene::{AssetKind, Color, Component, Entity, Key, Library, Record, Transform, Value, World, builtin};

use crate::stage::Stage;

pub(crate) struct Showcase {
    key: Key,
    pub(crate) world: Arc<World>,
}

const MOST_BASES: usize = 16;

impl Showcase {
    /// A material is shown on a sphere, and a clip on its model. This may read the disk.
    pub(crate) fn of(assets: &Assets, key: Key) -> Option<Self> {
        let mesh = |values: Record| {
            let components = [Component::new(builtin::MESH.id.clone(), values)].into();
            let rows = vec![(key, Arc::new(Entity { components, ..Entity::default() }))];
            Some(Self { key, world: Arc::new(World::from_rows(rows, assets)) })
        };
        match assets.kind(key)? {
            AssetKind::Model | AssetKind::Type => Some(Self { key, world: assets.world(key).ok()? }),
            AssetKind::Mesh => mesh(Record::EMPTY.with("mesh", Value::Asset(key))),
            AssetKind::Material => mesh(Record::EMPTY.with("shape", "Sphere").with("material", Value::Asset(key))),
            AssetKind::Clip => Self::of(assets, clip_sources(assets, key).find_map(|clip| assets.owning_model(clip))?),
            _ => None,
        }
    }

    /// A model that its import settings turned forward has its back to the usual camera, so this turns it round.
    /// So it does a type that extends one.
    pub(crate) fn facing_the_camera(self, assets: &Assets) -> Self {
        let base = |key: &Key| {
            let world = assets.world(*key).ok()?;
            world.entity(world.root()?).filter(|root| root.local().rotation == Quat::IDENTITY)?.instance_of()
        };
        // The limit is for a damaged project, where types might extend each other in a circle.
        let mut bases = std::iter::successors(Some(self.key), base).take(MOST_BASES);
        let front = bases.find_map(|key| assets.values(key).get("frontAxis").cloned());
        if front.is_none_or(|axis| axis.as_str() == Some("-Z")) {
            return self;
        }
        let half_turn = Transform { rotation: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), ..Transform::IDENTITY };
        let transform = half_turn.difference_from(&Transform::IDENTITY);
        let turned = |(key, row): (Key, &Arc<Entity>)| match row.parent {
            Some(_) => (key, row.clone()),
            None => (key, Arc::new(Entity { transform: transform.clone(), ..Entity::clone(row) })),
        };
        let rows = Vec::from_iter(self.world.rows().map(turned));
        Self { key: self.key, world: Arc::new(World::from_rows(rows, assets)) }
    }

    pub(crate) fn put_on(&self, stage: &mut Stage) {
        stage.load(self.key, &self.world);
        stage.preview.take_output();
        stage.scene.apply(studio());
    }
}

/// A quiet backdrop that lights as a far brighter one would, so that metals have something to mirror.
pub(crate) fn studio() -> DrawChange {
    let grey = |shade: f32| Value::Color(Color::rgb(shade, shade * 1.02, shade * 1.08));
    let sky = Record::EMPTY.with("top", grey(0.37)).with("horizon", grey(0.245)).with("ground", grey(0.215));
    let sun =
        Record::EMPTY.with("azimuth", -20.0).with("elevation", 45.0).with("intensity", 0.8).with("shadows", false);
    let ambient = Record::EMPTY.with("fromSky", 6.0).with("intensity", 0.0);
    let settings = Record::EMPTY.with("sky", sky).with("sun", sun).with("ambient", ambient);
    DrawChange::Environment(Environment::from_values(&settings))
}
