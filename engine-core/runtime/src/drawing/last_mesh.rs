use glam::Affine3A;
use loam_scene::draw::Instance;
use loam_scene::{Key, Record};

/// The values of the last `Mesh` that was drawn, and what they stand for. Neighbours in a large world mostly share them.
#[derive(Default)]
pub(super) struct LastMesh(Option<(Record, Instance)>);

impl LastMesh {
    /// As [`Instance::from_values`].
    pub(super) fn instance(&mut self, values: &Record, matrix: Affine3A, entity: Option<Key>) -> Instance {
        self.0.take_if(|(known, _)| known != values);
        let read = || (values.clone(), Instance::from_values(values, Affine3A::IDENTITY, None));
        let (_, sized) = self.0.get_or_insert_with(read);
        let matrix = if sized.matrix == Affine3A::IDENTITY { matrix } else { matrix * sized.matrix };
        Instance { entity, matrix, ..sized.clone() }
    }
}
