//! The outline of a sound. It is gathered as the sound is decoded, so a long one takes no more memory than a short one.

use crate::DecodeError;
use crate::sound::decode;

pub struct Waveform {
    pub seconds: f64,
    /// Samples a second.
    pub rate: u32,
    /// For each channel, the lowest and highest sample of each of up to 2,048 equal stretches. Full level is 1.
    pub channels: Vec<Vec<[f32; 2]>>,
}

const MOST_STRETCHES: usize = 2048;

impl Waveform {
    /// Of the bytes of a sound's file.
    pub fn of(file: &[u8]) -> Result<Self, DecodeError> {
        let (mut outlines, mut planes) = (Vec::<Outline>::new(), Vec::<Vec<f32>>::new());
        let (seconds, rate) = decode(file, |samples| {
            samples.copy_to_vecs_planar(&mut planes);
            outlines.resize_with(outlines.len().max(planes.len()), Outline::default);
            for (outline, plane) in outlines.iter_mut().zip(&planes) {
                plane.iter().for_each(|sample| outline.add(*sample));
            }
        })?;
        Ok(Self { seconds, rate, channels: outlines.into_iter().map(|outline| outline.stretches).collect() })
    }
}

/// Not every file says how long it is, so the stretches double in length whenever there are too many.
#[derive(Default)]
struct Outline {
    stretches: Vec<[f32; 2]>,
    samples: usize,
    doublings: u32,
}

impl Outline {
    fn add(&mut self, sample: f32) {
        let sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        if self.samples >> self.doublings == MOST_STRETCHES {
            let pairs = self.stretches.as_chunks::<2>().0.iter();
            self.stretches = pairs.map(|[a, b]| [a[0].min(b[0]), a[1].max(b[1])]).collect();
            self.doublings += 1;
        }
        match self.stretches.get_mut(self.samples >> self.doublings) {
            Some([lowest, highest]) => (*lowest, *highest) = (lowest.min(sample), highest.max(sample)),
            None => self.stretches.push([sample; 2]),
        }
        self.samples += 1;
    }
}
