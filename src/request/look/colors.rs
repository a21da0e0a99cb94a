//! The user's colours.

use std::str::FromStr;

use crate::request::error::{Error, Result, refuse};
use crate::request::items;
use crate::request::srgb::Color;

/// Reads CSS colours separated by commas, such as `navy,#c4071b,rgb(0, 101, 189)`.
pub fn colors(text: &str) -> Result<Vec<Color>> {
    items(text).map(str::parse).collect()
}

macro_rules! colormaps {
    ($($value:ident = $name:literal,)+) => {
        /// Colours for heights, in place of the theme's. Written as a name, or as CSS colours.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Colormap {
            $(#[doc = concat!("`", $name, "`")] $value,)+
            /// Evenly spaced, lowest first. A lone colour is the highest, and fades to the paper.
            Colors(Vec<Color>),
        }

        const NAMED: &[(&str, Colormap)] = &[$(($name, Colormap::$value)),+];
    };
}

colormaps! {
    Viridis = "viridis",
    Cividis = "cividis",
    Magma = "magma",
    Inferno = "inferno",
    Plasma = "plasma",
    Turbo = "turbo",
    Blues = "blues",
    Greens = "greens",
    Oranges = "oranges",
    Purples = "purples",
    Reds = "reds",
    Greys = "greys",
}

impl FromStr for Colormap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        for (name, colormap) in NAMED {
            if name.eq_ignore_ascii_case(text.trim()) {
                return Ok(colormap.clone());
            }
        }
        match colors(text) {
            Ok(colors) => Ok(Self::Colors(colors)),
            Err(error) if text.contains([',', '#']) => Err(error),
            Err(_) => {
                let names: Vec<&str> = NAMED.iter().map(|(name, _)| *name).collect();
                refuse!("use CSS colours, or one of {}", names.join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_css_colour_is_read() {
        let read = colors("Navy, #c4071b,rgb(0, 101, 189),hsl(120 100% 25%),#fa0").unwrap();
        let expected = [0x000080, 0xc4071b, 0x0065bd, 0x008000, 0xffaa00];
        assert_eq!(read, expected.map(Color::hex));
        assert!(colors("navy,").is_err());
        assert!("jet".parse::<Colormap>().is_err());
    }
}
