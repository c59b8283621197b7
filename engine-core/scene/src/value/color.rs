/// Red, green and blue as a colour picker shows them (sRGB, 0 to 1), and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);

    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self([red, green, blue, 1.0])
    }

    pub fn from_linear([red, green, blue, alpha]: [f32; 4]) -> Self {
        let encode = |c: f32| match c {
            1.0 => c,
            ..=0.003_130_8 => c * 12.92,
            _ => 1.055 * c.powf(1.0 / 2.4) - 0.055,
        };
        Self([encode(red), encode(green), encode(blue), alpha])
    }

    pub fn to_linear(self) -> [f32; 4] {
        let decode = |c: f32| match c {
            1.0 => c,
            ..=0.040_45 => c / 12.92,
            _ => ((c + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue, alpha] = self.0;
        [decode(red), decode(green), decode(blue), alpha]
    }
}
