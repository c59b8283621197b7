use loam_scene::draw::Effects;

use crate::DrawScene;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub view: ViewMode,
    pub grid: bool,
    /// Without it, the background has the one colour of the sky's ground. The sky lights the scene either way.
    pub sky: bool,
    /// Whether the world's fog, bloom, ambient occlusion and grading show. They do in the shaded view only.
    pub effects: bool,
    /// Whether those of [`DrawScene::set_ghosts`] show.
    pub ghosts: bool,
    /// Where the game's screen lies: its left, top, right and bottom as shares of the picture. `None` hides it.
    pub screen: Option<[f32; 4]>,
    /// sRGB and opacity, from 0 to 1.
    pub outline_color: [f32; 4],
    /// In pixels, from 1 to 6.
    pub outline_width: f32,
}

/// What surfaces show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    #[default]
    Shaded,
    /// The edges of triangles, over dark faces.
    Wire,
    /// Colours and their textures, with no light.
    Unlit,
    /// The normal in the world, normal map included, with X, Y and Z as red, green and blue.
    Normals,
    /// The first texture coordinates, as a chequered pattern that is redder along u and greener along v.
    Uvs,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: ViewMode::Shaded,
            grid: false,
            sky: true,
            effects: true,
            ghosts: false,
            screen: Some([0.0, 0.0, 1.0, 1.0]),
            outline_color: [1.0, 0.62, 0.16, 1.0],
            outline_width: 2.0,
        }
    }
}

impl Options {
    pub(super) fn effects_of(&self, scene: &DrawScene) -> Effects {
        if self.effects && self.view == ViewMode::Shaded { *scene.environment.effects } else { Effects::default() }
    }
}
