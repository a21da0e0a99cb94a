//! sRGB colours with opacity.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub rgb: [u8; 3],
    pub alpha: u8,
}

impl Color {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const BLACK: Self = Self::hex(0x000000);

    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self {
            rgb: [red, green, blue],
            alpha: 255,
        }
    }

    pub fn with_opacity(self, opacity: f64) -> Self {
        Self {
            alpha: (opacity * 255.0).round() as u8,
            ..self
        }
    }

    pub fn opacity(self) -> f64 {
        f64::from(self.alpha) / 255.0
    }

    /// `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f64) -> Self {
        let channel = |i: usize| {
            (f64::from(self.rgb[i]) * (1.0 - share) + f64::from(other.rgb[i]) * share + 0.5) as u8
        };
        Self {
            rgb: [0, 1, 2].map(channel),
            ..self
        }
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f64 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.rgb.map(|channel| match f64::from(channel) / 255.0 {
            dark if dark <= 0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}
