//! Clips, particles and sounds run on each client. What the server does to them is passed on.

use loam_scene::Key;
use loam_scene::builtin::SOUND;
use loam_scene::sound::Voice;

use super::Role;
use super::protocol::{Cue, Event, OneShot};
use super::server::Audience;
use crate::api::ComponentHandle;
use crate::effects::Motion;
use crate::game::Play;
use crate::vm::{Outcome, Vm};

impl Play {
    /// Has the clients that see the component do the same.
    pub(crate) fn pass_on(&self, component: ComponentHandle, cue: Cue) {
        if self.network.role() == Role::Server {
            let ComponentHandle { entity, key } = component;
            self.notify(entity.world, Audience::Seeing(entity.key), &Event::Cue(((entity.key, key), cue)));
        }
    }

    pub(in crate::game) fn pass_on_sound(&self, world: Key, sound: Key, voice: Voice) {
        if self.network.role() == Role::Server {
            let audience = voice.place.map_or(Audience::All, |(position, range)| Audience::Within(position, range));
            self.notify(world, audience, &Event::Sound(OneShot { sound, voice }));
        }
    }

    /// Does what the server passed on, if the component is here to do it.
    pub(super) fn take_cue(&self, vm: &Vm, component: ComponentHandle, cue: Cue) -> Outcome<()> {
        let is_sound = component.resolve(vm)?.class == SOUND.id;
        match cue {
            Cue::Playing(true) if is_sound => self.play_component(vm, component)?,
            Cue::Playing(false) if is_sound => self.stop_component(component),
            Cue::Playing(is_on) => self.switch_effect(component, is_on),
            Cue::Particles(Some(count)) => self.emit(component, count.min(loam_scene::billboards::MOST_PER_EMITTER))?,
            Cue::Particles(None) => drop(self.effect(component, Motion::clear)),
            Cue::Clip(showing) => {
                self.with_animator(vm, component, |animator, _, library| animator.imitate(showing, library))?;
            }
        }
        Ok(())
    }
}
