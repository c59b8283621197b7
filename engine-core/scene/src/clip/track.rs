use glam::{Quat, Vec3, Vec4};

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub node: usize,
    pub channel: Channel,
    pub interpolation: Interpolation,
    /// Seconds: at least one, and none less than the one before.
    pub times: Vec<f32>,
    /// [`Channel::width`] numbers for each key. A cubic key has three times that: the slope per second that leads in,
    /// the value, and the slope that leads out.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Position,
    /// A quaternion's x, y, z and w.
    Rotation,
    Scale,
    /// The weight of the morph target with this index.
    Weight(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    /// Rotations take the shorter arc, at a steady speed.
    Linear,
    /// A Hermite spline.
    Cubic,
}

/// What a track holds at some moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    Position(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Weight(u32, f32),
}

impl Channel {
    pub fn width(self) -> usize {
        match self {
            Self::Position | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Weight(_) => 1,
        }
    }
}

impl Sample {
    /// As a track holds it.
    pub fn append_to(self, values: &mut Vec<f32>) {
        match self {
            Self::Position(vector) | Self::Scale(vector) => values.extend(vector.to_array()),
            Self::Rotation(rotation) => values.extend(rotation.normalize().to_array()),
            Self::Weight(_, weight) => values.push(weight),
        }
    }
}

impl Track {
    /// Before its first key and after its last, a track holds still.
    pub fn sample(&self, time: f32) -> Sample {
        let value = self.value_at(time);
        match self.channel {
            Channel::Position => Sample::Position(value.truncate()),
            Channel::Rotation => Sample::Rotation(rotation(value)),
            Channel::Scale => Sample::Scale(value.truncate()),
            Channel::Weight(target) => Sample::Weight(target, value.x),
        }
    }

    /// The moments at which straight lines must have keys to follow this track.
    pub fn straight_times(&self) -> Vec<f32> {
        const STEPS_BETWEEN_CURVED_KEYS: u8 = 8;
        let mut times = vec![self.times[0]];
        for pair in self.times.windows(2) {
            let between = |step| pair[0] + (pair[1] - pair[0]) * f32::from(step) / f32::from(STEPS_BETWEEN_CURVED_KEYS);
            if self.interpolation == Interpolation::Step || pair[0] == pair[1] {
                // The moment before a jump.
                times.push(pair[1].next_down());
            } else if self.interpolation == Interpolation::Cubic {
                times.extend((1..STEPS_BETWEEN_CURVED_KEYS).map(between));
            }
            times.push(pair[1]);
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// A linear track of what `change` makes of this one's values.
    pub(crate) fn mapped(&self, change: impl Fn(Sample) -> Sample) -> Self {
        let (times, mut values) = (self.straight_times(), Vec::new());
        times.iter().for_each(|time| change(self.sample(*time)).append_to(&mut values));
        Self { node: self.node, channel: self.channel, interpolation: Interpolation::Linear, times, values }
    }

    pub fn is_consistent(&self) -> bool {
        !self.times.is_empty()
            && self.times.is_sorted()
            && self.values.len() == self.times.len() * self.values_per_key() * self.channel.width()
            && self.times.iter().chain(&self.values).all(|number| number.is_finite())
    }

    fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    fn value(&self, index: usize) -> Vec4 {
        let (mut numbers, width) = ([0.0; 4], self.channel.width());
        numbers[..width].copy_from_slice(&self.values[index * width..][..width]);
        numbers.into()
    }

    fn value_at(&self, time: f32) -> Vec4 {
        let at_key = |key: usize| self.value(key * self.values_per_key() + self.values_per_key() / 2);
        let next = self.times.partition_point(|key_time| *key_time <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return at_key(next.saturating_sub(1));
        }
        let (from, to, seconds) = (at_key(next - 1), at_key(next), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / seconds;
        match (self.interpolation, self.channel) {
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (self.value(next * 3 - 1) * seconds, self.value(next * 3) * seconds);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
            }
            (_, Channel::Rotation) => rotation(from).slerp(rotation(to), t).into(),
            _ => from.lerp(to, t),
        }
    }
}

fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}
