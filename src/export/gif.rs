//! A looping GIF. The backdrop is drawn once, and each frame stores only the pixels that change.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rustc_hash::FxHashMap;

use super::palette::{ColorTable, ENTRIES, Rgb, UNCHANGED};
use super::raster::{self, Pixel, Region};
use crate::draw::scene::{Layer, Scene};
use crate::math::parallel;
use crate::math::progress::Progress;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::limits;

/// Frames in hand at once. Memory depends on this, not on their number.
const BATCH: usize = 16;
/// The rows of the backdrop that one thread takes.
const BAND_ROWS: usize = 128;
/// The census of colours counts one row in this many.
const CENSUS_STRIDE: usize = 5;
/// An overlay is mostly clear, so its pixels are skipped this many at a time.
const RUN: usize = 32;

/// Times, in hundredths of a second: a whole run, the bounds on one step, and the last frame.
const WHOLE_RUN: usize = 600;
const QUICKEST_STEP: usize = 4;
const SLOWEST_STEP: usize = 70;
const REST: u16 = 250;

/// One pixel of an overlay. A list of them is in rising order.
#[derive(Clone, Copy)]
struct Inked {
    offset: u32,
    index: u8,
}

pub fn encode(
    scene: &Scene,
    frames: usize,
    overlay: impl Fn(usize) -> Layer + Sync,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let [width, height] = scene.pixels.map(usize::from);
    if width * height > limits::GIF_FRAME_PIXELS {
        refuse!(
            Field::Size,
            "a GIF may have {} million pixels in a frame, and {width} × {height} is more: lower --size or --dpi, or write PNG frames with -o 'step-{{n}}.png'",
            limits::GIF_FRAME_PIXELS / 1_000_000
        );
    }
    let backdrop = Backdrop::render(scene);
    let table =
        ColorTable::from_counts(backdrop.census(&[overlay(frames / 2), overlay(frames - 1)]));
    let still = backdrop.indexed(&table);
    let mut encoder = encoder(scene, &table).map_err(Error::drawing)?;
    let delay = (WHOLE_RUN / frames).clamp(QUICKEST_STEP, SLOWEST_STEP) as u16;

    // The last overlay of one batch stays, for the first of the next to be compared with.
    let mut inks = vec![Vec::new()];
    for batch in parallel::runs(frames, BATCH) {
        inks.drain(..inks.len() - 1);
        inks.extend(parallel::map(parallel::HEAVY, batch.clone(), |number| {
            backdrop.ink(&overlay(number), &table)
        }));
        let pairs = batch.clone().zip(inks.array_windows());
        let encoded = parallel::map(parallel::HEAVY, pairs, |(number, [before, now])| {
            let mut frame = if number == 0 {
                first_frame(scene, &still, now)
            } else {
                patch(scene.pixels[0].into(), &changes(&still, before, now))
            };
            frame.delay = if number + 1 == frames { REST } else { delay };
            frame.dispose = DisposalMethod::Keep;

            frame
        });
        for frame in &encoded {
            let written = encoder.write_lzw_pre_encoded_frame(frame);
            written.map_err(Error::drawing)?;
        }
        progress.advance(batch.len());
    }
    encoder.into_inner().map_err(Error::drawing)
}

fn encoder(scene: &Scene, table: &ColorTable) -> Result<Encoder<Vec<u8>>, gif::EncodingError> {
    let mut colors = table.colors.clone();
    colors.resize(ENTRIES, [0; 3]);
    let [width, height] = scene.pixels;
    let mut encoder = Encoder::new(Vec::new(), width, height, colors.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok(encoder)
}

struct Backdrop<'a> {
    scene: &'a Scene,
    pixels: Vec<Rgb>,
    width: usize,
}

impl<'a> Backdrop<'a> {
    fn render(scene: &'a Scene) -> Self {
        let [width, height] = scene.pixels.map(usize::from);
        let mut pixels = vec![[0; 3]; width * height];
        let bands = Region::bands(scene, BAND_ROWS).zip(pixels.chunks_mut(width * BAND_ROWS));
        parallel::map(parallel::HEAVY, bands, |(region, band)| {
            let paper = Some(scene.background);
            raster::render(scene, &scene.backdrop.0, &region, paper, |row, rendered| {
                let start = (row - region.rows.start) * width;
                raster::drop_alpha(rendered, &mut band[start..]);
            });
        });
        Self {
            scene,
            pixels,
            width,
        }
    }

    fn indexed(&self, table: &ColorTable) -> Vec<u8> {
        let bands = self.pixels.chunks(self.width * BAND_ROWS);
        let indexed = parallel::map(parallel::HEAVY, bands, |band| {
            let mut matcher = table.matcher();
            let indices = band.iter().map(|&rgb| matcher.index(rgb));
            indices.collect::<Vec<u8>>()
        });
        indexed.concat()
    }

    fn ink(&self, overlay: &Layer, table: &ColorTable) -> Vec<Inked> {
        let mut ink = Vec::new();
        let mut matcher = table.matcher();
        self.blend(overlay, |offset, rgb| {
            ink.push(Inked {
                offset: offset as u32,
                index: matcher.index(rgb),
            });
        });
        ink
    }

    /// Hands over the offset and colour of each pixel that `overlay` touches, in rising order.
    fn blend(&self, overlay: &Layer, mut take: impl FnMut(usize, Rgb)) {
        let region = Region::under(self.scene, &overlay.0);
        raster::render(self.scene, &overlay.0, &region, None, |row, pixels| {
            let starts = (row * self.width + region.columns.start..).step_by(RUN);
            for (start, run) in starts.zip(pixels.chunks(RUN)) {
                if is_clear(run) {
                    continue;
                }
                for (offset, &pixel) in (start..).zip(run) {
                    if pixel[3] != 0 {
                        take(offset, over(self.pixels[offset], pixel));
                    }
                }
            }
        });
    }

    /// How common each colour is, in a sample of the backdrop and of some overlays.
    fn census(&self, overlays: &[Layer]) -> FxHashMap<Rgb, u32> {
        let rows = self.pixels.chunks(self.width).step_by(CENSUS_STRIDE);
        let mut sample: Vec<Rgb> = rows.flatten().copied().collect();
        for overlay in overlays {
            self.blend(overlay, |_, rgb| sample.push(rgb));
        }
        let mut counts = FxHashMap::default();
        for run in sample.chunk_by(Rgb::eq) {
            *counts.entry(run[0]).or_default() += run.len() as u32;
        }
        counts
    }
}

/// With no early exit, so that it is vector code.
fn is_clear(run: &[Pixel]) -> bool {
    run.as_flattened().iter().fold(0, |any, byte| any | byte) == 0
}

fn over(below: Rgb, pixel: Pixel) -> Rgb {
    let clarity = u16::from(u8::MAX - pixel[3]);
    [0, 1, 2].map(|i| {
        let showing = (u16::from(below[i]) * clarity + 127) / 255;
        pixel[i].saturating_add(showing as u8)
    })
}

fn first_frame(scene: &Scene, still: &[u8], ink: &[Inked]) -> Frame<'static> {
    let mut pixels = still.to_vec();
    for inked in ink {
        pixels[inked.offset as usize] = inked.index;
    }
    let mut frame = Frame::from_indexed_pixels(scene.pixels[0], scene.pixels[1], pixels, None);
    frame.make_lzw_pre_encoded();
    frame
}

/// The pixels that differ between two frames, with their new values.
fn changes(still: &[u8], mut before: &[Inked], mut now: &[Inked]) -> Vec<Inked> {
    let mut changed = Vec::new();
    while !before.is_empty() || !now.is_empty() {
        let offset = first_offset(before).min(first_offset(now));
        let uninked = still[offset as usize];
        let old = take_at(&mut before, offset).unwrap_or(uninked);
        let index = take_at(&mut now, offset).unwrap_or(uninked);
        if old != index {
            changed.push(Inked { offset, index });
        }
    }
    changed
}

fn first_offset(ink: &[Inked]) -> u32 {
    ink.first().map_or(u32::MAX, |inked| inked.offset)
}

fn take_at(ink: &mut &[Inked], offset: u32) -> Option<u8> {
    if first_offset(ink) != offset {
        return None;
    }
    ink.split_off_first().map(|inked| inked.index)
}

/// The smallest frame that holds `changes`, compressed.
fn patch(image_width: u32, changes: &[Inked]) -> Frame<'static> {
    let columns = changes.iter().map(|inked| inked.offset % image_width);
    let mut rows = changes.iter().map(|inked| inked.offset / image_width);
    let left = columns.clone().min().unwrap_or(0);
    let top = rows.clone().next().unwrap_or(0);
    let width = columns.max().unwrap_or(0) - left + 1;
    let height = rows.next_back().unwrap_or(0) - top + 1;
    let mut pixels = vec![UNCHANGED; (width * height) as usize];
    for inked in changes {
        let row = inked.offset / image_width - top;
        let column = inked.offset % image_width - left;
        pixels[(row * width + column) as usize] = inked.index;
    }
    let mut frame =
        Frame::from_indexed_pixels(width as u16, height as u16, pixels, Some(UNCHANGED));
    (frame.left, frame.top) = (left as u16, top as u16);
    frame.make_lzw_pre_encoded();
    frame
}
