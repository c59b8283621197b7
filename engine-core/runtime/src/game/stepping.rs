//! A step goes: input and clicks, animation and its events, `OnUpdate`, timers and messages, agents, physics and its
//! callbacks, the messages that those sent.

use crate::{Game, System};

/// How much time one step covers, before the time scale.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;

impl Game {
    pub fn step(&mut self) {
        self.play.profiler.record_step(|| {
            self.run_systems();
            self.vm.lua.used_memory()
        });
    }

    fn run_systems(&self) {
        let (vm, play) = (&self.vm, &self.play);
        vm.debugging().inspect(|debugging| debugging.begin_step(vm));
        play.input.borrow_mut().begin_step();
        let seconds = play.schedule.borrow_mut().advance();
        play.router.begin_step();
        play.age_states(seconds);
        play.cast.borrow_mut().offspring = 0;
        play.worlds.borrow_mut().debug_shapes.iter_mut().for_each(|shapes| shapes.age(seconds));
        play.begin_network_step(vm, seconds);
        play.profiler.in_system(System::Scripts, || play.update_interface(vm));
        play.fire_click(vm);
        play.profiler.in_system(System::Animation, || play.animate(vm, seconds));
        play.update_scripts(vm, seconds);
        play.catch_up(vm);
        play.profiler.in_system(System::Navigation, || play.navigate(vm, seconds as f32));
        play.profiler.in_system(System::TimersAndMessages, || play.expire_states(vm));
        play.before_physics(vm);
        play.profiler.in_system(System::Physics, || play.simulate(vm, seconds as f32));
        play.after_physics();
        play.catch_up(vm);
        play.profiler.in_system(System::Particles, || play.update_effects(vm, seconds));
        play.profiler.in_system(System::Sound, || play.update_sounds(vm));
        play.end_network_step();
        play.worlds.borrow_mut().sweep();
    }
}
