//! Each world's navigation mesh and agents: telling them where entities are, and moving the entities as they say.

use glam::{DAffine3, Quat, Vec3, Vec3Swizzles};
use loam_navigation::{Agent, Bystander, Crowd, Gait, Goal, LiveMesh, NavMesh, News};
use loam_physics::{Filter, Physics};
use loam_scene::builtin::{NAV_AGENT, NAV_MESH};
use loam_scene::{Key, Record, Value, World};
use mlua::Value as LuaValue;
use rustc_hash::FxHashMap;

use super::Play;
use super::worlds::LiveWorld;
use crate::Output;
use crate::api::EntityHandle;
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Navigation {
    pub mesh: LiveMesh,
    crowd: Crowd,
    /// In the order in which they came, and those that came together in tree order.
    walkers: Vec<Walker>,
    places: FxHashMap<Key, usize>,
}

struct Walker {
    agent: Agent,
    /// Its `NavAgent`.
    component: Option<Key>,
    /// What its gait was read from.
    values: Option<Record>,
    /// Whether it is enabled, on an active entity.
    is_on: bool,
    was_moving: bool,
}

/// What a step of the crowd asks of the game.
#[derive(Default)]
struct Stepped {
    moves: Vec<(Key, &'static str, Value)>,
    news: Vec<(Key, News)>,
    warnings: Vec<String>,
}

impl Navigation {
    pub(super) fn touch(&mut self, world: &World, touched: &[Key]) {
        let mut new = Vec::new();
        for (key, entity) in touched.iter().filter_map(|key| Some((*key, world.entity(*key)?))) {
            if entity.component_of(&NAV_MESH.id).is_some() {
                self.mesh.note_holder(key);
            }
            if entity.component_of(&NAV_AGENT.id).is_some() && !self.places.contains_key(&key) {
                new.push(key);
            }
        }
        world.sort_in_tree_order(&mut new);
        new.dedup();
        for key in new {
            self.places.insert(key, self.walkers.len());
            self.walkers.push(Walker {
                agent: Agent::new(key),
                component: None,
                values: None,
                is_on: false,
                was_moving: false,
            });
        }
    }

    /// Reads where the agents and their goals are, and lets go of those that are gone.
    fn muster(&mut self, world: &World) {
        let count = self.walkers.len();
        self.walkers.retain_mut(|walker| walker.read(world).is_some());
        if self.walkers.len() != count {
            self.places = self.walkers.iter().enumerate().map(|(place, walker)| (walker.agent.key, place)).collect();
        }
    }
}

impl Walker {
    /// `None` if it has no `NavAgent` any more.
    fn read(&mut self, world: &World) -> Option<()> {
        let Self { agent, values, is_on, .. } = self;
        let component = world.entity(agent.key)?.component_of(&NAV_AGENT.id)?;
        if self.component.replace(component.key) != Some(component.key) {
            (*agent, *values) = (Agent::new(agent.key), None);
        }
        if values.as_ref() != Some(&component.values) {
            (agent.gait, *values) = (Gait::of(&component.values), Some(component.values.clone()));
        }
        *is_on = component.is_enabled() && world.is_active_in_tree(agent.key);
        if !*is_on {
            agent.halt();
        }
        let position = |key| world.world_matrix(Some(key)).translation.as_vec3();
        agent.position = position(agent.key) - Vec3::Y * agent.gait.height_offset;
        if let Some(Goal { followed: followed @ Some(other), .. }) = agent.goal() {
            let goal = world.entity(other).map(|_| Goal { point: position(other), followed });
            agent.set_goal(goal.filter(|goal| goal.point.is_finite()));
        }
        Some(())
    }
}

impl Play {
    /// Reaches an entity's agent, which knows where the entity is now.
    pub(crate) fn nav_agent<T: Default>(&self, entity: EntityHandle, act: impl FnOnce(&mut Agent) -> T) -> Outcome<T> {
        self.store_writes();
        let mut worlds = self.worlds.borrow_mut();
        let LiveWorld { navigation, world, .. } = worlds.get_mut(entity.world)?;
        let Some(&place) = navigation.places.get(&entity.key) else { return Ok(T::default()) };
        let walker = &mut navigation.walkers[place];
        walker.read(world);
        Ok(act(&mut walker.agent))
    }

    /// Reaches a world's mesh, brought up to date with what scripts have done.
    pub(crate) fn nav_mesh<T>(&self, vm: &Vm, world: Key, ask: impl FnOnce(&NavMesh) -> T) -> Outcome<T> {
        if self.worlds.borrow().get(world)?.navigation.mesh.is_loaded() {
            self.follow_ground(world, LiveMesh::catch_up)?;
        } else {
            vm.unclocked(|| self.follow_ground(world, LiveMesh::catch_up))?;
        }
        Ok(ask(self.worlds.borrow().get(world)?.navigation.mesh.mesh()))
    }

    pub(super) fn navigate(&self, vm: &Vm, seconds: f32) {
        let is_busy = |live: &&LiveWorld| live.navigation.mesh.is_loaded() || !live.navigation.walkers.is_empty();
        let worlds = Vec::from_iter(self.worlds.borrow().live.iter().filter(is_busy).map(|live| live.key));
        for world in worlds {
            if self.follow_ground(world, |_| {}).is_err() {
                continue;
            }
            let mut worlds = self.worlds.borrow_mut();
            let Some(live) = worlds.get_mut(world).ok().filter(|live| !live.is_paused) else { continue };
            live.navigation.mesh.step(&live.world, &*self.assets);
            let Stepped { moves, news, warnings } = live.walk(seconds);
            warnings.into_iter().for_each(|warning| worlds.write(Output::warning(warning)));
            drop(worlds);
            for (key, part, value) in moves {
                self.worlds.borrow_mut().move_for_script(EntityHandle { world, key }, part, value);
                self.or_report(vm, self.poses.invalidate(EntityHandle { world, key }));
            }
            for (key, news) in news {
                let name = if news == News::Arrived { "OnArrive" } else { "OnBlocked" };
                self.broadcast(vm, EntityHandle { world, key }, name, || Ok([LuaValue::Nil, LuaValue::Nil]));
            }
        }
    }

    fn follow_ground(&self, world: Key, then: impl FnOnce(&mut LiveMesh)) -> Outcome<()> {
        let changed = self.physics(world, |physics, _| physics.take_refreshed())?;
        let mut worlds = self.worlds.borrow_mut();
        let LiveWorld { navigation, world, .. } = worlds.get_mut(world)?;
        navigation.mesh.follow(world, &*self.assets, &changed);
        then(&mut navigation.mesh);
        navigation.mesh.take_warnings().into_iter().for_each(|warning| worlds.write(Output::warning(warning)));
        Ok(())
    }
}

impl LiveWorld {
    fn walk(&mut self, seconds: f32) -> Stepped {
        let Self { navigation, world, physics, .. } = self;
        navigation.muster(world);
        let Navigation { mesh, crowd, walkers, places } = navigation;
        let others = physics.characters().filter(|(key, ..)| places.get(key).is_none_or(|at| !walkers[*at].is_on));
        let bystander = |(key, position, velocity, radius)| Bystander { key, position, velocity, radius };
        let bystanders = Vec::from_iter(others.map(bystander));
        let mut agents = Vec::from_iter(walkers.iter_mut().filter(|it| it.is_on).map(|it| &mut it.agent));
        crowd.step(mesh.mesh(), &mut agents, &bystanders, seconds);

        let mut stepped = Stepped::default();
        for Walker { agent, was_moving, .. } in walkers.iter_mut().filter(|walker| walker.is_on) {
            let (key, news) = (agent.key, agent.take_news());
            stepped.news.extend(news.map(|news| (key, news)));
            if news.is_some() && agent.is_stranded() {
                let warning = format!("The NavAgent of '{}' has no walkable ground near it", world.path(key));
                stepped.warnings.push(warning + ". Give its floor a Collider, or look at the navigation mesh");
            }
            // One that stands is left to scripts and physics, once it has been told to stop.
            let is_moving = agent.velocity() != Vec3::ZERO;
            if !std::mem::replace(was_moving, is_moving) && !is_moving {
                continue;
            }
            let Some(entity) = world.entity(key) else { continue };
            let above = world.world_matrix(entity.parent);
            if !physics.steer(key, agent.velocity()) && is_moving {
                let origin = (feet(agent, mesh.mesh(), physics, world) + Vec3::Y * agent.gait.height_offset).as_dvec3();
                let position = above.inverse().transform_point3(origin).as_vec3();
                stepped.moves.extend(position.is_finite().then(|| (key, "position", position.into())));
            }
            let rotation = turned(agent, world.local(key, entity).rotation, above, seconds);
            stepped.moves.extend(rotation.map(|rotation| (key, "rotation", rotation.into())));
        }
        stepped
    }
}

/// The mesh follows a slope only roughly, so a ray finds the ground there.
fn feet(agent: &Agent, mesh: &NavMesh, physics: &Physics, world: &World) -> Vec3 {
    let Some(leeway) = agent.leeway(mesh) else { return agent.position };
    let filter = Filter { ignore: vec![agent.key], ..Filter::default() };
    let hit = physics.raycast(agent.position + Vec3::Y * leeway, Vec3::NEG_Y, leeway * 2.0, &filter);
    let is_agent = |key| world.entity(key).is_some_and(|entity| entity.component_of(&NAV_AGENT.id).is_some());
    hit.filter(|hit| !world.lineage(hit.entity).any(is_agent))
        .map_or(agent.position, |hit| agent.position.with_y(hit.point.y))
}

/// The local rotation that is nearer to facing where it goes, if it should turn. `above` is its parent's matrix.
fn turned(agent: &Agent, local: Quat, above: DAffine3, seconds: f32) -> Option<Quat> {
    const LEAST_SPEED: f32 = 0.1;
    let course = Some(agent.velocity().xz()).filter(|course| agent.is_moving() && course.length() > LEAST_SPEED)?;
    let facing = above.transform_vector3((local * Vec3::NEG_Z).as_dvec3()).as_vec3().xz().try_normalize()?;
    let most = agent.gait.turn_speed * seconds;
    let angle = course.perp_dot(facing).atan2(course.dot(facing)).clamp(-most, most);
    let up = above.inverse().transform_vector3(glam::DVec3::Y).as_vec3().try_normalize()?;
    (angle.abs() > 1e-3).then(|| (Quat::from_axis_angle(up, angle) * local).normalize())
}
