//! Bringing forward an asset that was just made, or whatever is to be renamed.

use loam_edit::{Command, Selection};
use loam_scene::{AssetKind, Key};

use super::Editor;
use crate::tab::Tab;

impl Editor {
    pub(super) fn create_asset(&mut self, command: Command<Key>) {
        let Some(key) = self.session.run(command) else { return };
        match self.session.project.assets().kind(key) {
            Some(AssetKind::World) => self.session.project.select(Selection::new(key, [])),
            Some(AssetKind::Script) => {
                self.panels.scripts.open_new(&self.session.project, key);
                self.dock.show_tab(Tab::Script(key.bits()));
            }
            Some(AssetKind::Graph) => self.open_graph(key, Vec::new()),
            _ => {}
        }
        self.reveal_asset(key);
        self.rename();
    }

    /// If the selection became its instance, that stays selected, so that Duplicate and Delete are about what is outlined.
    pub(super) fn make_asset(&mut self, command: Command<Key>) {
        let Some(key) = self.session.run(command) else { return };
        self.reveal_asset(key);
        if self.session.open_world().is_some_and(|open| open.world.instances_of(key).next().is_some()) {
            self.session.select_assets(Vec::new());
        }
    }

    pub(super) fn reveal_asset(&mut self, key: Key) {
        self.session.select_assets(vec![key]);
        self.session.folder = self.session.project.assets().get(key).and_then(|asset| asset.parent);
        self.panels.assets.reveal(key);
        self.dock.show_tab(Tab::ASSETS);
    }

    pub(super) fn rename(&mut self) {
        let project = &self.session.project;
        if let Some(&key) = self.session.selected_assets.last() {
            let Some(asset) = project.assets().get(key).filter(|asset| asset.kind != AssetKind::Settings) else {
                return;
            };
            if !self.panels.assets.lists(key) {
                self.reveal_asset(key);
            }
            self.dock.show_tab(Tab::ASSETS);
            self.panels.assets.rename(key, &asset.name);
        } else if let Some((open, key)) = self.session.open_world().zip(project.selection().active()) {
            self.panels.entities.rename(key, open.world.entity(key).map_or("", |entity| entity.name()));
            self.dock.show_tab(Tab::ENTITIES);
        }
    }
}
