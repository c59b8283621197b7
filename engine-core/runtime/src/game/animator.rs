//! One `Animator` in a game: the clip that it plays, and those that are fading out beneath it.

use loam_scene::animation::{Blend, Playhead, Rig, Span, clip_name};
use loam_scene::{Key, Library, Name, World};
use rustc_hash::FxHashMap;

use super::network::Showing;
use crate::puppet::{Cue, Puppet};

#[derive(Default)]
pub(crate) struct Animator {
    /// What its fields held when they were last seen.
    cue: Cue,
    /// Their shares add up to at most 1. The rest pose has what is left.
    layers: Vec<Layer>,
    /// Which of the layers plays.
    current: Option<usize>,
    fade_left: f64,
    pub is_paused: bool,
    /// Whether the world shows another moment.
    pub(super) is_stale: bool,
    /// By clip; `None` for one that was reported as unfit.
    rigs: FxHashMap<Key, Option<Rig>>,
    pub(super) puppet: Puppet,
}

struct Layer {
    clip: Key,
    name: Name,
    span: Span,
    /// What a script asked for in place of the clip's own.
    looping: Option<bool>,
    speed: f64,
    playhead: Playhead,
    share: f32,
    is_finished: bool,
}

/// The options of `animator:Play`.
#[derive(Clone, Copy)]
pub(crate) struct PlayOptions {
    pub fade: f64,
    pub speed: f64,
    pub looping: Option<bool>,
    pub time: Option<f64>,
}

/// What an animator has to tell the scripts beside it.
pub(super) enum News {
    Event { name: Name, clip: Name },
    Finished { clip: Name },
}

/// Beyond this many clips in one fade, the faintest makes way.
const MOST_LAYERS: usize = 8;

impl Animator {
    pub(crate) fn is_playing(&self) -> bool {
        !self.is_paused && self.playing().is_some_and(|layer| !layer.is_finished)
    }

    pub(crate) fn time(&self) -> f64 {
        self.playing().map_or(0.0, |layer| layer.playhead.seconds())
    }

    pub(crate) fn seek(&mut self, seconds: f64) {
        if let Some(layer) = self.current.map(|index| &mut self.layers[index]) {
            (layer.playhead, layer.is_finished, self.is_stale) = (Playhead::at(seconds, &layer.span), false, true);
        }
    }

    /// Plays a clip, or with `None` returns to rest. The caller sets the `clip` field to match.
    pub(crate) fn play(&mut self, clip: Option<Key>, options: PlayOptions, library: &dyn Library) {
        let is_under_way = |layer: &Layer| Some(layer.clip) == clip && !layer.is_finished && options.time.is_none();
        let same = self.current.filter(|index| is_under_way(&self.layers[*index]));
        // A loop that is still fading out comes back in stride.
        let fading = || self.layers.iter().position(|layer| is_under_way(layer) && layer.span.looping);
        let next = same.or_else(fading).or_else(|| Some(self.add_layer(clip?, options, library)));
        if let Some(layer) = next.map(|index| &mut self.layers[index]) {
            layer.speed = options.speed;
            if std::mem::replace(&mut layer.looping, options.looping) != options.looping {
                layer.read_asset(library);
            }
        }
        (self.cue.clip, self.is_paused) = (clip, false);
        if same.is_none() && (self.current.or(next).is_some() || options.fade < self.fade_left) {
            (self.current, self.fade_left, self.is_stale) = (next, options.fade, true);
            self.fade(0.0);
        }
    }

    pub(super) fn showing(&self) -> Showing {
        let (speed, looping) = self.playing().map_or((1.0, None), |layer| (layer.speed, layer.looping));
        Showing {
            clip: self.cue.clip,
            speed,
            looping,
            is_paused: self.is_paused,
            time: self.time(),
            fade: self.fade_left,
        }
    }

    /// Plays what a server's animator does.
    pub(super) fn imitate(&mut self, showing: Showing, library: &dyn Library) {
        const SLACK: f64 = 0.1;
        let Showing { clip, speed, looping, is_paused, time, fade } = showing;
        let [speed, time, fade] = [speed.clamp(-1e9, 1e9), time.max(0.0), fade.max(0.0)];
        self.play(clip, PlayOptions { fade, speed, looping, time: None }, library);
        if (self.time() - time).abs() > SLACK || is_paused {
            self.seek(time);
        }
        self.is_paused = is_paused;
    }

    /// Follows the component's fields.
    pub(super) fn take_cue(&mut self, cue: Cue, library: &dyn Library) {
        if std::mem::replace(&mut self.cue, cue).clip != cue.clip {
            let options = PlayOptions { fade: 0.0, speed: 1.0, looping: None, time: Some(cue.start_time) };
            self.play(cue.clip, options, library);
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.is_playing() || (!self.is_paused && self.fade_left > 0.0)
    }

    pub(super) fn advance(&mut self, seconds: f64, mut tell: impl FnMut(News)) {
        for (index, layer) in self.layers.iter_mut().enumerate().filter(|(_, layer)| !layer.is_finished) {
            // A clip that fades out is silent, or a change of gait would double the footsteps.
            let mut tell = |news| {
                if self.current == Some(index) {
                    tell(news);
                }
            };
            let travel = seconds * self.cue.speed * layer.speed;
            layer.is_finished = layer.playhead.advance(&layer.span, travel, |event| {
                tell(News::Event { name: event.name.clone(), clip: layer.name.clone() });
            });
            if layer.is_finished {
                tell(News::Finished { clip: layer.name.clone() });
            }
            self.is_stale |= travel != 0.0;
        }
        self.is_stale |= self.fade_left > 0.0;
        self.fade(seconds);
    }

    /// Finds the entities that a clip moves, unless they are known. The error is for the user.
    pub(crate) fn bind(&mut self, clip: Key, library: &dyn Library, world: &World, root: Key) -> Result<(), String> {
        if self.rigs.get(&clip).is_none_or(Option::is_none) {
            self.rigs.insert(clip, Some(Rig::new(library, clip, world, root)?));
        }
        Ok(())
    }

    /// Shows the present moment, and gives what is newly wrong.
    pub(super) fn show(
        &mut self,
        library: &dyn Library,
        world: &mut World,
        root: Key,
        moved: &mut Vec<Key>,
    ) -> Vec<String> {
        let mut problems = Vec::new();
        for Layer { clip, .. } in &self.layers {
            let bind = || Rig::new(library, *clip, world, root).map_err(|problem| problems.push(problem)).ok();
            self.rigs.entry(*clip).or_insert_with(bind);
        }
        let postures = |layer: &Layer| {
            let time = layer.playhead.key_time(&layer.span);
            self.rigs.get(&layer.clip).into_iter().flatten().flat_map(move |rig| rig.postures(time))
        };
        match &self.layers[..] {
            [only] if only.share == 1.0 => self.puppet.show(world, postures(only), moved),
            layers => {
                let mut blend = Blend::default();
                layers.iter().for_each(|layer| blend.add(postures(layer), layer.share));
                let blended = blend.finish(world);
                self.puppet.show(world, blended, moved);
            }
        }
        self.is_stale = false;
        problems
    }

    /// Has it look for its joints again.
    pub(super) fn unbind(&mut self) {
        self.rigs.clear();
        self.is_stale |= !self.layers.is_empty();
    }

    /// Takes in new versions of its clips, and keeps its place in them.
    pub(super) fn reload(&mut self, library: &dyn Library) {
        self.layers.iter_mut().for_each(|layer| layer.read_asset(library));
        self.unbind();
    }

    fn playing(&self) -> Option<&Layer> {
        self.layers.get(self.current?)
    }

    fn add_layer(&mut self, clip: Key, options: PlayOptions, library: &dyn Library) -> usize {
        if self.layers.len() >= MOST_LAYERS {
            self.layers.sort_by(|a, b| b.share.total_cmp(&a.share));
            let faintest = self.layers.swap_remove(MOST_LAYERS - 1);
            let heir = self.layers.iter().position(|layer| layer.clip == faintest.clip).unwrap_or(0);
            self.layers[heir].share += faintest.share;
        }
        let PlayOptions { speed, looping, time, .. } = options;
        let (name, span) = read_clip(clip, looping, library);
        let playhead = Playhead::starting(time.unwrap_or(0.0), speed * self.cue.speed, &span);
        self.layers.push(Layer { clip, name, span, looping, speed, playhead, share: 0.0, is_finished: false });
        self.layers.len() - 1
    }

    fn fade(&mut self, seconds: f64) {
        if self.fade_left <= seconds + 1e-6 {
            let playing = self.current.map(|index| Layer { share: 1.0, ..self.layers.swap_remove(index) });
            self.layers.clear();
            self.layers.extend(playing);
            (self.current, self.fade_left) = (self.current.map(|_| 0), 0.0);
            return;
        }
        let part = (seconds / self.fade_left) as f32;
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.share += (f32::from(self.current == Some(index)) - layer.share) * part;
        }
        self.fade_left -= seconds;
    }
}

impl Layer {
    fn read_asset(&mut self, library: &dyn Library) {
        (self.name, self.span) = read_clip(self.clip, self.looping, library);
    }
}

fn read_clip(clip: Key, looping: Option<bool>, library: &dyn Library) -> (Name, Span) {
    let span = Span::from_values(&library.values(clip));
    let name = library.info(clip).map(|info| clip_name(&info.name).into()).unwrap_or_default();
    (name, Span { looping: looping.unwrap_or(span.looping), ..span })
}
