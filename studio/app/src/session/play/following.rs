//! The traffic with the game: frames come in, and tweaks, reloads and the watch list go out.

use loam_edit::{Mirror, Selection};
use loam_player::{Control, PlayThread};
use loam_runtime::{Marker, Mirrored};
use loam_scene::draw::{DrawChange, DrawId};
use loam_scene::{Key, Library};
use loam_ui_assets::Severity;
use rustc_hash::FxHashSet;

use super::Who;
use crate::looks::counted;
use crate::session::{Line, MOST_WITHIN_A_FRAME, Session};

/// The game reports the movement of this many selected entities, those chosen last, and of as many that have icons.
const MOST_WATCHED: usize = 1000;

impl Session {
    pub(in crate::session) fn take_game_frames(&mut self) {
        self.hear_farewells();
        let Some(play) = &self.play else { return };
        for who in Vec::from_iter(play.games().iter().map(|game| game.who)) {
            self.take_frame(who);
        }
        self.start_clients();
        self.follow_halts();
    }

    fn take_frame(&mut self, who: Who) {
        let Some(play) = &mut self.play else { return };
        let is_shown = play.shown.who == who;
        let Some(game) = play.game_mut(who) else { return };
        let Some(frame) = game.thread.as_ref().map(PlayThread::take_frame) else { return };
        let mirrors = if is_shown { self.project.mirrors_mut() } else { &mut game.mirrors };
        if !game.has_started && !frame.mirror.is_empty() {
            game.has_started = true;
            *mirrors = Default::default();
            if is_shown {
                self.stage.scene.apply(DrawChange::Clear);
            }
        }
        if game.has_started {
            (game.camera, game.wants_pointer_locked, game.steps) = (frame.camera, frame.pointer_locked, frame.steps);
            game.network = frame.network;
        }
        if let Some(shapes) = frame.debug_shapes {
            game.debug_shapes = shapes;
        }
        game.note_active_nodes(frame.active_nodes);
        let mut has_new_ids = false;
        for change in frame.draw {
            has_new_ids |= game.picture.note(&change);
            if is_shown {
                self.stage.scene.apply(change);
            }
        }
        if is_shown {
            play.followed.take_if(|_| has_new_ids && play.is_inspected);
            self.profile.extend(frame.profile);
        }
        frame.output.into_iter().for_each(|output| self.note_output(who, output));
        self.take_debug_events(who, frame.debug);
        if frame.has_ended && who.is_client() {
            self.end_client(who, frame.refusal);
        } else if frame.has_ended {
            self.note_refusal(frame.refusal);
            self.stop_playing();
        } else if !frame.mirror.is_empty() {
            self.update_mirrors(who, frame.mirror);
        }
    }

    /// Hands the game what commands have done to its mirror.
    pub(in crate::session) fn send_tweaks(&mut self) {
        let edits = self.project.mirrors_mut().take_edits();
        let started = self.play.as_mut().filter(|play| play.shown.has_started);
        let Some((play, mirror)) = started.zip(self.project.mirrors().shown()) else { return };
        if !play.shown.who.is_client() {
            play.hand_changes.note(mirror, &edits.finished, &**self.project.assets());
        }
        if !edits.applied.is_empty() {
            play.shown.send(Control::Tweak(mirror.key, edits.applied));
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
        play.hidden.iter_mut().for_each(|game| game.mirrors.follow_types(&changed, &*assets));
        let broken = changed.iter().find(|key| assets.script(**key).is_some_and(|script| script.error.is_some()));
        let name = |key: &Key| assets.info(*key).map(|info| info.name.to_string());
        let text = match (broken.and_then(name), &changed[..]) {
            (Some(script), _) => format!("{script} has an error, and was not reloaded"),
            (None, [only]) => format!("Reloaded {}", name(only).unwrap_or_else(|| "1 asset".to_owned())),
            (None, all) => format!("Reloaded {}", counted(all.len(), "asset", "assets")),
        };
        play.last_reload = Some((self.asset_revision, text));
        play.send_to_all(&Control::Reload(changed));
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
        let started = self.play.as_mut().filter(|play| play.shown.has_started);
        let Some((play, Mirror { key, entities, .. })) = started.zip(self.project.mirrors().shown()) else { return };
        let selected = self.shown.entities();
        let tree_revision = if selected.is_empty() && !play.is_inspected { 0 } else { entities.tree_revision() };
        if play.followed.replace((*key, tree_revision, self.shown.clone())) != play.followed {
            let most_searched = if play.is_inspected { MOST_WITHIN_A_FRAME } else { 0 };
            play.marked = Marker::holders(entities, most_searched).take(MOST_WATCHED).collect();
            let watched = selected.iter().rev().take(MOST_WATCHED).chain(&play.marked);
            let lineages = watched.flat_map(|key| entities.lineage(*key));
            play.shown.send(Control::Watch(FxHashSet::from_iter(lineages).into_iter().collect()));
            let outlined = if play.is_inspected { self.draw_ids(selected) } else { Vec::new() };
            self.stage.scene.set_outlined(&outlined);
        }
    }

    /// The icons of the open world, which may be a game's.
    pub(crate) fn markers(&self) -> Vec<Marker> {
        match self.play.as_ref().zip(self.project.mirrors().shown()) {
            Some((play, mirror)) => play.marked.iter().flat_map(|key| Marker::of(&mirror.entities, *key)).collect(),
            None => self.stage.preview.markers().collect(),
        }
    }

    /// Everything that is drawn at or beneath these entities of the open world.
    pub(crate) fn draw_ids(&self, roots: &[Key]) -> Vec<DrawId> {
        let Some((play, mirror)) = self.play.as_ref().zip(self.project.mirrors().shown()) else {
            return self.stage.preview.draw_ids(roots);
        };
        let world = &mirror.entities;
        let wanted = FxHashSet::from_iter(world.topmost(roots).into_iter().flat_map(|root| world.subtree(root)));
        let drawn = (0..).map(DrawId).zip(&play.shown.picture.entities);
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

    fn update_mirrors(&mut self, who: Who, news: Vec<Mirrored>) {
        let assets = self.project.assets().clone();
        let hidden = self.play.iter_mut().flat_map(|play| &mut play.hidden).find(|game| game.who == who);
        let is_shown = hidden.is_none();
        let mirrors = hidden.map_or(self.project.mirrors_mut(), |game| &mut game.mirrors);
        for change in news {
            match change {
                Mirrored::Opened { world, asset, entities } => mirrors.open(Mirror { key: world, asset, entities }),
                Mirrored::Rows { world, rows } => mirrors.update(world, rows, &*assets),
                Mirrored::Postures { world, postures } => mirrors.pose(world, postures),
                Mirrored::Closed(world) => mirrors.close(world),
            }
        }
        if !is_shown {
            return;
        } else if mirrors.shown().is_some() {
            self.project.drop_missing_from_selection();
        }
        // An asset's page asks the file what uses it, which is too much to do for each frame of a game.
        self.revision += u64::from(self.selected_assets.is_empty() && self.graphs.selection.is_none());
    }
}
