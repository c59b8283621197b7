//! The open world's navigation mesh: whether it is stale, how it looks, and baking it, all on other threads.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use loam_edit::{Assets, ChangeSet, NavigationBake, ToolProgress};
use loam_navigation::Survey;
use loam_scene::builtin::NAV_MESH;
use loam_scene::{AssetKind, Key, KeySet, MeshData, Vertex};

use super::Session;
use super::background::in_background;
use super::findings::Findings;
use crate::looks::counted;

#[derive(Default)]
pub(crate) struct Navigation {
    pub(crate) bake: Option<RunningBake>,
    world: Option<Key>,
    /// Whether an entity has a `NavMesh`. A world with none is never surveyed.
    has_mesh: bool,
    /// Kept between looks, so that each reads only the entities that have `changed` since the last.
    survey: Arc<Mutex<Option<Survey>>>,
    changed: KeySet,
    /// At most one.
    reports: Findings<Report>,
}

pub(crate) struct Report {
    world: Key,
    pub(crate) state: MeshState,
    /// The tiles that are up to date, and those that are stale.
    pub(crate) meshes: [Arc<MeshData>; 2],
}

#[derive(Clone, PartialEq)]
pub(crate) enum MeshState {
    Current,
    Unbaked,
    /// With how many tiles.
    Stale(usize),
    /// The world is past a limit.
    Refused(String),
}

/// Dropping it cancels the bake.
pub(crate) struct RunningBake {
    pub(crate) progress: Arc<ToolProgress>,
    outcome: Receiver<loam_edit::Result<NavigationBake>>,
}

impl Drop for RunningBake {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Navigation {
    /// On the open world, if that has a `NavMesh`. It may lag behind the latest edits.
    pub(crate) fn report(&self) -> Option<&Report> {
        self.reports.found.first().filter(|report| Some(report.world) == self.world && self.has_mesh())
    }

    pub(crate) fn has_mesh(&self) -> bool {
        self.has_mesh
    }

    pub(super) fn follow(&mut self, assets: &Assets, open: Option<Key>, changes: &ChangeSet) {
        let open = open.filter(|key| assets.kind(*key) == Some(AssetKind::World));
        let is_new = std::mem::replace(&mut self.world, open) != open;
        let world = open.and_then(|key| assets.world(key).ok());
        let has_mesh = world.is_some_and(|world| world.having(|class| *class == NAV_MESH.id).next().is_some());
        let is_mesh = |key: &Key| assets.kind(*key).is_none_or(|kind| kind == AssetKind::Mesh);
        if std::mem::replace(&mut self.has_mesh, has_mesh) != has_mesh || is_new || changes.assets.iter().any(is_mesh) {
            (self.survey, self.changed, self.reports.is_stale) = (Arc::default(), KeySet::default(), true);
        } else if let Some(changed) = open.filter(|_| has_mesh).and_then(|key| changes.entities.get(&key)) {
            self.changed.extend(changed);
            self.reports.is_stale = true;
        }
    }
}

impl Session {
    pub(super) fn bake_navigation(&mut self, world: Key) {
        let (assets, progress) = (self.project.assets().clone(), Arc::<ToolProgress>::default());
        let watcher = progress.clone();
        let outcome = in_background(self.waker.clone(), move || NavigationBake::of(&assets, world, &watcher));
        self.navigation.bake = Some(RunningBake { progress, outcome });
    }

    /// Stores a bake that has ended, unless that would cut into a drag or a game.
    pub(super) fn finish_bake(&mut self) {
        let can_store = self.play.is_none() && self.project.gesture().is_none();
        let Some(bake) = self.navigation.bake.as_ref().filter(|it| can_store || it.progress.is_cancelled()) else {
            return;
        };
        match bake.outcome.try_recv() {
            Err(TryRecvError::Empty) => return,
            _ if bake.progress.is_cancelled() => self.log.announce("The bake was cancelled"),
            Err(TryRecvError::Disconnected) => self.log.error("The bake stopped unexpectedly"),
            Ok(Err(error)) => self.log.error(error),
            Ok(Ok(baked)) => {
                let news = match baked.changed_tiles {
                    0 => "The navigation mesh is up to date".to_owned(),
                    count => format!("Baked {} of the navigation mesh", counted(count, "tile", "tiles")),
                };
                self.run(baked.into_command()).inspect(|()| self.log.announce(news));
            }
        }
        self.navigation.bake = None;
    }

    /// Takes in the latest survey, and starts another if the world has changed since.
    pub(super) fn survey_navigation(&mut self) {
        // A survey holds the world for a moment, and each frame of a drag would then copy it.
        let is_dragging = self.project.gesture().is_some();
        let Some(world) = self.navigation.world.filter(|_| self.navigation.has_mesh() && !is_dragging) else { return };
        let (assets, last) = (self.project.assets(), self.navigation.report().map(|report| report.meshes.clone()));
        let Navigation { reports, survey, changed, .. } = &mut self.navigation;
        let prepare = || {
            let (assets, kept, changed) = (assets.clone(), survey.clone(), std::mem::take(changed));
            move || {
                let kept = &mut *kept.lock().unwrap_or_else(PoisonError::into_inner);
                Vec::from_iter(report(&assets, world, kept, &Vec::from_iter(changed), last))
            }
        };
        if reports.follow(&self.waker, prepare) {
            self.waiting.note();
        }
    }
}

/// Meshes that are as they were are the `last` ones themselves, so that they need not go to the GPU again.
fn report(
    assets: &Assets,
    world: Key,
    kept: &mut Option<Survey>,
    changed: &[Key],
    last: Option<[Arc<MeshData>; 2]>,
) -> Option<Report> {
    let (earlier, entities) = (kept.take(), assets.world(world).ok()?);
    let followed = match earlier {
        Some(mut survey) => survey.follow(entities, assets, changed).map(|has_changed| (survey, has_changed)),
        None => {
            let survey = Survey::of(&entities, assets);
            drop(entities);
            survey.map(|survey| (survey, true))
        }
    };
    let (survey, has_changed) = match followed {
        Ok((survey, has_changed)) => (&*kept.insert(survey), has_changed),
        Err(error) => return Some(Report { world, state: MeshState::Refused(error), meshes: Default::default() }),
    };
    let state = match survey.stale_tiles() {
        0 => MeshState::Current,
        _ if survey.is_unbaked() => MeshState::Unbaked,
        count => MeshState::Stale(count),
    };
    if let Some(meshes) = last.clone().filter(|_| !has_changed) {
        return Some(Report { world, state, meshes });
    }
    let last = last.unwrap_or_default();
    let meshes = [false, true].map(|stale| {
        let mesh = mesh_of(survey.triangles().filter(|(_, is_stale)| *is_stale == stale).map(|(corners, _)| corners));
        Some(last[usize::from(stale)].clone()).filter(|last| **last == mesh).unwrap_or_else(|| Arc::new(mesh))
    });
    Some(Report { world, state, meshes })
}

fn mesh_of(triangles: impl Iterator<Item = [Vec3; 3]>) -> MeshData {
    let vertex = |at: Vec3| Vertex { position: at.into(), normal: Vec3::Y.into(), uv: [0.0; 2], color: [255; 4] };
    let facing_up = |[a, b, c]: [Vec3; 3]| if (b - a).cross(c - a).y < 0.0 { [a, c, b] } else { [a, b, c] };
    let vertices = Vec::from_iter(triangles.flat_map(facing_up).map(vertex));
    let all = 0..vertices.len() as u32;
    MeshData { vertices, indices: all.clone().collect(), parts: Vec::from([all]), ..MeshData::default() }
}
