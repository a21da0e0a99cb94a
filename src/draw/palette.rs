//! Each theme's colours. Neighbours in a list differ in lightness or along blue–orange, which
//! every common colour blindness keeps.

use crate::request::{Colormap, Look, Theme};
use crate::scene::{Color, Dash, Pen};

/// What tells lines apart in print, and elsewhere once the colours run out.
const DASHES: [Dash; 6] = [
    &[],
    &[3.0, 2.2],
    &[0.1, 2.0],
    &[5.0, 2.0, 0.1, 2.0],
    &[7.0, 2.5],
    &[1.4, 2.0],
];
pub const DASHED: Dash = &[3.0, 3.5];

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    theme: Theme,
    colormap: Option<Colormap>,
    pub paper: Color,
    pub ink: Color,
    pub muted: Color,
    pub grid: Color,
    pub curve: Color,
    /// The minimum's marker, and the darker shade of its line and label.
    pub star: Color,
    pub best: Color,
    accents: [Color; 6],
    /// From the bottom of a map to the top.
    heights: [Color; 4],
}

impl Palette {
    pub fn of(look: &Look) -> Self {
        let (basics, accents, heights) = match look.theme {
            Theme::Light => (
                [
                    0xffffff, 0x1c2330, 0x5b6575, 0xe7eaef, 0x0b8a5c, 0xffbe1a, 0xc77c00,
                ],
                [0xd7301f, 0x1f4fc4, 0x8b2f9e, 0x6b4312, 0x00707f, 0xc2357f],
                [0xfffbe0, 0xcfecc9, 0x8ccfcb, 0x5c9fce],
            ),
            Theme::Dark => (
                [
                    0x14181f, 0xeef1f6, 0xa3adbd, 0x29303c, 0x3ddc97, 0xffc933, 0xffc933,
                ],
                [0xff6b5b, 0x8dbbff, 0xe0a3ff, 0xe8cfa6, 0x5fe3e8, 0xff9cc7],
                [0x2f7f78, 0x265d73, 0x223f62, 0x1d2440],
            ),
            Theme::Print => (
                [
                    0xffffff, 0x000000, 0x444444, 0xe2e2e2, 0x000000, 0xffffff, 0x000000,
                ],
                [0x000000, 0x333333, 0x000000, 0x333333, 0x000000, 0x333333],
                [0xffffff, 0xececec, 0xd6d6d6, 0xbbbbbb],
            ),
        };
        let [paper, ink, muted, grid, curve, star, best] = basics.map(Color::hex);
        let (accents, heights) = (accents.map(Color::hex), heights.map(Color::hex));
        Self {
            theme: look.theme,
            colormap: look.colormap,
            paper,
            ink,
            muted,
            grid,
            curve,
            star,
            best,
            accents,
            heights,
        }
    }

    pub fn is_print(&self) -> bool {
        self.theme == Theme::Print
    }

    /// The pen of the `index`th mark or path.
    pub fn accent(&self, index: usize, width: f64) -> Pen {
        let dash = if self.is_print() {
            index
        } else {
            index / self.accents.len()
        };
        Pen {
            color: self.accents[index % self.accents.len()],
            width,
            dash: DASHES[dash % DASHES.len()],
        }
    }

    /// The pen of the `index`th cost in one panel. Red is left to the marks.
    pub fn cost(&self, index: usize, width: f64) -> Pen {
        if index == 0 {
            Pen::solid(self.curve, width)
        } else {
            self.accent([2, 1, 3, 5, 4][(index - 1) % 5], width)
        }
    }

    /// The colour of a map's band, `share` of the way up.
    pub fn band(&self, share: f64) -> Color {
        self.colormap.map_or_else(
            || ramp(&self.heights, share),
            |colormap| mapped(colormap, share),
        )
    }

    /// The colour of a surface, which is stronger than a map's since no text lies on it.
    pub fn relief(&self, share: f64) -> Color {
        let own = match self.theme {
            Theme::Light => [0xf7f3b0, 0x8fd6a8, 0x2fa3b8, 0x2b56a3],
            Theme::Dark => [0xd8f0a0, 0x4cc5a0, 0x2b8bb5, 0x4252a8],
            Theme::Print => [0xffffff, 0xdddddd, 0xb0b0b0, 0x808080],
        };
        self.colormap.map_or_else(
            || ramp(&own.map(Color::hex), share),
            |colormap| mapped(colormap, share),
        )
    }

    /// Whichever of near-black and white reads better on both of two colours.
    pub fn legible_on(&self, one: Color, other: Color) -> Color {
        let (dark, light) = (
            if self.is_print() {
                Color::BLACK
            } else {
                Color::hex(0x14202e)
            },
            Color::WHITE,
        );
        let worst = |ink: Color| ink.contrast(one).min(ink.contrast(other));
        if worst(dark) >= worst(light) {
            dark
        } else {
            light
        }
    }
}

fn ramp(stops: &[Color; 4], share: f64) -> Color {
    let position = share.clamp(0.0, 1.0) * 3.0;
    let below = (position as usize).min(2);
    stops[below].mix(stops[below + 1], position - below as f64)
}

fn mapped(colormap: Colormap, share: f64) -> Color {
    let gradient = match colormap {
        Colormap::Viridis => colorous::VIRIDIS,
        Colormap::Cividis => colorous::CIVIDIS,
        Colormap::Magma => colorous::MAGMA,
        Colormap::Inferno => colorous::INFERNO,
        Colormap::Plasma => colorous::PLASMA,
        Colormap::Turbo => colorous::TURBO,
        Colormap::Blues => colorous::BLUES,
        Colormap::Greens => colorous::GREENS,
        Colormap::Oranges => colorous::ORANGES,
        Colormap::Purples => colorous::PURPLES,
        Colormap::Reds => colorous::REDS,
        Colormap::Greys => colorous::GREYS,
    };
    Color {
        rgb: gradient.eval_continuous(share.clamp(0.0, 1.0)).as_array(),
        alpha: 255,
    }
}
