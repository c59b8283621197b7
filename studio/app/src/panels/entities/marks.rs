//! The marks that the tree puts on what differs from its type.

use loam_scene::{Key, OverrideScope, World};
use loam_ui_assets::{ListRow, Tokens, icons};
use rustc_hash::FxHashMap;

use crate::session::{Context, OpenWorld};

#[derive(Default)]
pub(super) struct Marks {
    known: FxHashMap<Key, Option<Mark>>,
    /// The open world and the session's edit revision.
    known_for: Option<(Key, u64)>,
}

#[derive(Clone, Copy)]
enum Mark {
    Added,
    Overridden,
    HasOrphans,
}

impl Marks {
    pub(super) fn add<'a>(
        &mut self,
        row: ListRow<'a>,
        tokens: &Tokens,
        cx: &Context<'_>,
        open: &OpenWorld,
        key: Key,
    ) -> ListRow<'a> {
        if self.known_for.replace((open.key, cx.session.edit_revision)) != self.known_for {
            self.known.clear();
        }
        // In a game, whatever moves is an override.
        if open.live.is_some() {
            return row;
        }
        match self.known.entry(key).or_insert_with(|| mark_of(&open.world, key)) {
            Some(Mark::Added) => row.badge(icons::PLUS_CIRCLE, tokens.success, "Added to an instance"),
            Some(Mark::Overridden) => row.badge(icons::GIT_DIFF, tokens.accent, "Differs from its type"),
            Some(Mark::HasOrphans) => row.badge(icons::WARNING, tokens.warning, "Has orphaned overrides"),
            None => row,
        }
    }
}

fn mark_of(world: &World, key: Key) -> Option<Mark> {
    let entity = world.entity(key).filter(|entity| entity.is_active() && !entity.is_orphaned())?;
    let overrides = world.overrides(&OverrideScope::Entity(key));
    let is_added =
        entity.owning_instance().is_none() && entity.parent.and_then(|it| world.instance_around(it)).is_some();
    if overrides.iter().any(|it| it.is_orphaned) {
        Some(Mark::HasOrphans)
    } else if is_added {
        Some(Mark::Added)
    } else {
        (!overrides.is_empty()).then_some(Mark::Overridden)
    }
}
