//! Giving entities a clip to play.

use loam_edit::Command;
use loam_scene::{Key, Record, Value, builtin};

use super::subject;
use crate::session::Context;

/// Sets the clip of the nearest `Animator` at or above each entity. Failing that, its instance gets one.
pub(crate) fn play_on(cx: &Context<'_>, clip: Key, entities: &[Key]) {
    let Some(open) = &cx.open else { return };
    let (world, entities) = (open.key, entities.to_vec());
    cx.request(Command::new(format!("Animate with {}", subject(cx, &[clip])), move |transaction| {
        transaction.edit_world(world, |editor| {
            let (class, clip) = (&builtin::ANIMATOR.id, Value::Asset(clip));
            entities.iter().try_for_each(|&entity| {
                let world = editor.world();
                let mut lineage = std::iter::successors(Some(entity), |key| world.parent(*key));
                match lineage.find_map(|key| Some((key, world.entity(key)?.component_of(class)?.key))) {
                    Some((player, animator)) => editor.set_field(player, animator, &["clip"], Some(clip.clone())),
                    None => {
                        let whole = editor.entity(entity)?.owning_instance().unwrap_or(entity);
                        editor.add_component(whole, class, &Record::EMPTY.with("clip", clip.clone())).map(drop)
                    }
                }
            })
        })
    }));
}
