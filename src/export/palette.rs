//! One set of colours for every frame of a GIF.

use std::collections::HashMap;

use multiversion::multiversion;

pub type Rgb = [u8; 3];

/// The last index is kept for pixels that a frame leaves as they were.
pub const UNCHANGED: u8 = 255;
const SIZE: usize = UNCHANGED as usize;
const CACHE_BITS: u32 = 13;

pub struct Palette {
    pub colors: Vec<Rgb>,
    /// The same, a channel to a row, for vector code. Spare entries repeat the first.
    channels: [[i32; 256]; 3],
}

impl Palette {
    /// Takes, time after time, the colour that is commonest and furthest from those taken. The flat
    /// colours of a figure so come out exact, and the rest is spent on the edges between them.
    pub fn of(counts: HashMap<Rgb, u32>) -> Self {
        let mut candidates: Vec<(Rgb, f32, f32)> = counts
            .into_iter()
            .map(|(rgb, count)| (rgb, count as f32, 1e6))
            .collect();
        candidates.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        candidates.truncate(6000);
        let mut colors = Vec::new();
        let mut next = candidates.first().map(|candidate| candidate.0);
        while let Some(taken) = next.take().filter(|_| colors.len() < SIZE) {
            colors.push(taken);
            let mut most = 0.0;
            for (rgb, count, distance) in &mut candidates {
                *distance = distance.min(
                    (0..3)
                        .map(|i| (f32::from(rgb[i]) - f32::from(taken[i])).powi(2))
                        .sum(),
                );
                if *count * *distance > most {
                    (most, next) = (*count * *distance, Some(*rgb));
                }
            }
        }
        let channel = |i: usize| {
            std::array::from_fn(|index| colors.get(index).unwrap_or(&colors[0])[i].into())
        };
        Self {
            channels: [0, 1, 2].map(channel),
            colors,
        }
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            palette: self,
            cache: vec![(u32::MAX, 0); 1 << CACHE_BITS],
        }
    }
}

/// Finds the nearest entry, and remembers it.
pub struct Matcher<'a> {
    palette: &'a Palette,
    cache: Vec<(u32, u8)>,
}

impl Matcher<'_> {
    #[inline]
    pub fn index(&mut self, rgb: Rgb) -> u8 {
        let key = u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 0]);
        let slot = &mut self.cache[(key.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        if slot.0 != key {
            *slot = (key, nearest(&self.palette.channels, rgb));
        }
        slot.1
    }
}

#[multiversion(targets = "simd")]
fn nearest(channels: &[[i32; 256]; 3], rgb: Rgb) -> u8 {
    let distance = |index: usize| {
        (0..3)
            .map(|i| (channels[i][index] - i32::from(rgb[i])).pow(2))
            .sum::<i32>()
    };
    (0..256)
        .map(|index| distance(index) << 8 | index as i32)
        .fold(i32::MAX, i32::min) as u8
}
