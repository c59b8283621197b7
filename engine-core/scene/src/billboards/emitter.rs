//! An emitter with its living particles.
//!
//! Each particle is born at its own moment within a step, where the emitter then was, and its random numbers follow
//! from its place in the order of births. So long steps and short ones give the same particles.

use glam::{Affine3A, Vec3};

use super::Settings;
use super::birth::{Flight, Particle, scale_of};
use crate::Bounds;
use crate::draw::{Cloud, Speck};

pub struct Emitter {
    settings: Settings,
    seed: u64,
    particles: Vec<Particle>,
    /// How many were due so far, one by one and in bursts.
    births: [u64; 2],
    /// `None` while it does not emit.
    run: Option<Run>,
    /// The entity's world matrix at the last step.
    matrix: Option<Affine3A>,
}

#[derive(Clone, Copy, Default)]
struct Run {
    has_begun: bool,
    /// Seconds into the cycle.
    time: f64,
    /// How near the next particle is to being due, from 0 to 1.
    owed: f64,
}

/// Some seconds in which the emitter moves evenly, and how many more particles may be born in them.
struct Step {
    from: Affine3A,
    to: Affine3A,
    seconds: f64,
    room: usize,
}

const STEADY: usize = 0;
const IN_BURSTS: usize = 1;
/// Keeps what is due at the very end of a step from depending on rounding.
const SLACK: f64 = 1e-9;
const LONGEST_STEP: f64 = 7200.0;
/// Any large odd number, so that emitters with neighbouring seeds share no particles.
const SEED_SPACING: u64 = 0xd6e8_feb8_6659_fd93;

impl Emitter {
    /// It waits for [`Emitter::play`].
    pub fn new(settings: Settings, seed: u64) -> Self {
        Self { settings, seed, particles: Vec::new(), births: [0; 2], run: None, matrix: None }
    }

    /// At a moment that is typical of it: settled if it loops, and otherwise in full flight. It is left emitting.
    pub fn typical(settings: Settings, seed: u64, matrix: Affine3A, allowance: &mut usize) -> Self {
        let life = f64::from(settings.lifetime.middle);
        let last_birth = if settings.rate > 0.0 { settings.duration.min(life) * 0.7 } else { 0.0 };
        let is_steady = settings.is_looping && settings.rate > 0.0;
        let seconds = if is_steady { settings.longest_life() } else { last_birth + life * 0.3 };
        let mut emitter = Self::new(settings, seed);
        emitter.run = Some(Run::default());
        emitter.pass(matrix, seconds, allowance);
        emitter
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The living keep what they were born with. A change of space ends them.
    pub fn configure(&mut self, settings: Settings) {
        if settings.is_local != self.settings.is_local {
            self.clear();
        }
        self.settings = settings;
    }

    /// Starts a cycle at the next step, unless it is looping already.
    pub fn play(&mut self) {
        if !(self.settings.is_looping && self.is_emitting()) {
            self.run = Some(Run::default());
        }
    }

    pub fn stop(&mut self) {
        self.run = None;
    }

    /// It also forgets where it was, so that a jump leaves no trail.
    pub fn clear(&mut self) {
        (self.particles, self.matrix) = (Vec::new(), None);
    }

    pub fn is_emitting(&self) -> bool {
        self.run.is_some()
    }

    pub fn count(&self) -> usize {
        self.particles.len()
    }

    /// Each birth uses up one of the `allowance`, which emitters share.
    pub fn emit(&mut self, count: usize, matrix: Affine3A, allowance: &mut usize) {
        self.with_room(matrix, matrix, 0.0, allowance, |emitter, step| {
            emitter.give_birth(step, IN_BURSTS, count as u64, |_| 0.0);
        });
    }

    /// `matrix` is where the entity is by the end of these seconds.
    pub fn advance(&mut self, matrix: Affine3A, seconds: f64, allowance: &mut usize) {
        if self.run.is_some_and(|run| !run.has_begun) {
            self.matrix = None;
            if self.settings.is_prewarmed && self.settings.is_looping {
                self.pass(matrix, self.settings.longest_life(), allowance);
            }
        }
        self.pass(matrix, seconds, allowance);
    }

    /// The material is for the caller to fill in.
    pub fn cloud(&self, matrix: Affine3A) -> Cloud {
        let Settings { coat, stretch, sizes, colors, has_random_frames, is_local, .. } = &self.settings;
        let to_world = if *is_local { matrix } else { Affine3A::IDENTITY };
        let (origin, scale, frames) = (Vec3::from(matrix.translation), scale_of(&to_world), coat.frames());
        let mut bounds = Bounds::point(origin);
        let mut specks = Vec::with_capacity(self.particles.len());
        for particle in &self.particles {
            let life = particle.age / particle.lifetime;
            let speck = Speck {
                position: to_world.transform_point3(particle.position),
                size: particle.size * sizes.at(life) * scale,
                streak: to_world.transform_vector3(particle.velocity) * *stretch,
                angle: particle.angle + particle.spin * particle.age,
                color: (particle.color * colors.at(life)).into(),
                frame: ((if *has_random_frames { particle.lot } else { life } * frames as f32) as u32).min(frames - 1),
                lot: particle.lot,
            };
            let reach = speck.streak.abs() + speck.size;
            if (speck.position + reach).is_finite() {
                bounds = bounds.union(Bounds { min: speck.position - reach, max: speck.position + reach });
                specks.push(speck);
            }
        }
        Cloud { coat: *coat, origin, bounds, specks }
    }

    fn pass(&mut self, matrix: Affine3A, seconds: f64, allowance: &mut usize) {
        let (from, seconds) = (self.matrix.replace(matrix).unwrap_or(matrix), seconds.clamp(0.0, LONGEST_STEP));
        let flight = Flight::new(seconds, self.gravity(&matrix), self.settings.drag);
        self.particles.retain_mut(|particle| particle.fly(&flight));
        if self.particles.len() < self.particles.capacity() / 4 {
            self.particles.shrink_to(self.particles.len() * 2);
        }
        self.with_room(from, matrix, seconds, allowance, Self::emit_what_is_due);
    }

    fn with_room(
        &mut self,
        from: Affine3A,
        to: Affine3A,
        seconds: f64,
        allowance: &mut usize,
        act: impl FnOnce(&mut Self, &mut Step),
    ) {
        let room = self.settings.most.saturating_sub(self.particles.len()).min(*allowance);
        let mut step = Step { from, to, seconds, room };
        act(self, &mut step);
        *allowance -= room - step.room;
    }

    fn emit_what_is_due(&mut self, step: &mut Step) {
        let Some(Run { has_begun, time, owed }) = self.run else { return };
        let Settings { rate, burst, duration, is_looping, .. } = self.settings;
        let (time, seconds) = (time.min(duration), step.seconds);
        let cycles = if is_looping { ((time + seconds) / duration + SLACK) as u64 } else { 0 };
        if burst > 0 {
            // Where room is short it goes to the latest bursts, since the earliest may be over by the end of the step.
            let first = (cycles + 1).saturating_sub(step.room.div_ceil(burst) as u64).max(u64::from(has_begun));
            for cycle in first..=cycles {
                self.give_birth(step, IN_BURSTS, burst as u64, |_| cycle as f64 * duration - time);
            }
        }
        let due = owed + rate * if is_looping { seconds } else { seconds.min(duration - time) };
        let count = (due + SLACK).floor();
        self.give_birth(step, STEADY, count as u64, |index| (index as f64 + 1.0 - owed) / rate);
        let time = time + seconds - cycles as f64 * duration;
        self.run = (is_looping || time < duration - SLACK).then_some(Run { has_begun: true, time, owed: due - count });
    }

    /// `moment_of` gives the seconds into the step at which each is due. Where room is short, an even sample is born.
    fn give_birth(&mut self, step: &mut Step, series: usize, count: u64, moment_of: impl Fn(u64) -> f64) {
        let (first, born) = (self.births[series], count.min(step.room as u64));
        self.births[series] = first.wrapping_add(count);
        step.room -= born as usize;
        let (settings, gravity) = (&self.settings, self.gravity(&step.to));
        let [from, to] = [step.from, step.to].map(|it| if settings.is_local { Affine3A::IDENTITY } else { it });
        let carried = Vec3::from(to.translation - from.translation) * settings.inherited_velocity;
        let carried = carried / (step.seconds as f32).max(1e-6);
        for index in (0..born).map(|taken| (u128::from(taken) * u128::from(count) / u128::from(born)) as u64) {
            let moment = moment_of(index).clamp(0.0, step.seconds);
            let share = if step.seconds > 0.0 { (moment / step.seconds) as f32 } else { 1.0 };
            let matrix = Affine3A {
                matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * share,
                translation: from.translation.lerp(to.translation, share),
            };
            let number = (first.wrapping_add(index) << 1) | series as u64;
            let mut particle = Particle::new(settings, &matrix, self.seed.wrapping_mul(SEED_SPACING) ^ number);
            particle.velocity += carried;
            if particle.fly(&Flight::new(step.seconds - moment, gravity, settings.drag)) {
                self.particles.push(particle);
            }
        }
    }

    /// In the space that the particles move in. It grows with the entity, so that a scaled effect keeps its shape.
    fn gravity(&self, matrix: &Affine3A) -> Vec3 {
        let gravity = self.settings.gravity * scale_of(matrix);
        if !self.settings.is_local {
            return gravity;
        }
        let along = |axis: glam::Vec3A| gravity.dot(axis.into()) / axis.length_squared().max(1e-12);
        Vec3::from([matrix.x_axis, matrix.y_axis, matrix.z_axis].map(along))
    }
}
