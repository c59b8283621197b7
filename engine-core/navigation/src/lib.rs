//! Navigation meshes, paths and agents that avoid each other.
//!
//! The ground is cut into square tiles. Each is baked by itself, and carries a fingerprint of the settings and solids
//! that it was baked from. So a stored mesh is only a cache: whoever has the world can tell which tiles are stale, and
//! bake just those. The editor does so on request, and a game whenever its walls change.
//!
//! Nothing is ordered by key or by a hash map, and work is budgeted by count and not by time, so two runs agree.

mod crowd;
mod ground;
mod live;
mod mesh;
mod recast;
mod regions;
mod settings;
mod solid;
mod stored;
mod tile;

pub use crowd::{Agent, Bystander, Crowd, Gait, Goal, News};
pub use live::LiveMesh;
pub use mesh::{NavMesh, Route};
pub use settings::holder;
pub use stored::{Baked, Survey};
