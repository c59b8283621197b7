use std::f32::consts::TAU;

use glam::{DAffine3, Quat, Vec3};

use super::spacing::Spacing;
use super::{Settings, TAG, is_open, members};
use crate::{AssetKind, EditError, Key, Place, Random, Transform, Value, World, WorldEditor};

/// Dabs that fill each piece of ground once, however slowly or often they pass over it.
pub struct Stroke {
    settings: Settings,
    things: Vec<Key>,
    random: Random,
    spacing: Spacing,
    group: Key,
    dabbed: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub point: Vec3,
    pub normal: Vec3,
}

/// A disc, from which rays go against its normal.
#[derive(Clone, Copy)]
pub struct Dab {
    pub center: Surface,
    /// How far in front of the disc the rays begin, and how far behind it they end.
    pub reach: [f32; 2],
}

/// Instances to add to a group, which is made if it is not there.
pub struct Batch {
    world: Key,
    group: Key,
    name: String,
    /// Each type, with its pose in the world.
    items: Vec<(Key, Transform)>,
}

impl Dab {
    /// The surface behind a point of the disc. `cast` takes an origin and a direction.
    pub fn surface_at(&self, offset: Vec3, cast: impl Fn(Vec3, Vec3) -> Option<Surface>) -> Option<Surface> {
        let (Surface { point, normal }, [front, back]) = (self.center, self.reach);
        let origin = point + offset + normal * front;
        cast(origin, -normal).filter(|hit| hit.point.distance(origin) <= front + back)
    }

    /// From the centre, at a share of a whole turn.
    pub fn offset(&self, turn: f32, distance: f32) -> Vec3 {
        let ((across, along), (sine, cosine)) = (self.center.normal.any_orthonormal_pair(), (turn * TAU).sin_cos());
        (across * cosine + along * sine) * distance
    }
}

impl Stroke {
    /// `groups` are all of the world's, and `things` the types and models to choose among.
    pub fn new(world: &World, groups: &[Key], settings: Settings, things: Vec<Key>, random: Random) -> Self {
        let mut spacing = Spacing::new(settings.spacing);
        groups.iter().flat_map(|group| members(world, *group)).for_each(|(.., place)| spacing.take(place));
        let is_named = |key: &Key| world.entity(*key).is_some_and(|entity| entity.name() == settings.group);
        let group = groups.iter().copied().filter(is_named).find(|key| is_open(world, *key));
        Self { group: group.unwrap_or_else(Key::generate), settings, things, random, spacing, dabbed: Vec::new() }
    }

    /// For the dabs of one edit to the world or type `world`.
    pub fn batch(&self, world: Key) -> Batch {
        Batch { world, group: self.group, name: self.settings.group.clone(), items: Vec::new() }
    }

    pub fn dab(&mut self, dab: Dab, cast: impl Fn(Vec3, Vec3) -> Option<Surface>, batch: &mut Batch) {
        let (Surface { point, normal }, radius) = (dab.center, self.settings.radius);
        let near = self.dabbed.iter().rev().map(|earlier| *earlier - point).filter(|to| to.length() < 2.0 * radius);
        let covered = Vec::from_iter(near.map(|to| to.reject_from_normalized(normal)));
        self.dabbed.push(point);
        for _ in 0..(self.settings.tries() + self.fraction()) as usize {
            let offset = dab.offset(self.fraction(), self.fraction().sqrt() * radius);
            if covered.iter().all(|earlier| earlier.distance(offset) > radius) {
                batch.items.extend(dab.surface_at(offset, &cast).and_then(|surface| self.place(surface)));
            }
        }
    }

    fn place(&mut self, Surface { point, normal }: Surface) -> Option<(Key, Transform)> {
        const SLOPE_TOLERANCE: f32 = 0.05;
        let Settings { max_slope, align, yaw, min_scale, max_scale, .. } = self.settings;
        if normal.angle_between(Vec3::Y).to_degrees() > max_slope + SLOPE_TOLERANCE || !self.spacing.is_free(point) {
            return None;
        }
        self.spacing.take(point);
        let choice = (self.random.fraction() * self.things.len() as f64) as usize;
        let lean = Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, normal), align);
        let rotation = (lean * Quat::from_rotation_y(((self.fraction() - 0.5) * yaw).to_radians())).normalize();
        let scale = Vec3::splat(min_scale + (max_scale - min_scale) * self.fraction());
        Some((*self.things.get(choice)?, Transform { position: point, rotation, scale }))
    }

    fn fraction(&mut self) -> f32 {
        self.random.fraction() as f32
    }
}

impl Batch {
    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// Returns the new instances.
    pub fn apply(self, editor: &mut WorldEditor<'_>) -> Result<Vec<Key>, EditError> {
        if !self.items.is_empty() && editor.world().entity(self.group).is_none() {
            self.make_group(editor)?;
        }
        let to_group = editor.world().world_matrix(Some(self.group)).inverse();
        let spawn = |(thing, pose): (Key, Transform)| {
            let key = editor.spawn(thing, Place::LastIn(Some(self.group)))?;
            // A model's root may be turned or scaled, to stand it up or to make it metres.
            let own = editor.entity(key)?.local();
            let pose = Transform { rotation: pose.rotation * own.rotation, scale: pose.scale * own.scale, ..pose };
            match to_group == DAffine3::IDENTITY {
                true => editor.set_transform(key, pose)?,
                false => editor.set_local_matrix(key, to_group * pose.precise_matrix())?,
            }
            Ok(key)
        };
        self.items.into_iter().map(spawn).collect()
    }

    /// The stroke chose the group's key beforehand, so that its later batches find it.
    fn make_group(&self, editor: &mut WorldEditor<'_>) -> Result<(), EditError> {
        let is_type = editor.library().info(self.world).is_some_and(|info| info.kind == AssetKind::Type);
        let draft = editor.create_entity(&self.name, Place::LastIn(editor.world().root().filter(|_| is_type)))?;
        editor.set_property(draft, "tags", Value::List([Value::from(TAG)].into_iter().collect()))?;
        let row = editor.world().row(draft).cloned();
        editor.put(draft, None);
        editor.put(self.group, row);
        Ok(())
    }
}
