//! Which entities must be drawn again after a change, and what each inherits from its ancestors.

use glam::Affine3A;
use loam_scene::draw::DrawChange;
use loam_scene::{Entity, Inheritance, Key, KeySet, Transform, World};

use super::Drawing;
use crate::Backdrop;

/// What an entity hands down to its children.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub matrix: Affine3A,
    pub is_shown: bool,
    pub is_locked: bool,
    /// The nearest entity that exists in the project.
    pub stored: Option<Key>,
    /// Whether it is being drawn anyway, with an ancestor.
    is_covered: bool,
}

const TOP: Setting =
    Setting { matrix: Affine3A::IDENTITY, is_shown: true, is_locked: false, stored: None, is_covered: false };

impl Drawing {
    /// `moved` are entities whose transform or posture changed. They need not be among the `touched`, each of which is
    /// looked for in `project`, if there is one.
    pub(crate) fn update(
        &mut self,
        world: &World,
        project: Option<&World>,
        [touched, moved]: [&[Key]; 2],
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let (mut changed, mut whole_branches) = (Vec::new(), KeySet::default());
        whole_branches.reserve(moved.len().max(touched.len()));
        changed.extend(moved.iter().filter(|key| whole_branches.insert(**key)));
        // Removing first lets what is made anew take the same ids.
        for &key in touched {
            let Some(after) = world.entity(key) else {
                self.remove(key, draw);
                continue;
            };
            let is_unstored = project.is_some_and(|project| project.entity(key).is_none());
            let is_adopted = if is_unstored { self.unstored.insert(key) } else { self.unstored.remove(&key) };
            match self.drawn.get_mut(&key).map(|drawn| std::mem::replace(&mut drawn.entity, after.clone())) {
                _ if whole_branches.contains(&key) => {}
                Some(before) if !is_adopted && hands_down_the_same(&before, after) => {
                    changed.extend((before.components != after.components).then_some(key));
                }
                _ => changed.extend(whole_branches.insert(key).then_some(key)),
            }
        }
        let (show_hidden, unstored) = (self.show_hidden, std::mem::take(&mut self.unstored));
        let top = self.backdrop.map_or(TOP, |Backdrop { matrix, .. }| Setting { matrix, is_locked: true, ..TOP });
        let left_out = self.backdrop.map(|backdrop| backdrop.left_out);
        let inherit = |parent: Setting, key: Key, entity: &Entity| Setting {
            matrix: match world.local(key, entity) {
                local if local == Transform::IDENTITY => parent.matrix,
                local => parent.matrix * local.matrix(),
            },
            is_shown: parent.is_shown
                && Some(key) != left_out
                && entity.is_active()
                && (show_hidden || !entity.is_hidden()),
            is_locked: parent.is_locked || entity.is_locked(),
            stored: if unstored.contains(&key) { parent.stored } else { Some(key) },
            is_covered: parent.is_covered || whole_branches.contains(&key),
        };
        if !std::mem::replace(&mut self.is_current, true) {
            self.drawn.reserve(world.len().saturating_sub(self.drawn.len()));
            self.draw_beneath(world, None, top, inherit, draw);
            changed.clear();
        }

        let mut settings = Inheritance::default();
        for key in changed {
            let Some(entity) = world.entity(key) else { continue };
            let parent = settings.at(world, entity.parent, top, inherit).unwrap_or(Setting { is_shown: false, ..TOP });
            if parent.is_covered {
                continue;
            }
            let setting = inherit(parent, key, entity);
            self.draw_entity(key, entity, setting, draw);
            if setting.is_covered && !world.children(Some(key)).is_empty() {
                self.draw_beneath(world, Some(key), setting, inherit, draw);
            }
        }
        self.unstored = unstored;
        self.brushes.sweep(draw);
        for (key, pose) in self.deformations.take_poses(world) {
            self.mesh_ids(key).for_each(|id| draw(DrawChange::Pose(id, pose.clone())));
        }
    }

    fn draw_beneath(
        &mut self,
        world: &World,
        parent: Option<Key>,
        setting: Setting,
        inherit: impl Fn(Setting, Key, &Entity) -> Setting,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let mut ancestors = vec![(parent, setting)];
        for (key, entity) in world.walk(parent).filter_map(|key| Some((key, world.entity(key)?))) {
            while ancestors.pop_if(|(ancestor, _)| *ancestor != entity.parent).is_some() {}
            let setting = inherit(ancestors.last().map_or(setting, |(_, setting)| *setting), key, entity);
            self.draw_entity(key, entity, setting, draw);
            ancestors.push((Some(key), setting));
        }
    }
}

fn hands_down_the_same(before: &Entity, after: &Entity) -> bool {
    let flags = |entity: &Entity| (entity.is_active(), entity.is_hidden(), entity.is_locked());
    before.parent == after.parent && before.transform == after.transform && flags(before) == flags(after)
}
