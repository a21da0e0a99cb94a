//! sRGB colours with opacity.

use std::str::FromStr;

use color::{Oklab, Srgb};

use crate::request::error::{Error, Result, refuse};

/// An sRGB colour. Written as in CSS: `navy`, `#003359`, `rgb(0 51 89)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub(crate) rgb: [u8; 3],
    pub(crate) alpha: u8,
}

impl Color {
    pub(crate) const WHITE: Self = Self::hex(0xffffff);
    pub(crate) const BLACK: Self = Self::hex(0x000000);

    /// An opaque colour from its code, such as `0x003359`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self {
            rgb: [red, green, blue],
            alpha: u8::MAX,
        }
    }

    /// As CSS writes it, without its opacity.
    pub(crate) fn css(self) -> String {
        let [red, green, blue] = self.rgb;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub(crate) fn with_opacity(self, opacity: f64) -> Self {
        Self {
            alpha: (opacity * 255.0).round() as u8,
            ..self
        }
    }

    pub(crate) fn opacity(self) -> f64 {
        f64::from(self.alpha) / 255.0
    }

    /// `share` of the way to `other`.
    pub(crate) fn mix(self, other: Self, share: f64) -> Self {
        let mut rgb = self.rgb;
        for (channel, toward) in rgb.iter_mut().zip(other.rgb) {
            let mixed = f64::from(*channel) * (1.0 - share) + f64::from(toward) * share;
            *channel = (mixed + 0.5) as u8;
        }
        Self { rgb, ..self }
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub(crate) fn contrast(self, other: Self) -> f64 {
        const FLARE: f64 = 0.05;
        let [a, b] = [self, other].map(|color| color.luminance() + FLARE);
        a.max(b) / a.min(b)
    }

    /// How unlike two colours look: their distance in Oklab, where black to white is 1.
    pub(crate) fn distance(self, other: Self) -> f64 {
        let [a, b] = [self, other].map(|color| color.opaque().convert::<Oklab>());
        a.difference(b).into()
    }

    fn luminance(self) -> f64 {
        self.opaque().relative_luminance().into()
    }

    fn opaque(self) -> color::OpaqueColor<Srgb> {
        let [red, green, blue] = self.rgb;
        color::OpaqueColor::from_rgb8(red, green, blue)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Ok(parsed) = color::parse_color(text.trim()) else {
            refuse!("'{text}' is not a CSS colour, such as navy or '#003359'")
        };
        let color::Rgba8 { r, g, b, a } = parsed.to_alpha_color::<Srgb>().to_rgba8();
        Ok(Self {
            rgb: [r, g, b],
            alpha: a,
        })
    }
}
