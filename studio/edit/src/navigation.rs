//! Baking a world's navigation mesh, and telling when it needs that.

use loam_navigation::{Baked, Survey, holder};
use loam_scene::builtin::{NAV_AGENT, NAV_MESH};
use loam_scene::{AssetKind, ClassId, Key, Library, World};

use crate::error::refuse;
use crate::{Assets, Command, Error, Result, ToolProgress, Transaction};

/// A navigation mesh that has been baked, on any thread, and has yet to be stored.
pub struct NavigationBake {
    world: Key,
    baked: Baked,
    /// How many tiles it adds, replaces or removes.
    pub changed_tiles: usize,
}

impl NavigationBake {
    /// Bakes the stale tiles. It holds the world only while it reads the colliders, so editing can go on.
    pub fn of(assets: &Assets, world: Key, progress: &ToolProgress) -> Result<Self> {
        if assets.kind(world) != Some(AssetKind::World) {
            refuse!("'{}' is not a world, so it has no navigation mesh", assets.path(world));
        }
        let survey = Survey::of(&*assets.world(world)?, assets).map_err(Error::Refused)?;
        let baked = survey.bake(&mut |done, total| {
            progress.set_report(done as f32 / total as f32, "Baking navigation");
            !progress.is_cancelled()
        });
        let Some(baked) = baked else { refuse!("The bake was cancelled") };
        Ok(Self { world, baked: baked.map_err(Error::Refused)?, changed_tiles: survey.stale_tiles() })
    }

    pub fn into_command(self) -> Command {
        Command::new("Bake navigation", move |transaction| self.store(transaction))
    }

    pub(crate) fn store(&self, transaction: &mut Transaction<'_>) -> Result<()> {
        transaction.edit_world(self.world, |editor| self.baked.store(editor).map(drop))
    }
}

/// Each with its entity.
pub(crate) fn warnings(world: &World, assets: &Assets) -> Vec<(Key, String)> {
    const REMEDY: &str = "so a game has to bake as it starts; use Tools > Bake navigation, or Editor.BakeNavigation";
    let having = |class| {
        world.walk(None).filter(move |key| world.entity(*key).is_some_and(|it| it.component_of(class).is_some()))
    };
    let is_concerned = |class: &ClassId| [&NAV_AGENT.id, &NAV_MESH.id].contains(&class);
    if world.having(is_concerned).next().is_none() {
        return Vec::new();
    }
    let Some((key, _)) = holder(world) else {
        let warning = |agent| (agent, format!("has a NavAgent, but its world has no NavMesh, {REMEDY}"));
        return Vec::from_iter(having(&NAV_AGENT.id).next().map(warning));
    };
    let state = match Survey::of(world, assets) {
        Ok(survey) if survey.is_unbaked() => Some(format!("its NavMesh has not been baked, {REMEDY}")),
        Ok(survey) => (survey.stale_tiles() > 0).then(|| format!("its NavMesh is stale, {REMEDY}")),
        Err(error) => Some(format!("its NavMesh cannot be baked. {error}")),
    };
    let unused = |other| (other, format!("its NavMesh is not used, since that of '{}' is", world.path(key)));
    state
        .map(|state| (key, state))
        .into_iter()
        .chain(having(&NAV_MESH.id).filter(|it| *it != key).map(unused))
        .collect()
}
