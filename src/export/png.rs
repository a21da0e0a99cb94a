//! PNG. Bands of rows are rendered on every core while the png crate compresses the earlier ones.

use std::io::Write;

use png::{ColorType, DeflateCompression, EncodingError, Filter};

use super::raster::{self, Pixel, Region};
use crate::draw::scene::{Layer, Plot, Scene};
use crate::math::parallel;
use crate::request::error::{Error, Result};

/// Few enough to stay in cache until they are compressed.
const BAND_ROWS: usize = 64;
const CHUNK_BYTES: usize = 1 << 15;
const METRES_PER_INCH: f64 = 0.0254;

pub fn encode(scene: &Scene, overlay: &Layer) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    write(scene, overlay, &mut file).map_err(Error::drawing)?;
    Ok(file)
}

fn write(scene: &Scene, overlay: &Layer, file: &mut Vec<u8>) -> Result<(), EncodingError> {
    let [width, height] = scene.pixels.map(u32::from);
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(color_type(scene));
    let (filter, compression) = method(scene);
    encoder.set_filter(filter);
    encoder.set_deflate_compression(compression);
    let per_metre = (f64::from(width) / scene.inches[0] / METRES_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    parallel::relay(
        Region::bands(scene, BAND_ROWS),
        |band| samples(scene, overlay, &band),
        |samples| stream.write_all(&samples),
    )?;
    stream.finish()?;
    writer.finish()
}

fn color_type(scene: &Scene) -> ColorType {
    if scene.transparent {
        ColorType::Rgba
    } else {
        ColorType::Rgb
    }
}

/// A flat figure's edges repeat, and a filter would hide that. A surface's seldom do: seeking
/// repeats there takes three times as long as coding runs, for a file a fifth smaller.
fn method(scene: &Scene) -> (Filter, DeflateCompression) {
    let has_surface = scene
        .groups
        .iter()
        .any(|group| matches!(group.plot, Plot::Solid(_)));
    if has_surface {
        (Filter::Sub, DeflateCompression::FdeflateUltraFast)
    } else {
        (Filter::NoFilter, DeflateCompression::Level(2))
    }
}

fn samples(scene: &Scene, overlay: &Layer, band: &Region) -> Vec<u8> {
    let row_length = band.columns.len() * color_type(scene).samples();
    let mut samples = vec![0; row_length * band.rows.len()];
    let shapes = scene.backdrop.0.iter().chain(&overlay.0);
    let paper = (!scene.transparent).then_some(scene.background);
    raster::render(scene, shapes, band, paper, |number, pixels| {
        let row = &mut samples[(number - band.rows.start) * row_length..];
        if scene.transparent {
            unpremultiply(pixels, row.as_chunks_mut().0);
        } else {
            raster::drop_alpha(pixels, row.as_chunks_mut().0);
        }
    });
    samples
}

fn unpremultiply(pixels: &[Pixel], samples: &mut [[u8; 4]]) {
    for (out, &[red, green, blue, alpha]) in samples.iter_mut().zip(pixels) {
        let [red, green, blue] = [red, green, blue].map(|channel| match u16::from(alpha) {
            0 | 255 => channel,
            alpha => ((u16::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8,
        });
        *out = [red, green, blue, alpha];
    }
}
