use std::path::PathBuf;
use std::sync::Arc;

use loam_runtime::Output;
use loam_scene::{AssetSource, Key};

use crate::Role;

/// A game to run from its start to its end.
pub struct Launch {
    pub assets: Arc<dyn AssetSource>,
    pub world: Key,
    /// It ends after this many steps.
    pub frames: Option<u64>,
    /// The folder for its saves. Without one they last as long as the game.
    pub saves: Option<PathBuf>,
    pub role: Role,
}

/// Whoever reads what a game says.
pub trait Audience {
    fn hear(&mut self, output: Output);

    /// What a server has done, such as letting a client in.
    fn note(&mut self, _news: &str) {}

    /// Asked between steps. The game then ends as if it had quit.
    fn wants_it_ended(&mut self) -> bool {
        false
    }
}

impl Audience for Vec<Output> {
    fn hear(&mut self, output: Output) {
        self.push(output);
    }
}
