//! A looping GIF. The backdrop is drawn once, and each frame stores only the pixels that change.

use std::collections::HashMap;

use super::palette::{Palette, Rgb, UNCHANGED};
use super::raster::{self, Pixel, Region};
use crate::error::{Error, Result};
use crate::parallel;
use crate::progress::Progress;
use crate::scene::{Layer, Scene};

/// Frames in hand at once. Memory depends on this, not on their number.
const BATCH: usize = 16;
/// In hundredths of a second.
const REST: u16 = 250;

/// An overlay's pixels, as offsets into the image with their palette indices, in rising order.
type Ink = Vec<(u32, u8)>;

pub fn encode(
    scene: &Scene,
    frames: usize,
    overlay: impl Fn(usize) -> Layer + Sync,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let backdrop = Backdrop::render(scene);
    let palette = Palette::of(backdrop.census(scene, &[overlay(frames / 2), overlay(frames - 1)]));
    let bands = parallel::map(parallel::HEAVY, backdrop.pixels.chunks(1 << 17), |band| {
        let mut matcher = palette.matcher();
        band.iter()
            .map(|&rgb| matcher.index(rgb))
            .collect::<Vec<u8>>()
    });
    let still = bands.concat();

    let mut colors = palette.colors.as_flattened().to_vec();
    colors.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(Vec::new(), scene.pixels[0], scene.pixels[1], &colors)
        .map_err(Error::drawing)?;
    encoder
        .set_repeat(gif::Repeat::Infinite)
        .map_err(Error::drawing)?;
    // A whole run takes about six seconds, but no step flashes by or drags.
    let delay = (600 / frames).clamp(4, 70) as u16;
    let mut inks = vec![Ink::new()];
    for batch in parallel::runs(frames, BATCH) {
        inks.drain(..inks.len() - 1);
        inks.extend(parallel::map(parallel::HEAVY, batch.clone(), |number| {
            let (mut ink, mut matcher) = (Ink::new(), palette.matcher());
            backdrop.blend(scene, &overlay(number), |offset, rgb| {
                ink.push((offset as u32, matcher.index(rgb)))
            });
            ink
        }));
        let encoded = parallel::map(
            parallel::HEAVY,
            batch.clone().zip(inks.array_windows()),
            |(number, [before, now])| {
                let mut frame = match number {
                    0 => first_frame(scene, &still, now),
                    _ => patch(usize::from(scene.pixels[0]), &changes(&still, before, now)),
                };
                (frame.delay, frame.dispose) = (
                    if number + 1 == frames { REST } else { delay },
                    gif::DisposalMethod::Keep,
                );
                frame.make_lzw_pre_encoded();
                frame
            },
        );
        encoded
            .iter()
            .try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))
            .map_err(Error::drawing)?;
        progress.advance(batch.len());
    }
    encoder.into_inner().map_err(Error::drawing)
}

struct Backdrop {
    pixels: Vec<Rgb>,
    width: usize,
}

impl Backdrop {
    fn render(scene: &Scene) -> Self {
        let whole = Region::whole(scene);
        let (width, band_rows) = (whole.columns.len(), 128);
        let mut pixels = vec![[0; 3]; width * whole.rows.len()];
        let bands =
            parallel::runs(whole.rows.len(), band_rows).zip(pixels.chunks_mut(width * band_rows));
        parallel::map(parallel::HEAVY, bands, |(rows, band)| {
            let region = Region {
                rows,
                ..whole.clone()
            };
            raster::render(
                scene,
                &scene.backdrop.0,
                &region,
                Some(scene.background),
                |row, rendered| {
                    let out = &mut band[(row - region.rows.start) * width..];
                    out.iter_mut()
                        .zip(rendered)
                        .for_each(|(out, &[red, green, blue, _])| *out = [red, green, blue]);
                },
            );
        });
        Self { pixels, width }
    }

    /// Hands over the offset and colour of each pixel that `overlay` touches, in rising order.
    fn blend(&self, scene: &Scene, overlay: &Layer, mut take: impl FnMut(usize, Rgb)) {
        let region = Region::under(scene, &overlay.0);
        raster::render(scene, &overlay.0, &region, None, |row, pixels: &[Pixel]| {
            let starts = (row * self.width + region.columns.start..).step_by(32);
            let is_inked =
                |run: &[Pixel]| run.as_flattened().iter().fold(0, |any, byte| any | byte) != 0;
            for (start, run) in starts
                .zip(pixels.chunks(32))
                .filter(|(_, run)| is_inked(run))
            {
                for (offset, pixel) in (start..).zip(run).filter(|(_, pixel)| pixel[3] != 0) {
                    let shows = |i: usize| {
                        (u16::from(self.pixels[offset][i]) * u16::from(255 - pixel[3]) + 127) / 255
                    };
                    take(
                        offset,
                        [0, 1, 2].map(|i| pixel[i].saturating_add(shows(i) as u8)),
                    );
                }
            }
        });
    }

    /// How common each colour is, in a sample of the backdrop and of some overlays.
    fn census(&self, scene: &Scene, overlays: &[Layer]) -> HashMap<Rgb, u32> {
        let mut sample: Vec<Rgb> = self
            .pixels
            .chunks(self.width)
            .step_by(5)
            .flatten()
            .copied()
            .collect();
        overlays
            .iter()
            .for_each(|overlay| self.blend(scene, overlay, |_, rgb| sample.push(rgb)));
        let mut counts = HashMap::new();
        sample
            .chunk_by(Rgb::eq)
            .for_each(|run| *counts.entry(run[0]).or_default() += run.len() as u32);
        counts
    }
}

fn first_frame(scene: &Scene, still: &[u8], ink: &Ink) -> gif::Frame<'static> {
    let mut pixels = still.to_vec();
    ink.iter()
        .for_each(|&(offset, index)| pixels[offset as usize] = index);
    gif::Frame::from_indexed_pixels(scene.pixels[0], scene.pixels[1], pixels, None)
}

/// The pixels that differ between two frames, with their new values.
fn changes(still: &[u8], before: &Ink, now: &Ink) -> Ink {
    let (mut before, mut now) = (before.iter().peekable(), now.iter().peekable());
    let mut changed = Ink::new();
    while let Some(offset) = [before.peek(), now.peek()]
        .into_iter()
        .flatten()
        .map(|pixel| pixel.0)
        .min()
    {
        let [old, new] = [&mut before, &mut now].map(|ink| {
            ink.next_if(|pixel| pixel.0 == offset)
                .map_or(still[offset as usize], |pixel| pixel.1)
        });
        if old != new {
            changed.push((offset, new));
        }
    }
    changed
}

/// The smallest frame that holds `changes`.
fn patch(image_width: usize, changes: &Ink) -> gif::Frame<'static> {
    let places = || {
        changes.iter().map(|&(offset, index)| {
            (
                offset as usize % image_width,
                offset as usize / image_width,
                index,
            )
        })
    };
    let (left, right) = (
        places().map(|p| p.0).min().unwrap_or(0),
        places().map(|p| p.0).max().unwrap_or(0),
    );
    let (top, bottom) = (
        places().next().map_or(0, |p| p.1),
        places().next_back().map_or(0, |p| p.1),
    );
    let (width, height) = (right - left + 1, bottom - top + 1);
    let mut pixels = vec![UNCHANGED; width * height];
    places().for_each(|(x, y, index)| pixels[(y - top) * width + x - left] = index);
    let frame =
        gif::Frame::from_indexed_pixels(width as u16, height as u16, pixels, Some(UNCHANGED));
    gif::Frame {
        left: left as u16,
        top: top as u16,
        ..frame
    }
}
