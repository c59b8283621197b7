//! Which sounds are playing. They are timed by the step, so a game behaves the same with or without a sound device.

use loam_scene::builtin::SOUND;
use loam_scene::sound::{SoundChange, Voice, VoiceId};
use loam_scene::{Entity, Key, Library, Record, Transform, Value, World};
use rustc_hash::FxHashMap;

use super::{Cue, Play, STEP_SECONDS};
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Sounds {
    playing: Vec<Playing>,
    /// The `Sound` components that are on, so that `autoplay` acts once each time one is switched on.
    switched_on: FxHashMap<EntityHandle, Vec<Key>>,
    changes: Vec<SoundChange>,
    next_id: u64,
}

struct Playing {
    id: VoiceId,
    world: Key,
    /// The component that it follows, unless it was started by `world:PlaySound`.
    component: Option<ComponentHandle>,
    /// What `Play` is to be told; `None` once it has been.
    start: Option<(Key, bool)>,
    voice: Voice,
    /// Of the recording, at its own speed. It is infinite for a loop.
    seconds_left: f64,
}

/// Beyond this many, the oldest sound that does not loop makes way.
const MOST_VOICES: usize = 128;
/// Changes that nobody takes, as in a headless run, are dropped beyond this many.
const MOST_CHANGES: usize = 4096;

impl Sounds {
    pub(super) fn take_changes(&mut self) -> Vec<SoundChange> {
        std::mem::take(&mut self.changes)
    }

    /// Starts and stops the sounds of an entity that was edited, or has gone.
    pub(super) fn examine(
        &mut self,
        library: &dyn Library,
        handle: EntityHandle,
        entity: Option<&Entity>,
        is_active: &dyn Fn() -> bool,
    ) {
        let components = entity.iter().flat_map(|entity| &entity.components);
        let on = Vec::from_iter(
            components.filter(|component| component.class == SOUND.id && component.is_enabled() && is_active()),
        );
        let was_on = self.switched_on.remove(&handle).unwrap_or_default();
        for &key in was_on.iter().filter(|key| on.iter().all(|component| component.key != **key)) {
            self.stop_where(|playing| playing.component == Some(ComponentHandle { entity: handle, key }));
        }
        for component in
            on.iter().filter(|it| !was_on.contains(&it.key) && SOUND.value(&it.values, "autoplay") == true.into())
        {
            self.start_component(library, ComponentHandle { entity: handle, key: component.key }, &component.values);
        }
        self.switched_on.extend((!on.is_empty()).then(|| (handle, on.iter().map(|component| component.key).collect())));
    }

    pub(super) fn silence(&mut self, world: Key) {
        self.stop_where(|playing| playing.world == world);
        self.switched_on.retain(|entity, _| entity.world != world);
    }

    fn start_component(&mut self, library: &dyn Library, component: ComponentHandle, values: &Record) {
        self.stop_where(|playing| playing.component == Some(component));
        if let Some(sound) = SOUND.value(values, "sound").as_asset() {
            let is_looping = SOUND.value(values, "looping") == true.into();
            let silent = Voice { volume: 0.0, pitch: 1.0, place: None, is_paused: false };
            self.start(library, component.entity.world, Some(component), (sound, is_looping), silent);
        }
    }

    fn start(
        &mut self,
        library: &dyn Library,
        world: Key,
        component: Option<ComponentHandle>,
        start: (Key, bool),
        voice: Voice,
    ) {
        if self.playing.len() >= MOST_VOICES {
            let oldest =
                self.playing.iter().find(|playing| playing.seconds_left.is_finite()).unwrap_or(&self.playing[0]).id;
            self.stop_where(|playing| playing.id == oldest);
        }
        let seconds = library.values(start.0).get("seconds").and_then(Value::as_number).unwrap_or_default();
        self.next_id += 1;
        let (id, seconds_left) = (VoiceId(self.next_id), if start.1 { f64::INFINITY } else { seconds });
        self.playing.push(Playing { id, world, component, start: Some(start), voice, seconds_left });
    }

    fn stop_where(&mut self, is_over: impl Fn(&Playing) -> bool) {
        let stopped = self.playing.extract_if(.., |playing| is_over(playing)).filter(|playing| playing.start.is_none());
        self.changes.extend(stopped.map(|playing| SoundChange::Stop(playing.id)));
    }
}

impl Play {
    /// Plays a `Sound` component from its start, if it is on.
    pub(crate) fn play_component(&self, vm: &Vm, component: ComponentHandle) -> Outcome<()> {
        let (values, sounds) = (component.resolve(vm)?.values, &mut *self.sounds.borrow_mut());
        if sounds.switched_on.get(&component.entity).is_some_and(|on| on.contains(&component.key))
            && !self.network.is_replaying()
        {
            self.pass_on(component, Cue::Playing(true));
            sounds.start_component(&*self.assets, component, &values);
        }
        Ok(())
    }

    pub(crate) fn stop_component(&self, component: ComponentHandle) {
        if self.is_sounding(component) {
            self.pass_on(component, Cue::Playing(false));
        }
        self.sounds.borrow_mut().stop_where(|playing| playing.component == Some(component));
    }

    pub(crate) fn is_sounding(&self, component: ComponentHandle) -> bool {
        self.sounds.borrow().playing.iter().any(|playing| playing.component == Some(component))
    }

    pub(crate) fn play_once(&self, world: Key, sound: Key, voice: Voice) {
        if !self.network.is_replaying() {
            self.pass_on_sound(world, sound, voice);
            self.sounds.borrow_mut().start(&*self.assets, world, None, (sound, false), voice);
        }
    }

    pub(super) fn update_sounds(&self, vm: &Vm) {
        if self.sounds.borrow().playing.is_empty() {
            return;
        }
        let ears = self.camera().map(|(matrix, _)| Transform::IDENTITY.refitted(matrix.as_daffine3()).0);
        let Sounds { playing, changes, .. } = &mut *self.sounds.borrow_mut();
        if changes.len() > MOST_CHANGES {
            changes.clear();
        }
        changes.extend(ears.map(|ears| SoundChange::Listener(ears.position, ears.rotation)));
        for sound in playing.iter_mut() {
            let followed =
                sound.component.and_then(|it| vm.read(sound.world, |world| voice_of(world, it)).ok().flatten());
            let voice = Voice { is_paused: self.is_paused(sound.world), ..followed.unwrap_or(sound.voice) };
            match sound.start.take() {
                Some((asset, is_looping)) => {
                    changes.push(SoundChange::Play { id: sound.id, sound: asset, is_looping, voice })
                }
                None => changes.extend((voice != sound.voice).then_some(SoundChange::Change(sound.id, voice))),
            }
            sound.voice = voice;
            sound.seconds_left -= if voice.is_paused { 0.0 } else { STEP_SECONDS * f64::from(voice.pitch) };
        }
        // One that has run its length ends by itself, so that a late start does not clip it.
        playing.retain(|sound| sound.seconds_left > 0.0);
    }
}

fn voice_of(world: &World, handle: ComponentHandle) -> Option<Voice> {
    let values = &world.entity(handle.entity.key)?.component(handle.key)?.values;
    let number = |name| SOUND.value(values, name).as_number().unwrap_or_default() as f32;
    let position = || world.world_matrix(Some(handle.entity.key)).translation.as_vec3();
    let place = (SOUND.value(values, "positional") == true.into()).then(|| (position(), number("range")));
    Some(Voice { volume: number("volume"), pitch: number("pitch"), place, is_paused: false })
}
