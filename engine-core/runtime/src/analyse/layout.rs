//! Which heading each field and button of a class lies under.

use loam_scene::{Group, Name};

/// The groups of a class, as its members are read in the order written. The first has no title.
pub(super) struct Layout {
    groups: Vec<Group>,
    current: usize,
}

impl Layout {
    pub(super) fn new() -> Self {
        Self { groups: vec![Group::default()], current: 0 }
    }

    /// A title that was used before goes on with that group.
    pub(super) fn begin(&mut self, heading: Group) {
        self.current = self.groups.iter().position(|group| group.title == heading.title).unwrap_or(self.groups.len());
        self.groups.extend((self.current == self.groups.len()).then_some(heading));
    }

    pub(super) fn place(&mut self, member: &Name) {
        self.groups[self.current].members.push(member.clone());
    }

    /// A base's member stays where it is, unless the class that extends it declares it again under a heading.
    pub(super) fn extended(base: &[Group], own: &[Group]) -> Vec<Group> {
        let is_moved = |name: &Name| own.iter().any(|group| !group.title.is_empty() && group.members.contains(name));
        let is_new = |name: &Name| base.iter().all(|group| !group.members.contains(name));
        let mut layout = Self::new();
        let mut add = |group: &Group, is_wanted: &dyn Fn(&Name) -> bool| {
            layout.begin(Group { members: Vec::new(), ..group.clone() });
            group.members.iter().filter(|name| is_wanted(name)).for_each(|name| layout.place(name));
        };
        base.iter().for_each(|group| add(group, &|name| !is_moved(name)));
        own.iter().for_each(|group| add(group, &|name| is_moved(name) || is_new(name)));
        layout.finish()
    }

    pub(super) fn finish(mut self) -> Vec<Group> {
        self.groups.retain(|group| !group.members.is_empty());
        self.groups
    }
}
