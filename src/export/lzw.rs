//! GIF's LZW, for a frame that is almost all unchanged.
//!
//! The gif crate looks up every pixel, which would be two thirds of an animation's time. This takes a run
//! of unchanged pixels a whole code at a time.

use rustc_hash::FxHashMap;

use super::palette::UNCHANGED;

const INDEX_BITS: u8 = 8;
const CLEAR: u16 = 1 << INDEX_BITS;
const END: u16 = CLEAR + 1;
const FIRST_STRING: usize = END as usize + 1;
const MOST_CODE_BITS: u32 = 12;

pub struct Compressor {
    /// The code of each string, by that of all but its last pixel, and that pixel.
    strings: FxHashMap<(u16, u8), u16>,
    /// The codes of one unchanged pixel, of two, and so on.
    runs: Vec<u16>,
    /// The string that has been read and not yet written.
    open: Option<u16>,
    bytes: Vec<u8>,
    /// Bits that do not yet fill a byte, and their number.
    spare: u32,
    spare_bits: u32,
}

impl Compressor {
    pub fn new() -> Self {
        let mut compressor = Self {
            strings: FxHashMap::default(),
            runs: vec![UNCHANGED.into()],
            open: None,
            bytes: vec![INDEX_BITS],
            spare: 0,
            spare_bits: 0,
        };
        compressor.write(CLEAR);
        compressor
    }

    pub fn push(&mut self, index: u8) {
        if let Some(open) = self.open {
            if let Some(&longer) = self.strings.get(&(open, index)) {
                self.open = Some(longer);
                return;
            }
            self.write(open);
            self.learn(open, index);
        }
        self.open = Some(index.into());
    }

    /// Adds `count` unchanged pixels.
    pub fn skip(&mut self, mut count: usize) {
        while count > 0 {
            self.push(UNCHANGED);
            count -= 1;
            if self.open == Some(self.runs[0]) {
                let more = count.min(self.runs.len() - 1);
                self.open = Some(self.runs[more]);
                count -= more;
            }
        }
    }

    /// The size of an index and then the codes, as a pre-encoded frame holds them.
    pub fn finish(mut self) -> Vec<u8> {
        if let Some(open) = self.open {
            self.write(open);
        }
        // A reader learns a string from the last code too.
        self.write_in(END, width(self.codes() + 1));
        if self.spare_bits > 0 {
            self.bytes.push(self.spare as u8);
        }
        self.bytes
    }

    fn codes(&self) -> usize {
        FIRST_STRING + self.strings.len()
    }

    fn learn(&mut self, string: u16, index: u8) {
        if self.codes() == 1 << MOST_CODE_BITS {
            self.write(CLEAR);
            self.strings.clear();
            self.runs.truncate(1);
            return;
        }
        let code = self.codes() as u16;
        self.strings.insert((string, index), code);
        if index == UNCHANGED && self.runs.last() == Some(&string) {
            self.runs.push(code);
        }
    }

    fn write(&mut self, code: u16) {
        self.write_in(code, width(self.codes()));
    }

    fn write_in(&mut self, code: u16, bits: u32) {
        self.spare |= u32::from(code) << self.spare_bits;
        self.spare_bits += bits;
        while self.spare_bits >= u8::BITS {
            self.bytes.push(self.spare as u8);
            self.spare >>= u8::BITS;
            self.spare_bits -= u8::BITS;
        }
    }
}

/// The bits that tell so many codes apart.
fn width(codes: usize) -> u32 {
    codes.next_power_of_two().ilog2().min(MOST_CODE_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of unchanged pixels, each followed by one of any colour.
    fn assert_read_back(stretches: &[(usize, u8)]) {
        let mut compressor = Compressor::new();
        let mut pixels = Vec::new();
        for &(gap, index) in stretches {
            compressor.skip(gap);
            compressor.push(index);
            pixels.resize(pixels.len() + gap, UNCHANGED);
            pixels.push(index);
        }
        let bytes = compressor.finish();
        // This decoder insists on the end code.
        let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, bytes[0]);
        assert!(decoder.decode(&bytes[1..]).unwrap() == pixels);
    }

    #[test]
    fn a_frame_may_end_as_codes_widen_or_the_table_fills() {
        let mut random = fastrand::Rng::with_seed(1);
        let noise: Vec<(usize, u8)> = (0..4100).map(|_| (0, random.u8(..))).collect();
        for end in (1..300).chain(750..800).chain(3800..4100) {
            assert_read_back(&noise[..end]);
        }
    }

    #[test]
    fn runs_of_any_length_are_read_back() {
        let mut random = fastrand::Rng::with_seed(2);
        for (count, longest) in [(1, 9_000_000), (300, 5000), (20_000, 40), (20_000, 2)] {
            let stretches: Vec<(usize, u8)> = (0..count)
                .map(|_| (random.usize(..longest), random.u8(250..)))
                .collect();
            assert_read_back(&stretches);
        }
    }
}
