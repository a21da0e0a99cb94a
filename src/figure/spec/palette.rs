//! Each theme's colours, and the user's in their place.
//!
//! A theme's lines differ in lightness as well as hue, so that colour blindness keeps them apart.

use crate::figure::spec::{Dash, Pen};
use crate::request::{Color, Colormap, Look, MOST_COLORS, Theme};

/// What tells lines apart in print, and elsewhere once the colours run out.
pub const DASHES: [Dash; 6] = [
    &[],
    &[3.0, 2.2],
    &[0.1, 2.0],
    &[5.0, 2.0, 0.1, 2.0],
    &[7.0, 2.5],
    &[1.4, 2.0],
];
pub const DASHED: Dash = &[3.0, 3.5];
/// Longer than any other line's, so that an overlay is known without its colour.
const OVERLAY_DASHES: [Dash; 4] = [
    &[6.0, 3.0],
    &[8.0, 2.5, 0.1, 2.5],
    &[12.0, 3.0],
    &[8.0, 2.5, 0.1, 2.5, 0.1, 2.5],
];
const ACCENTS: usize = 6;
/// Colours nearer than this in Oklab would be taken for each other.
const ALIKE: f64 = 0.12;
/// A lone colour for heights starts from this tint of itself.
const FAINTEST: f64 = 0.04;
const NEAR_BLACK: Color = Color::hex(0x14202e);

struct Scheme {
    paper: u32,
    ink: u32,
    muted: u32,
    grid: u32,
    curve: u32,
    star: u32,
    best: u32,
    accents: [u32; ACCENTS],
    /// For the user's own lines, and nothing else.
    overlays: [u32; 3],
    /// From the bottom to the top. A surface's are stronger than a map's, as no text lies on it.
    bands: [u32; 4],
    surface: [u32; 4],
}

const LIGHT: Scheme = Scheme {
    paper: 0xffffff,
    ink: 0x1c2330,
    muted: 0x5b6575,
    grid: 0xe7eaef,
    curve: 0x0b8a5c,
    star: 0xffbe1a,
    best: 0xc77c00,
    accents: [0xcc2a14, 0x2146c0, 0x8a0f72, 0x4d2e12, 0x1b89e5, 0xa361a6],
    overlays: [0x8b35ee, 0xd62f93, 0x6b6b00],
    bands: [0xfffbe0, 0xcfecc9, 0x8ccfcb, 0x5c9fce],
    surface: [0xf7f3b0, 0x8fd6a8, 0x2fa3b8, 0x2b56a3],
};

const DARK: Scheme = Scheme {
    paper: 0x14181f,
    ink: 0xeef1f6,
    muted: 0xa3adbd,
    grid: 0x29303c,
    curve: 0x3ddc97,
    star: 0xffc933,
    best: 0xffc933,
    accents: [0xff5c47, 0x94a6fe, 0xfdffeb, 0xcf6e8f, 0x279fc1, 0xc4d9ff],
    overlays: [0xee7dff, 0xb8e02e, 0xc79a6b],
    bands: [0x2f7f78, 0x265d73, 0x223f62, 0x1d2440],
    surface: [0xd8f0a0, 0x4cc5a0, 0x2b8bb5, 0x4252a8],
};

const PRINT: Scheme = Scheme {
    paper: 0xffffff,
    ink: 0x000000,
    muted: 0x444444,
    grid: 0xe2e2e2,
    curve: 0x000000,
    star: 0xffffff,
    best: 0x000000,
    accents: [0x000000, 0x333333, 0x000000, 0x333333, 0x000000, 0x333333],
    overlays: [0x555555; 3],
    bands: [0xffffff, 0xececec, 0xd6d6d6, 0xbbbbbb],
    surface: [0xffffff, 0xdddddd, 0xb0b0b0, 0x808080],
};

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    theme: Theme,
    pub paper: Color,
    pub ink: Color,
    pub muted: Color,
    pub grid: Color,
    pub curve: Color,
    /// The minimum's marker, and the darker shade of its line and label.
    pub star: Color,
    pub best: Color,
    accents: Swatches,
    has_own_accents: bool,
    overlays: Swatches,
    bands: Ramp,
    surface: Ramp,
}

impl Palette {
    pub fn new(look: &Look) -> Self {
        let scheme = match look.theme {
            Theme::Light => LIGHT,
            Theme::Dark => DARK,
            Theme::Print => PRINT,
        };
        let paper = Color::hex(scheme.paper);
        let own: Vec<Color> = look.colors.iter().map(|&own| over(paper, own)).collect();
        let unlike_own = |accent: &Color| own.iter().all(|own| own.distance(*accent) > ALIKE);
        let mut accents: Vec<Color> = own.iter().skip(1).copied().collect();
        accents.extend(
            scheme
                .accents
                .map(Color::hex)
                .into_iter()
                .filter(unlike_own),
        );
        if accents.is_empty() {
            accents.push(Color::hex(scheme.muted));
        }
        let mut overlays = scheme.overlays.map(Color::hex).to_vec();
        overlays.retain(|color| own.iter().all(|own| own.distance(*color) > ALIKE));
        if overlays.is_empty() {
            overlays.push(Color::hex(scheme.muted));
        }
        let [bands, surface] = [scheme.bands, scheme.surface].map(|stops| match &look.colormap {
            Some(colormap) => Ramp::new(colormap, paper),
            None => Ramp::Stops(Swatches::new(&stops.map(Color::hex))),
        });
        Self {
            theme: look.theme,
            paper,
            ink: Color::hex(scheme.ink),
            muted: Color::hex(scheme.muted),
            grid: Color::hex(scheme.grid),
            curve: own.first().copied().unwrap_or(Color::hex(scheme.curve)),
            star: Color::hex(scheme.star),
            best: Color::hex(scheme.best),
            accents: Swatches::new(&accents),
            has_own_accents: own.len() > 1,
            overlays: Swatches::new(&overlays),
            bands,
            surface,
        }
    }

    pub fn is_print(&self) -> bool {
        self.theme == Theme::Print
    }

    /// The pen of the `index`th mark or path.
    pub fn accent(&self, index: usize, width: f64) -> Pen {
        let accents = self.accents.colors();
        let dash = if self.is_print() {
            index
        } else {
            index / accents.len()
        };
        Pen {
            color: accents[index % accents.len()],
            width,
            dash: DASHES[dash % DASHES.len()],
        }
    }

    /// The pen of the `index`th cost in one panel, whose marks then take its colour too.
    pub fn cost(&self, index: usize, width: f64) -> Pen {
        let accent = match index {
            0 => return Pen::solid(self.curve, width),
            // Blue goes beside the green curve before red does.
            1 if !self.has_own_accents => 1,
            2 if !self.has_own_accents => 0,
            _ => index - 1,
        };
        let pen = self.accent(accent, width);
        if self.is_print() {
            let dash = DASHES[index % DASHES.len()];
            Pen { dash, ..pen }
        } else {
            pen
        }
    }

    /// The pen of the `index`th overlay. Three colours and four dashes give twelve pens.
    pub fn overlay(&self, index: usize, width: f64) -> Pen {
        let colors = self.overlays.colors();
        Pen {
            color: colors[index % colors.len()],
            width,
            dash: OVERLAY_DASHES[index % OVERLAY_DASHES.len()],
        }
    }

    /// The colour of the rows of class 0 or 1.
    pub fn class(&self, class: usize) -> Color {
        let colors = match self.theme {
            Theme::Light => [0x1673c4, 0x1c2330],
            Theme::Dark => [0x6db8f2, 0xeef1f6],
            Theme::Print => [0x444444, 0x000000],
        };
        Color::hex(colors[class])
    }

    /// The colour of a map's band, `share` of the way up.
    pub fn band(&self, share: f64) -> Color {
        self.bands.at(share)
    }

    /// The colour of a surface, `share` of the way up.
    pub fn surface(&self, share: f64) -> Color {
        self.surface.at(share)
    }

    /// Whichever of near-black and white reads better on both of two colours.
    pub fn legible_on(&self, one: Color, other: Color) -> Color {
        let dark = if self.is_print() {
            Color::BLACK
        } else {
            NEAR_BLACK
        };
        let worst = |ink: Color| ink.contrast(one).min(ink.contrast(other));
        if worst(dark) >= worst(Color::WHITE) {
            dark
        } else {
            Color::WHITE
        }
    }
}

/// A translucent colour as it looks on the paper, since shapes of one colour overlap.
fn over(paper: Color, color: Color) -> Color {
    paper.mix(color, color.opacity())
}

/// A list of colours that can be copied.
#[derive(Clone, Copy, Debug)]
struct Swatches {
    colors: [Color; MOST_COLORS + ACCENTS],
    count: usize,
}

impl Swatches {
    fn new(list: &[Color]) -> Self {
        let mut colors = [Color::BLACK; MOST_COLORS + ACCENTS];
        colors[..list.len()].copy_from_slice(list);
        Self {
            colors,
            count: list.len(),
        }
    }

    fn colors(&self) -> &[Color] {
        &self.colors[..self.count]
    }
}

#[derive(Clone, Copy, Debug)]
enum Ramp {
    /// At least two, evenly spaced.
    Stops(Swatches),
    Gradient(colorous::Gradient),
}

impl Ramp {
    fn new(colormap: &Colormap, paper: Color) -> Self {
        Self::Gradient(match colormap {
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
            Colormap::Colors(colors) => {
                let mut stops: Vec<Color> = colors.iter().map(|&own| over(paper, own)).collect();
                if let [only] = stops[..] {
                    stops.insert(0, paper.mix(only, FAINTEST));
                }
                return Self::Stops(Swatches::new(&stops));
            }
        })
    }

    fn at(&self, share: f64) -> Color {
        let share = share.clamp(0.0, 1.0);
        match self {
            Self::Stops(stops) => {
                let stops = stops.colors();
                let position = share * (stops.len() - 1) as f64;
                let below = (position as usize).min(stops.len() - 2);
                stops[below].mix(stops[below + 1], position - below as f64)
            }
            Self::Gradient(gradient) => Color {
                rgb: gradient.eval_continuous(share).as_array(),
                alpha: u8::MAX,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use color::{LinearSrgb, OpaqueColor, Srgb};

    use super::*;

    /// Full protanopia, deuteranopia and tritanopia in linear light (Machado, Oliveira and Fernandes).
    const BLINDNESSES: [[[f32; 3]; 3]; 3] = [
        [
            [0.152, 1.053, -0.205],
            [0.115, 0.786, 0.099],
            [-0.004, -0.048, 1.052],
        ],
        [
            [0.367, 0.861, -0.228],
            [0.280, 0.673, 0.047],
            [-0.012, 0.043, 0.969],
        ],
        [
            [1.256, -0.077, -0.179],
            [-0.078, 0.931, 0.148],
            [0.005, 0.691, 0.304],
        ],
    ];
    /// Over three times the least difference that can be seen.
    const DISTINCT: f64 = 0.07;

    fn seen(color: Color, blindness: [[f32; 3]; 3]) -> Color {
        let [red, green, blue] = color.rgb;
        let light = OpaqueColor::<Srgb>::from_rgb8(red, green, blue).convert::<LinearSrgb>();
        let mixed = blindness.map(|row| (0..3).map(|i| row[i] * light.components[i]).sum());
        let color::Rgba8 { r, g, b, .. } = OpaqueColor::<LinearSrgb>::new(mixed).to_rgba8();
        Color {
            rgb: [r, g, b],
            ..color
        }
    }

    fn palette(theme: Theme, colors: &[u32]) -> Palette {
        Palette::new(&Look {
            theme,
            colors: colors.iter().copied().map(Color::hex).collect(),
            ..Look::default()
        })
    }

    #[test]
    fn lines_stay_apart_for_the_colour_blind_and_stand_out_from_the_paper() {
        for theme in [Theme::Light, Theme::Dark] {
            let palette = palette(theme, &[]);
            let lines = [palette.accents.colors(), &[palette.curve, palette.best]].concat();
            for (index, &line) in lines.iter().enumerate() {
                assert!(line.contrast(palette.paper) >= 3.0, "{line:x?}");
                for &other in &lines[..index] {
                    for blindness in BLINDNESSES {
                        let distance = seen(line, blindness).distance(seen(other, blindness));
                        assert!(distance >= DISTINCT, "{line:x?} {other:x?}: {distance}");
                    }
                }
            }
        }
    }

    #[test]
    fn print_is_grey_and_tells_lines_apart_by_dashes() {
        let print = palette(Theme::Print, &[]);
        let pens: Vec<Pen> = (0..ACCENTS).map(|index| print.cost(index, 1.0)).collect();
        let fills = [
            print.band(0.4),
            print.surface(0.7),
            print.class(0),
            print.star,
        ];
        for color in pens.iter().map(|pen| pen.color).chain(fills) {
            assert_eq!(color.rgb, [color.rgb[0]; 3]);
        }
        for (index, pen) in pens.iter().enumerate() {
            assert!(pens[..index].iter().all(|other| other.dash != pen.dash));
        }
    }

    #[test]
    fn the_themes_colours_follow_the_users_without_their_likes() {
        let own = palette(Theme::Light, &[0x003359, 0xc4071b]);
        assert_eq!(own.curve, Color::hex(0x003359));
        assert_eq!(own.accent(0, 1.0).color, Color::hex(0xc4071b));
        assert_eq!(own.cost(1, 1.0).color, Color::hex(0xc4071b));
        assert!(!own.accents.colors().contains(&Color::hex(LIGHT.accents[0])));
        assert!(own.accents.count > 3);
    }

    #[test]
    fn a_list_of_colours_is_spread_over_the_heights() {
        let stops = [0x000000, 0x8080ff, 0xffffff].map(Color::hex);
        let ramp = Ramp::new(&Colormap::Colors(stops.to_vec()), Color::WHITE);
        assert_eq!([0.0, 0.5, 1.0].map(|share| ramp.at(share)), stops);
        assert_eq!(ramp.at(0.25), Color::hex(0x404080));
    }
}
