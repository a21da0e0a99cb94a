//! PNG, rendered and compressed a band of rows to a thread.
//!
//! The png crate compresses on one thread, which would take most of a run. So it writes the
//! container, and each band is a piece of the one deflate stream inside.

use flate2::{Compress, Compression, FlushCompress};
use multiversion::multiversion;

use super::raster::{self, Pixel, Region};
use crate::error::{Error, Result};
use crate::parallel;
use crate::scene::{Layer, Scene};

/// Fixed, so that the bytes do not depend on the number of threads.
const BAND_ROWS: usize = 152;
const LEVEL: u32 = 2;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const FILTER_NONE: u8 = 0;
const FILTER_UP: u8 = 2;

struct Band {
    deflated: Vec<u8>,
    checksum: u32,
    length: usize,
}

pub fn encode(scene: &Scene, overlay: &Layer) -> Result<Vec<u8>> {
    let whole = Region::whole(scene);
    let bands = parallel::runs(whole.rows.len(), BAND_ROWS).map(|rows| Region {
        rows,
        ..whole.clone()
    });
    let mut stream = ZLIB_HEADER.to_vec();
    let mut checksum = 1;
    for band in parallel::map(parallel::HEAVY, bands, |region| {
        compress_band(scene, overlay, &region)
    }) {
        let band = band?;
        stream.extend(band.deflated);
        checksum = zlib_rs::adler32::adler32_combine(checksum, band.checksum, band.length as u64);
    }
    stream.extend(checksum.to_be_bytes());

    let mut file = Vec::with_capacity(stream.len() + 100);
    let mut encoder = png::Encoder::new(&mut file, scene.pixels[0].into(), scene.pixels[1].into());
    encoder.set_color(if scene.transparent {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    let per_metre = (f64::from(scene.pixels[0]) / scene.inches[0] / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header().map_err(Error::drawing)?;
    writer
        .write_chunk(png::chunk::IDAT, &stream)
        .map_err(Error::drawing)?;
    writer.finish().map_err(Error::drawing)?;
    Ok(file)
}

fn compress_band(scene: &Scene, overlay: &Layer, region: &Region) -> Result<Band> {
    let channels = if scene.transparent { 4 } else { 3 };
    let length = region.columns.len() * channels;
    let (mut row, mut above, mut filtered) = (
        vec![0; length],
        vec![0; length],
        vec![FILTER_NONE; length + 1],
    );
    let mut band = Band {
        deflated: Vec::new(),
        checksum: 1,
        length: (length + 1) * region.rows.len(),
    };
    let mut deflate = Compress::new(Compression::new(LEVEL), false);
    let mut outcome = Ok(());
    let shapes = scene.backdrop.0.iter().chain(&overlay.0);
    raster::render(
        scene,
        shapes,
        region,
        (!scene.transparent).then_some(scene.background),
        |number, pixels| {
            if scene.transparent {
                unpremultiply(pixels, &mut row)
            } else {
                drop_alpha(pixels, &mut row)
            }
            filtered[1..]
                .iter_mut()
                .zip(row.iter().zip(&above))
                .for_each(|(out, (now, before))| *out = now.wrapping_sub(*before));
            let flush = match number + 1 {
                next if next == usize::from(scene.pixels[1]) => FlushCompress::Finish,
                next if next == region.rows.end => FlushCompress::Sync,
                _ => FlushCompress::None,
            };
            band.checksum = zlib_rs::adler32::adler32(band.checksum, &filtered);
            // Room for this row and for all that the compressor can be holding back.
            band.deflated.reserve(2 * length + (1 << 17));
            if let Err(error) = deflate.compress_vec(&filtered, &mut band.deflated, flush) {
                outcome = Err(Error::drawing(error));
            }
            filtered[0] = FILTER_UP;
            std::mem::swap(&mut row, &mut above);
        },
    );
    outcome.map(|()| band)
}

#[multiversion(targets = "simd")]
fn drop_alpha(pixels: &[Pixel], row: &mut [u8]) {
    for (out, &[red, green, blue, _]) in row.as_chunks_mut().0.iter_mut().zip(pixels) {
        *out = [red, green, blue];
    }
}

fn unpremultiply(pixels: &[Pixel], row: &mut [u8]) {
    for (out, &[red, green, blue, alpha]) in row.as_chunks_mut().0.iter_mut().zip(pixels) {
        let full = |channel: u8| match u16::from(alpha) {
            0 | 255 => channel,
            alpha => ((u16::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8,
        };
        *out = [full(red), full(green), full(blue), alpha];
    }
}
