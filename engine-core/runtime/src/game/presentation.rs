//! What the game shows: draw changes, the camera, and the mirror that an editor keeps.

use glam::{Affine3A, Vec2, Vec3};
use loam_scene::animation::Posture;
use loam_scene::draw::{DrawChange, Environment, Lens, Projection};
use loam_scene::{Key, Library, Transform, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::states::LARGE_WORLD;
use super::worlds::{LiveWorld, Worlds};
use super::{Mirrored, Play};
use crate::drawing::{Drawing, first_camera};
use crate::ui::{Interface, Press, Screen, Viewing};

pub(super) struct Presentation {
    /// Draws nothing itself; the worlds' drawings take their ids from its supply.
    blank: Drawing,
    /// Those of closed worlds, still to be taken out of the picture.
    obsolete: Vec<(Drawing, Interface)>,
    /// The world whose sky was last sent.
    pub environment_of: Option<Key>,
    /// `None` if nobody keeps a mirror.
    mirror: Option<Vec<Mirrored>>,
    watched: FxHashSet<Key>,
}

/// What has been drawn of a world, and what has changed since.
#[derive(Default)]
pub(super) struct Picture {
    drawing: Drawing,
    touched: FxHashSet<Key>,
    /// In the order in which they moved, which is mostly that of their memory. A key may repeat.
    moved: Vec<Key>,
    /// The length at which `moved` is next cleared of repeats and of what has gone.
    tidy_at: usize,
}

impl Picture {
    pub(super) fn touch(&mut self, world: &World, touched: &[Key]) {
        for &key in touched {
            // What came and went between two pictures must not pile up while nobody asks for one.
            if world.entity(key).is_some() || self.drawing.last_seen(key).is_some() {
                self.touched.insert(key);
            } else {
                self.touched.remove(&key);
            }
        }
    }

    pub(super) fn note_moved(&mut self, moved: &[Key]) {
        self.moved.extend(moved);
        if self.moved.len() > self.tidy_at {
            let mut seen = FxHashSet::default();
            self.moved.retain(|key| self.drawing.last_seen(*key).is_some() && seen.insert(*key));
            self.tidy_at = self.moved.len() * 4 + 1024;
        }
    }
}

impl Presentation {
    pub(super) fn new(has_mirror: bool) -> Self {
        let (mut blank, obsolete, watched): (Drawing, _, _) = Default::default();
        blank.set_show_hidden(true);
        Self { blank, obsolete, environment_of: None, mirror: has_mirror.then(Vec::new), watched }
    }

    pub(super) fn is_watched(&self, entity: Key) -> bool {
        self.watched.contains(&entity)
    }

    pub(super) fn open(&mut self, live: &mut LiveWorld) {
        if let Some(mirror) = &mut self.mirror {
            mirror.push(Mirrored::Opened { world: live.key, asset: live.asset, entities: live.world.clone() });
            live.unmirrored = Some(FxHashSet::default());
        }
    }

    pub(super) fn close(&mut self, live: LiveWorld) {
        self.mirror.iter_mut().for_each(|mirror| mirror.push(Mirrored::Closed(live.key)));
        self.obsolete.extend(live.picture.map(|picture| (picture.drawing, live.interface)));
        // Freeing a large world takes as long as loading it, and neither the next step nor the game's end need wait.
        if live.world.len() > LARGE_WORLD {
            let entities = live.world;
            std::thread::Builder::new().spawn(move || drop(entities)).ok();
        }
    }
}

impl Worlds {
    pub(super) fn draw(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        for (drawing, interface) in self.presentation.obsolete.drain(..) {
            interface.into_ids().for_each(|id| drawing.release_id(id, draw));
            drawing.erase(draw);
        }
        let press = &mut Press { typesetter: &mut self.typesetter, library: &*self.assets };
        for (live, layer) in self.live.iter_mut().zip(0..) {
            let Picture { drawing, touched, moved, .. } = live
                .picture
                .get_or_insert_with(|| Picture { drawing: self.presentation.blank.beside(), ..Picture::default() });
            drawing.update(&live.world, None, [&Vec::from_iter(touched.drain()), moved], draw);
            drawing.dress_terrains(&*self.assets, draw);
            drawing.show_billboards(&*self.assets, &mut live.effects, draw);
            moved.clear();
            live.interface.set_layer(layer);
            live.interface.draw(&live.world, Viewing { drawing, has_screen: true }, press, draw);
        }
        press.take_errors().for_each(|error| self.write(error));
        let seen = self.live.iter().rfind(|live| live.camera().is_some()).or(self.live.first());
        if let Some(live) = seen.filter(|live| self.presentation.environment_of != Some(live.key)) {
            self.presentation.environment_of = Some(live.key);
            draw(DrawChange::Environment(Environment::from_values(&self.assets.values(live.asset))));
        }
    }

    pub(super) fn take_mirror(&mut self) -> Vec<Mirrored> {
        let mut mirrored = self.presentation.mirror.as_mut().map(std::mem::take).unwrap_or_default();
        for live in &mut self.live {
            let keys = live.unmirrored.iter_mut().flat_map(|keys| keys.drain());
            let rows = Vec::from_iter(keys.map(|key| (key, live.world.row(key).cloned())));
            mirrored.extend((!rows.is_empty()).then_some(Mirrored::Rows { world: live.key, rows }));
            let postures = live.unmirrored_postures(&self.presentation.watched);
            mirrored.extend((!postures.is_empty()).then_some(Mirrored::Postures { world: live.key, postures }));
        }
        mirrored
    }

    pub(super) fn watch(&mut self, entities: Vec<Key>) {
        for live in &mut self.live {
            let moved_unseen = entities.iter().filter(|key| live.world.row(**key).is_some());
            live.unmirrored.iter_mut().for_each(|rows| rows.extend(moved_unseen.clone()));
        }
        self.presentation.watched = entities.into_iter().collect();
    }
}

impl LiveWorld {
    fn unmirrored_postures(&mut self, watched: &FxHashSet<Key>) -> Vec<(Key, Posture)> {
        let now =
            FxHashMap::from_iter(watched.iter().filter_map(|key| Some((*key, self.world.posture(*key)?.clone()))));
        let (before, now) = (std::mem::replace(&mut self.mirrored_postures, now), &self.mirrored_postures);
        let dropped = before.keys().filter(|key| !now.contains_key(key)).map(|key| (*key, Posture::default()));
        let changed = now.iter().filter(|(key, posture)| before.get(key) != Some(posture));
        changed.map(|(key, posture)| (*key, posture.clone())).chain(dropped).collect()
    }

    fn camera(&self) -> Option<(Affine3A, Lens)> {
        let players = || {
            let player = self.player?;
            let own = self.cameras.iter().copied().filter(|key| self.world.lineage(*key).any(|it| it == player));
            first_camera(&self.world, &own.collect())
        };
        self.camera_override.or_else(players).or_else(|| first_camera(&self.world, &self.cameras))
    }
}

impl Play {
    pub(super) fn camera(&self) -> Option<(Affine3A, Lens)> {
        if self.worlds.borrow().live.iter().any(|live| !live.cameras.is_empty()) {
            self.store_writes();
        }
        let worlds = self.worlds.borrow();
        worlds.live.iter().rev().find_map(LiveWorld::camera).or(worlds.spare_camera)
    }

    pub(crate) fn screen(&self) -> Screen {
        self.worlds.borrow().screen
    }

    fn aspect(&self) -> f32 {
        self.screen().size.x / self.screen().size.y
    }

    /// Where a point in front of the camera is on the picture, from -1 to 1, with `z` its metres in front.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec3> {
        let (matrix, lens) = self.camera()?;
        let (Transform { position, rotation, .. }, _) = Transform::IDENTITY.refitted(matrix.as_daffine3());
        let seen = rotation.inverse() * (point - position);
        let half_height = match lens.projection {
            Projection::Perspective { degrees_high } => -seen.z * (degrees_high.to_radians() / 2.0).tan(),
            Projection::Orthographic { metres_high } => metres_high / 2.0,
        };
        let place = (seen.truncate() / half_height / Vec2::new(self.aspect(), 1.0)).extend(-seen.z);
        (place.z > 0.0 && place.is_finite()).then_some(place)
    }

    /// The origin and direction of the ray through a point of the picture, which runs from -1 to 1.
    pub(crate) fn ray_through(&self, point: Vec2) -> Option<(Vec3, Vec3)> {
        let (matrix, lens) = self.camera()?;
        let (Transform { position, rotation, .. }, _) = Transform::IDENTITY.refitted(matrix.as_daffine3());
        let point = point * Vec2::new(self.aspect(), 1.0);
        Some(match lens.projection {
            Projection::Perspective { degrees_high } => {
                (position, rotation * (point * (degrees_high.to_radians() / 2.0).tan()).extend(-1.0).normalize())
            }
            Projection::Orthographic { metres_high } => {
                (position + rotation * (point * metres_high / 2.0).extend(0.0), rotation * Vec3::NEG_Z)
            }
        })
    }
}
