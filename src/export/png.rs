//! PNG, rendered and compressed a band of rows to a thread.
//!
//! The png crate compresses on one thread, which would take most of a run. So it writes the
//! container, and each band is a piece of the one deflate stream inside.
//!
//! Rows are not filtered. A figure is flat colours whose edges repeat, and a filter hides the
//! repeats: it costs a pass over the pixels and makes the file larger.

use flate2::{Compress, Compression, FlushCompress};
use zlib_rs::adler32::{adler32, adler32_combine};

use super::raster::{self, Pixel, Region};
use crate::error::{Error, Result};
use crate::parallel;
use crate::scene::{Layer, Plot, Scene};

/// Fixed, so that the bytes do not depend on the number of threads.
const BAND_ROWS: usize = 152;

const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const EMPTY_CHECKSUM: u32 = 1;
const NO_FILTER: u8 = 0;
/// More than the compressor can be holding back from earlier rows.
const HELD_BYTES: usize = 1 << 17;
const METRES_PER_INCH: f64 = 0.0254;

pub fn encode(scene: &Scene, overlay: &Layer) -> Result<Vec<u8>> {
    let regions = Region::bands(scene, BAND_ROWS);
    let bands = parallel::map(parallel::HEAVY, regions, |region| {
        compress_band(scene, overlay, &region)
    });
    let mut stream = ZLIB_HEADER.to_vec();
    let mut checksum = EMPTY_CHECKSUM;
    for band in bands {
        let band = band?;
        checksum = adler32_combine(checksum, band.checksum, band.length);
        stream.extend(band.deflated);
    }
    stream.extend(checksum.to_be_bytes());
    container(scene, &stream).map_err(Error::drawing)
}

fn container(scene: &Scene, stream: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let [width, height] = scene.pixels.map(u32::from);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(color_type(scene));
    let per_metre = (f64::from(width) / scene.inches[0] / METRES_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, stream)?;
    writer.finish()?;
    Ok(file)
}

fn color_type(scene: &Scene) -> png::ColorType {
    if scene.transparent {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    }
}

/// A surface's many edges make the better level slow, for a file only a fifth smaller.
fn compression(scene: &Scene) -> Compression {
    let has_surface = scene
        .groups
        .iter()
        .any(|group| matches!(group.plot, Plot::Solid(_)));
    Compression::new(if has_surface { 1 } else { 2 })
}

struct Band {
    deflated: Vec<u8>,
    /// Of the rows before they were deflated.
    checksum: u32,
    length: u64,
}

fn compress_band(scene: &Scene, overlay: &Layer, region: &Region) -> Result<Band> {
    let mut row = vec![NO_FILTER; 1 + region.columns.len() * color_type(scene).samples()];
    let mut deflate = Compress::new(compression(scene), false);
    let mut deflated = Vec::new();
    let mut checksum = EMPTY_CHECKSUM;
    let mut outcome = Ok(());
    let shapes = scene.backdrop.0.iter().chain(&overlay.0);
    let paper = (!scene.transparent).then_some(scene.background);
    raster::render(scene, shapes, region, paper, |number, pixels| {
        if scene.transparent {
            unpremultiply(pixels, row[1..].as_chunks_mut().0);
        } else {
            raster::drop_alpha(pixels, row[1..].as_chunks_mut().0);
        }
        let flush = match number + 1 {
            next if next == usize::from(scene.pixels[1]) => FlushCompress::Finish,
            next if next == region.rows.end => FlushCompress::Sync,
            _ => FlushCompress::None,
        };
        checksum = adler32(checksum, &row);
        deflated.reserve(2 * row.len() + HELD_BYTES);
        if let Err(error) = deflate.compress_vec(&row, &mut deflated, flush) {
            outcome = Err(Error::drawing(error));
        }
    });
    outcome?;
    Ok(Band {
        deflated,
        checksum,
        length: deflate.total_in(),
    })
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
