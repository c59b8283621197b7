//! How the light of other programs compares with Loam's, on the way in and out.

/// What Blender writes for a sun of strength 1.
pub(crate) const LUX_OF_THE_SUN: f64 = 683.0;

/// Metres at which a lamp of intensity 1 matches the sun. A candela is a lux at one metre.
pub(crate) const LAMP_DISTANCE: f64 = 2.0;

/// Loam has no exposure control, so true daylight would burn everything white.
pub(crate) const BRIGHTEST_SUN: f64 = 2.0;
pub(crate) const BRIGHTEST_LAMP: f64 = 10.0;

/// A lamp with no range ends where it would give this much of the sun's light.
pub(crate) const FAINTEST_LIGHT: f64 = 0.01;
