//! Agents and path queries. Outside a game agents stand still, and queries find nothing.

use loam_navigation::{Agent, Goal, NavMesh};
use mlua::Value as LuaValue;

use super::call::Call;
use super::physics::finite_vector;
use super::queries::length;
use super::world::WorldHandle;
use super::{ApiMember, ApiSection, ComponentHandle, EntityHandle, ToScript, entry, function, method, read_only};
use crate::vm::Outcome;

pub(super) static NAV_AGENT: ApiSection = ApiSection {
    title: "NavAgent",
    doc: "What a `NavAgent` has besides its fields. Points are in the world's space. It [walks](navigation.md) only in \
          a game, and its entity's scripts hear `OnArrive` and `OnBlocked`.",
    members: &[
        method("agent:GoTo(point: Vector3)", "Sets off for a point, or for the ground nearest to it.", |call| {
            let point = finite_vector(call, 1)?;
            call.give(with_agent(call, |agent| agent.set_goal(Some(Goal { point, followed: None })))?)
        }),
        method(
            "agent:Follow(entity: Entity)",
            "Goes to an entity, and after it whenever it moves away, until it is told otherwise or that is destroyed.",
            |call| {
                let (own, other) = (call.this::<ComponentHandle>()?.entity, call.arg::<EntityHandle>(1)?);
                other.resolve(call.vm)?;
                if other.world != own.world || other.key == own.key {
                    return Err("agent:Follow takes another entity of the agent's own world".into());
                }
                let point = other.in_place(call.vm, |world| world.world_matrix(Some(other.key)))?.translation.as_vec3();
                call.give(with_agent(call, |agent| agent.set_goal(Some(Goal { point, followed: Some(other.key) })))?)
            },
        ),
        method("agent:Stop()", "Gives up its goal, and brakes.", |call| {
            call.give(with_agent(call, |agent| agent.set_goal(None))?)
        }),
        method("agent:GetPath(): {Vector3}", "Where it has yet to turn, and then where it will stop.", |call| {
            call.give(with_agent(call, |agent| Vec::from_iter(agent.path()))?)
        }),
        read_only("agent.destination: Vector3?", "Its goal, or where the entity that it follows is.", |call| {
            call.give(with_agent(call, |agent| agent.goal().map(|goal| goal.point))?)
        }),
        read_only(
            "agent.moving: boolean",
            "Whether it is on its way: it has a goal, and has not come to a stop.",
            |call| call.give(with_agent(call, |agent| agent.is_moving())?),
        ),
        read_only(
            "agent.blocked: boolean",
            "Whether it stands as near as it can get to a goal out of reach.",
            |call| call.give(with_agent(call, |agent| agent.is_blocked())?),
        ),
        read_only(
            "agent.remainingDistance: number",
            "Metres along its path; in a straight line until it has one, and 0 with no goal.",
            |call| call.give(with_agent(call, |agent| agent.remaining_distance())?),
        ),
        read_only("agent.velocity: Vector3", "Metres a second, over the ground.", |call| {
            call.give(with_agent(call, |agent| agent.velocity())?)
        }),
    ],
};

pub(super) static ROUTE: ApiSection = ApiSection {
    title: "Route",
    doc: "A way over the navigation mesh.",
    members: &[
        entry("route.points: {Vector3}", "Its start, each turn, and its end."),
        entry("route.length: number", "Metres from point to point."),
        entry("route.complete: boolean", "If false, it ends as near to the goal as one can get."),
    ],
};

pub(super) const FIND_PATH: ApiMember = method(
    "world:FindPath(from: Vector3, to: Vector3): Route?",
    "The way that an [agent](navigation.md) would walk, or nil if there is no ground near `from`.",
    |call| {
        let (from, to, vm) = (finite_vector(call, 1)?, finite_vector(call, 2)?, call.vm);
        let Some(route) = ask(call, |mesh| mesh.route(from, to))? else { return Ok(LuaValue::Nil) };
        let parts = [
            ("length", route.length().to_script(vm)?),
            ("complete", route.is_complete.to_script(vm)?),
            ("points", route.points.to_script(vm)?),
        ];
        Ok(LuaValue::Table(vm.lua.create_table_from(parts)?))
    },
);

pub(super) const FIND_WALKABLE: ApiMember = method(
    "world:FindWalkable(point: Vector3, distance?: number): Vector3?",
    "The nearest point on which an agent can stand, within `distance`: by default twice an agent's height and radius.",
    |call| {
        let point = finite_vector(call, 1)?;
        let within = if call.raw(2).is_nil() { None } else { Some(length(call, 2)?) };
        call.give(ask(call, |mesh| mesh.nearest(point, within.unwrap_or(mesh.usual_reach())))?)
    },
);

pub(super) const BAKE: ApiMember = function(
    "Editor.BakeNavigation(world: World): number",
    "[Bakes](navigation.md#baking) what is stale of its navigation mesh, adding a `NavMesh` if it has none, and tells \
     how many tiles that changed.",
    |call| {
        let WorldHandle(world) = call.arg(0)?;
        call.give(call.vm.editor(|host| host.bake_navigation(world))?)
    },
);

fn with_agent<T: Default>(call: &Call<'_>, act: impl FnOnce(&mut Agent) -> T) -> Outcome<T> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm)?;
    call.vm.play().map_or_else(|| Ok(T::default()), |play| play.nav_agent(component.entity, act))
}

fn ask<T: Default>(call: &Call<'_>, query: impl FnOnce(&NavMesh) -> T) -> Outcome<T> {
    let WorldHandle(world) = call.this()?;
    call.vm.play().map_or_else(|| Ok(T::default()), |play| play.nav_mesh(call.vm, world, query))
}
