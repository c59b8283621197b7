use std::sync::Arc;

use crate::draw::{Resource, ResourceId};
use crate::{Key, Library, Record, World};

/// All that a running game needs of its assets. These calls may read the disk, and their errors are for the user.
pub trait AssetSource: Library {
    /// The values of the project's settings.
    fn settings(&self) -> Record;

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String>;

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String>;

    /// A sound's file, as it was imported.
    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String>;
}
