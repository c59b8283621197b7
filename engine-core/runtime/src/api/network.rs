//! Multiplayer. Outside a game there are no players, and a script counts as both server and client.

use loam_scene::Name;

use super::call::Call;
use super::{ApiSection, EntityHandle, function};
use crate::game::{Play, Role};
use crate::vm::Outcome;

pub(super) static NETWORK: ApiSection = ApiSection {
    title: "Multiplayer",
    doc: "[Multiplayer](multiplayer.md) is the guide. A game that is played alone is server and client at once.",
    members: &[
        function("Network.IsServer(): boolean", "Whether this game decides what happens.", |call| {
            call.give(call.vm.play().is_none_or(|play| play.network.role() != Role::Client))
        }),
        function("Network.IsClient(): boolean", "Whether this game has a player.", |call| {
            call.give(call.vm.play().is_none_or(|play| play.network.role() != Role::Server))
        }),
        function("Network.GetAvatar(): Entity?", "This player's avatar. A server has none.", |call| {
            call.vm.play().inspect(|play| play.note_wish_for_player(call.vm, "its player's avatar"));
            call.give(call.vm.play().and_then(Play::own_avatar))
        }),
        function("Network.GetAvatars(): {Entity}", "Every player's avatar; on a client, those that it has.", |call| {
            call.give(call.vm.play().map(Play::avatars).unwrap_or_default())
        }),
        function("Network.IsAvatar(entity: Entity): boolean", "Whether it is some player's avatar.", |call| {
            let entity = entity(call)?;
            call.give(call.vm.play().and_then(|play| play.owner_of(entity)) == Some(entity))
        }),
        function(
            "Network.GetOwner(entity: Entity): Entity?",
            "The avatar that owns it. An avatar owns itself, and an entity's owner also owns what is beneath it.",
            |call| {
                let entity = entity(call)?;
                call.give(call.vm.play().and_then(|play| play.owner_of(entity)))
            },
        ),
        function(
            "Network.SetOwner(entity: Entity, avatar?: Entity)",
            "On the server, says whose client has an entity with the scope `Owner`.",
            |call| {
                let (entity, avatar) = (entity(call)?, call.arg(1)?);
                call.give(call.vm.play().map(|play| play.set_owner(entity, avatar)).transpose()?)
            },
        ),
        function(
            "Network.IsProxy(entity: Entity): boolean",
            "Whether this is a client, and it is the server's.",
            |call| {
                let entity = entity(call)?;
                call.give(call.vm.play().is_some_and(|play| play.is_proxy(entity)))
            },
        ),
        function(
            "Network.IsReplaying(): boolean",
            "Whether a client is applying its predicted messages again, after the server has corrected it.",
            |call| call.give(call.vm.play().is_some_and(|play| play.network.is_replaying())),
        ),
        function(
            "Network.GetDelay(): number",
            "The seconds that a client takes to hear back from its server; otherwise 0.",
            |call| call.give(call.vm.play().map_or(0.0, Play::round_trip)),
        ),
        function("Network.Kick(avatar: Entity, reason?: string)", "On a server, disconnects that player.", |call| {
            let (avatar, reason) = (entity(call)?, call.arg::<Option<Name>>(1)?);
            let reason = reason.as_deref().unwrap_or("The server turned this player out");
            call.give(call.vm.play().map(|play| play.kick(avatar, reason)).transpose()?)
        }),
    ],
};

fn entity(call: &Call<'_>) -> Outcome<EntityHandle> {
    let entity: EntityHandle = call.arg(0)?;
    entity.resolve(call.vm).map(|_| entity)
}
