//! Finding the nodes that a skin names.

use rustc_hash::FxHashMap;

use super::hierarchy::{Hierarchy, skeleton_roots};
use crate::importers::collada::geometry::Joints;
use crate::importers::collada::xml::Element;

pub(super) struct JointFinder<'a, 'b> {
    hierarchy: &'b Hierarchy<'a>,
    /// The places, in order, whose node has an attribute with some value; and those of each template.
    by_attribute: FxHashMap<(&'static str, &'a str), Vec<usize>>,
    by_template: Vec<Vec<usize>>,
}

impl<'a, 'b> JointFinder<'a, 'b> {
    pub(super) fn new(hierarchy: &'b Hierarchy<'a>) -> Self {
        let mut by_attribute = FxHashMap::<_, Vec<_>>::default();
        let mut by_template = vec![Vec::new(); hierarchy.templates.len()];
        for (index, place) in hierarchy.places.iter().enumerate() {
            by_template[place.template].push(index);
            for attribute in ["sid", "id", "name"] {
                if let Some(value) = hierarchy.templates[place.template].element.attribute(attribute) {
                    by_attribute.entry((attribute, value)).or_default().push(index);
                }
            }
        }
        Self { hierarchy, by_attribute, by_template }
    }

    /// The place of each joint, for the `<instance_controller>` at `holder`. It is looked for beneath the skeleton's
    /// roots, and then ever farther from them, so that each copy of a character finds its own.
    pub(super) fn find(&self, instance: Element<'a>, holder: usize, joints: &Joints<'a>) -> Vec<Option<usize>> {
        let place_of = |root| self.nearest(&self.by_template[self.hierarchy.template_of(root)?], holder);
        let roots: Vec<_> = skeleton_roots(instance).filter_map(place_of).collect();
        let attributes = if joints.are_ids { ["id", "sid", "name"] } else { ["sid", "id", "name"] };
        let find = |name: &'a str| {
            let candidates = || attributes.iter().filter_map(|attribute| self.by_attribute.get(&(*attribute, name)));
            (candidates().find_map(|places| roots.iter().find_map(|root| self.first_beneath(places, *root))))
                .or_else(|| candidates().find_map(|places| self.nearest(places, *roots.first().unwrap_or(&holder))))
        };
        // In 1.5 a name may be a path of sids.
        let found: Vec<_> =
            joints.names.iter().map(|name| find(name).or_else(|| find(name.rsplit_once('/')?.1))).collect();
        let mut lost = joints.names.iter().zip(&found).filter(|(_, found)| found.is_none());
        if let Some((first, _)) = lost.next() {
            let (lost, all) = (lost.count() + 1, found.len());
            instance.warn(format_args!(
                "the scene lacks {lost} of its {all} joints, such as '{first}'; their vertices stay in the bind pose"
            ));
        }
        found
    }

    fn nearest(&self, places: &[usize], from: usize) -> Option<usize> {
        if let [only] = places {
            return Some(*only);
        }
        let mut scopes = std::iter::successors(Some(from), |place| self.hierarchy.places[*place].parent);
        scopes.find_map(|scope| self.first_beneath(places, scope)).or(places.first().copied())
    }

    fn first_beneath(&self, places: &[usize], scope: usize) -> Option<usize> {
        let first = places.get(places.partition_point(|place| *place < scope));
        first.copied().filter(|place| *place < self.hierarchy.places[scope].end)
    }
}
