//! One set of colours for every frame of a GIF.

use std::cmp::Reverse;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

pub type Rgb = [u8; 3];

/// The entries of a GIF's table of colours.
pub const ENTRIES: usize = 256;
/// The last is kept for pixels that a frame leaves as they were.
pub const UNCHANGED: u8 = u8::MAX;
/// Rarer colours than this many are not considered.
const MOST_CANDIDATES: usize = 6000;
const CACHE_BITS: u32 = 13;
/// 2³² over the golden ratio, which spreads near colours over the cache.
const HASH_FACTOR: u32 = 0x9e37_79b1;

pub struct ColorTable {
    pub colors: Vec<Rgb>,
    /// The same, a channel to a row, for vector code. Spare entries repeat the first.
    channels: [[i32; ENTRIES]; 3],
}

struct Candidate {
    rgb: Rgb,
    count: u32,
    /// The squared distance to the nearest colour taken.
    distance: u32,
}

impl ColorTable {
    /// Takes, time after time, the colour that is commonest and furthest from those taken. The flat
    /// colours of a figure so come out exact, and the rest is spent on the edges between them.
    pub fn from_counts(counts: FxHashMap<Rgb, u32>) -> Self {
        let mut candidates: Vec<Candidate> = counts
            .into_iter()
            .map(|(rgb, count)| Candidate {
                rgb,
                count,
                distance: u32::MAX,
            })
            .collect();
        candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.count), candidate.rgb));
        candidates.truncate(MOST_CANDIDATES);
        let mut colors = Vec::new();
        let mut next = candidates.first().map(|candidate| candidate.rgb);
        while let Some(taken) = next
            && colors.len() < usize::from(UNCHANGED)
        {
            colors.push(taken);
            next = worst_served(&mut candidates, taken);
        }
        let mut channels = [[0; ENTRIES]; 3];
        for index in 0..ENTRIES {
            let rgb = colors.get(index).unwrap_or(&colors[0]);
            for (channel, &value) in channels.iter_mut().zip(rgb) {
                channel[index] = value.into();
            }
        }
        Self { colors, channels }
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            table: self,
            cache: vec![(u32::MAX, 0); 1 << CACHE_BITS],
        }
    }
}

/// Notes that a colour has been taken, and finds the one that now makes the most error.
fn worst_served(candidates: &mut [Candidate], taken: Rgb) -> Option<Rgb> {
    let mut worst = None;
    let mut most_error = 0;
    for candidate in candidates {
        let gaps = [0, 1, 2].map(|i| u32::from(candidate.rgb[i].abs_diff(taken[i])));
        let distance = gaps.iter().map(|gap| gap * gap).sum();
        candidate.distance = candidate.distance.min(distance);
        let error = u64::from(candidate.count) * u64::from(candidate.distance);
        if error > most_error {
            most_error = error;
            worst = Some(candidate.rgb);
        }
    }
    worst
}

/// Finds the nearest entry, and remembers it.
pub struct Matcher<'a> {
    table: &'a ColorTable,
    /// Packed colours with their entries.
    cache: Vec<(u32, u8)>,
}

impl Matcher<'_> {
    #[inline]
    pub fn index(&mut self, rgb: Rgb) -> u8 {
        let key = u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 0]);
        let slot = key.wrapping_mul(HASH_FACTOR) >> (u32::BITS - CACHE_BITS);
        let (cached, index) = &mut self.cache[slot as usize];
        if *cached != key {
            *cached = key;
            *index = nearest(&self.table.channels, rgb);
        }
        *index
    }
}

#[multiversion(targets = "simd")]
fn nearest(channels: &[[i32; ENTRIES]; 3], rgb: Rgb) -> u8 {
    let [reds, greens, blues] = channels;
    let [red, green, blue] = rgb.map(i32::from);
    // The index rides in the low byte, so that one vector minimum finds both.
    let mut least = i32::MAX;
    for index in 0..ENTRIES {
        let distance = (reds[index] - red).pow(2)
            + (greens[index] - green).pow(2)
            + (blues[index] - blue).pow(2);
        least = least.min(distance << 8 | index as i32);
    }
    least as u8
}
