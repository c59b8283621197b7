//! The traffic with the game: frames come in, and tweaks, reloads and the watch list go out.

use loam_edit::{Mirror, Selection};
use loam_player::Control;
use loam_runtime::Mirrored;
use loam_scene::draw::{DrawChange, DrawId, Resource, ResourceId};
use loam_scene::{Key, Library};
use loam_ui_assets::Severity;
use rustc_hash::FxHashSet;

use super::Play;
use crate::looks::counted;
use crate::session::{Line, Session};

/// The game reports the movement of this many selected entities, those chosen last.
const MOST_WATCHED: usize = 1000;

impl Session {
    pub(in crate::session) fn take_game_frame(&mut self) {
        let Some(play) = &mut self.play else { return };
        let frame = play.thread.take_frame();
        if !play.has_started && !frame.mirror.is_empty() {
            play.has_started = true;
            self.stage.scene.apply(DrawChange::Clear);
            *self.project.mirrors_mut() = Default::default();
        }
        if play.has_started {
            (play.camera, play.wants_pointer_locked, play.steps) = (frame.camera, frame.pointer_locked, frame.steps);
        }
        if let Some(shapes) = frame.debug_shapes {
            play.debug_shapes = shapes;
        }
        play.note_active_nodes(frame.active_nodes);
        self.profile.extend(frame.profile);
        for change in frame.draw {
            play.note_drawn(&change);
            self.stage.scene.apply(change);
        }
        frame.output.into_iter().for_each(|output| self.note_output(output));
        self.note_refusal(frame.refusal);
        self.take_debug_events(frame.debug);
        if frame.has_ended {
            self.stop_playing();
        } else if !frame.mirror.is_empty() {
            self.update_mirrors(frame.mirror);
        }
    }

    /// Hands the game what commands have done to its mirror.
    pub(in crate::session) fn send_tweaks(&mut self) {
        let edits = self.project.mirrors_mut().take_edits();
        let started = self.play.as_mut().filter(|play| play.has_started);
        let Some((play, mirror)) = started.zip(self.project.mirrors().shown()) else { return };
        play.hand_changes.note(mirror, &edits.finished, &**self.project.assets());
        if !edits.applied.is_empty() {
            play.send(Control::Tweak(mirror.key, edits.applied));
            self.revision += 1;
            self.edit_revision += 1;
        }
    }

    pub(in crate::session) fn reload_into_game(&mut self, changed: &[Key]) {
        let Some(play) = &mut self.play else { return };
        let (assets, mut changed) = (self.project.assets().clone(), changed.to_vec());
        changed.sort_unstable();
        changed.dedup();
        self.project.mirrors_mut().follow_types(&changed, &*assets);
        let broken = changed.iter().find(|key| assets.script(**key).is_some_and(|script| script.error.is_some()));
        let name = |key: &Key| assets.info(*key).map(|info| info.name.to_string());
        let text = match (broken.and_then(name), &changed[..]) {
            (Some(script), _) => format!("{script} has an error, and was not reloaded"),
            (None, [only]) => format!("Reloaded {}", name(only).unwrap_or_else(|| "1 asset".to_owned())),
            (None, all) => format!("Reloaded {}", counted(all.len(), "asset", "assets")),
        };
        play.last_reload = Some((self.asset_revision, text));
        play.send(Control::Reload(changed));
    }

    /// Keeps the selection within a live world, and the game and the outlines in step with it.
    pub(in crate::session) fn follow_live_selection(&mut self) {
        let (mirrors, wanted) = (self.project.mirrors(), self.project.selection().world());
        if mirrors.shown().is_none_or(|shown| Some(shown.asset) != wanted) {
            match (mirrors.all().iter().find(|mirror| Some(mirror.asset) == wanted), mirrors.shown()) {
                (None, Some(_)) => {
                    if wanted.is_some() {
                        self.log.push(Line::new(Severity::Warning, "Stop the game to open a world that is not in it"));
                    }
                    self.project.select(self.shown.clone());
                }
                (found, _) => self.show_live_world(found.or(mirrors.all().first()).map(|mirror| mirror.key)),
            }
        }
        if self.shown != *self.project.selection() {
            self.shown = self.project.selection().clone();
            self.revision += 1;
        }
        let started = self.play.as_mut().filter(|play| play.has_started);
        let Some((play, Mirror { key, entities, .. })) = started.zip(self.project.mirrors().shown()) else { return };
        let selected = self.shown.entities();
        let tree_revision = if selected.is_empty() { 0 } else { entities.tree_revision() };
        if play.followed.replace((*key, tree_revision, self.shown.clone())) != play.followed {
            let lineages = selected.iter().rev().take(MOST_WATCHED).flat_map(|key| entities.lineage(*key));
            play.send(Control::Watch(FxHashSet::from_iter(lineages).into_iter().collect()));
            let outlined = if play.is_inspected { self.draw_ids(selected) } else { Vec::new() };
            self.stage.scene.set_outlined(&outlined);
        }
    }

    /// Everything that is drawn at or beneath these entities of the open world.
    pub(crate) fn draw_ids(&self, roots: &[Key]) -> Vec<DrawId> {
        let Some((play, mirror)) = self.play.as_ref().zip(self.project.mirrors().shown()) else {
            return self.stage.preview.draw_ids(roots);
        };
        let world = &mirror.entities;
        let wanted = FxHashSet::from_iter(world.topmost(roots).into_iter().flat_map(|root| world.subtree(root)));
        let drawn = (0..).map(DrawId).zip(&play.drawn_entities);
        drawn.filter(|(_, entity)| entity.is_some_and(|key| wanted.contains(&key))).map(|(id, _)| id).collect()
    }

    pub(super) fn show_live_world(&mut self, world: Option<Key>) {
        self.send_tweaks();
        self.project.show_mirror(world);
        let asset = self.project.mirrors().shown().map(|mirror| mirror.asset);
        let selection = self.project.selection();
        let kept = if asset == selection.world() { selection.entities() } else { &[] };
        let selection = asset.or(selection.world()).map(|asset| Selection::new(asset, kept.iter().copied()));
        self.project.select(selection.unwrap_or_default());
        self.project.drop_missing_from_selection();
        self.revision += 1;
    }

    fn update_mirrors(&mut self, news: Vec<Mirrored>) {
        let assets = self.project.assets().clone();
        let mirrors = self.project.mirrors_mut();
        for change in news {
            match change {
                Mirrored::Opened { world, asset, entities } => mirrors.open(Mirror { key: world, asset, entities }),
                Mirrored::Rows { world, rows } => mirrors.update(world, rows, &*assets),
                Mirrored::Postures { world, postures } => mirrors.pose(world, postures),
                Mirrored::Closed(world) => mirrors.close(world),
            }
        }
        if mirrors.shown().is_some() {
            self.project.drop_missing_from_selection();
        }
        // An asset's page asks the file what uses it, which is too much to do for each frame of a game.
        self.revision += u64::from(self.selected_assets.is_empty() && self.graphs.selection.is_none());
    }
}

impl Play {
    /// Whether this is a mesh or material that one of its scripts made.
    pub(crate) fn has_made(&self, asset: Key) -> bool {
        [ResourceId::Mesh(asset), ResourceId::Material(asset)].iter().any(|id| self.provided.contains(id))
    }

    fn note_provided(&mut self, resource: &Resource) {
        match resource {
            Resource::Mesh(key, ..) | Resource::Terrain(key, _) => self.provided.insert(ResourceId::Mesh(*key)),
            Resource::Material(key, _) => self.provided.insert(ResourceId::Material(*key)),
            Resource::Missing(id) => self.provided.remove(id),
            _ => false,
        };
    }

    fn note_drawn(&mut self, change: &DrawChange) {
        let (DrawId(id), entity) = match change {
            DrawChange::Instance(id, instance) => (*id, instance.entity),
            DrawChange::Graphic(id, graphic) => (*id, graphic.entity),
            DrawChange::Light(id, _) | DrawChange::Remove(id) => (*id, None),
            DrawChange::Sprite(id, sprite) => (*id, sprite.entity),
            DrawChange::Cloud(id, _) => (*id, None),
            DrawChange::Clear => return self.drawn_entities.clear(),
            DrawChange::Provide(resource) => return self.note_provided(resource),
            DrawChange::Environment(_) | DrawChange::Pose(..) => return,
        };
        let index = id as usize;
        self.drawn_entities.resize(self.drawn_entities.len().max(index + 1), None);
        if std::mem::replace(&mut self.drawn_entities[index], entity) != entity && self.is_inspected {
            self.followed = None;
        }
    }
}
