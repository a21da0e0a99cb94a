//! Pictures decoded and compared.

use std::io::Cursor;

use resvg::{tiny_skia, usvg};

/// The side of the squares over which differences are averaged, which forgives anti-aliasing.
const TILE: usize = 16;

#[derive(Clone)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn from_channels(width: u32, channels: usize, bytes: &[u8]) -> Self {
        Self {
            width: width as usize,
            pixels: bytes
                .chunks(channels)
                .map(|pixel| [pixel[0], pixel[1], pixel[2]])
                .collect(),
        }
    }

    pub fn from_png(bytes: &[u8]) -> Self {
        let mut options = png::DecodeOptions::default();
        options.set_ignore_adler32(false);
        let mut reader = png::Decoder::new_with_options(Cursor::new(bytes), options)
            .read_info()
            .unwrap();
        let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut buffer).unwrap();
        Self::from_channels(info.width, info.color_type.samples(), &buffer)
    }

    pub fn from_svg(bytes: &[u8], width: u32, height: u32) -> Self {
        let tree = usvg::Tree::from_data(bytes, &Default::default(), &Default::default()).unwrap();
        let (mut pixmap, scale) = (
            tiny_skia::Pixmap::new(width, height).unwrap(),
            width as f32 / tree.size().width(),
        );
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale, scale),
            &mut pixmap.as_mut(),
        );
        Self::from_channels(width, 4, pixmap.data())
    }

    /// What a viewer shows at each frame.
    pub fn from_gif(bytes: &[u8]) -> Vec<Self> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(bytes).unwrap();
        let width = usize::from(decoder.width());
        let mut screen = Self {
            width,
            pixels: vec![[0; 3]; width * usize::from(decoder.height())],
        };
        let show = |frame: gif::Frame| {
            let (left, top, columns) = (
                usize::from(frame.left),
                usize::from(frame.top),
                usize::from(frame.width),
            );
            for (index, pixel) in frame
                .buffer
                .chunks(4)
                .enumerate()
                .filter(|(_, pixel)| pixel[3] > 0)
            {
                screen.pixels[(top + index / columns) * width + left + index % columns]
                    .copy_from_slice(&pixel[..3]);
            }
            screen.clone()
        };
        decoder.into_iter().map(Result::unwrap).map(show).collect()
    }

    /// On a mismatch, leaves both pictures and their difference in Cargo's scratch folder.
    #[track_caller]
    pub fn assert_like(&self, expected: &Self, tolerance: i32, name: &str) {
        assert_eq!(
            (self.width, self.pixels.len()),
            (expected.width, expected.pixels.len()),
            "{name}"
        );
        let mut tiles = vec![[0; 3]; self.pixels.len() / TILE + self.width];
        for (index, (a, b)) in self.pixels.iter().zip(&expected.pixels).enumerate() {
            let tile = &mut tiles
                [index / self.width / TILE * self.width.div_ceil(TILE) + index % self.width / TILE];
            (0..3)
                .for_each(|channel| tile[channel] += i32::from(a[channel]) - i32::from(b[channel]));
        }
        let worst =
            tiles.iter().flatten().map(|sum| sum.abs()).max().unwrap() / (TILE * TILE) as i32;
        if worst > tolerance {
            let pixels = self
                .pixels
                .iter()
                .zip(&expected.pixels)
                .map(|(a, b)| [0, 1, 2].map(|i| a[i].abs_diff(b[i])));
            let difference = Self {
                width: self.width,
                pixels: pixels.collect(),
            };
            let stem = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
            for (picture, kind) in [
                (self, "actual"),
                (expected, "expected"),
                (&difference, "difference"),
            ] {
                picture.save(&format!("{stem}.{kind}.png"));
            }
            panic!("{name} differs by {worst} levels: see {stem}.*.png");
        }
    }

    fn save(&self, path: &str) {
        let file = std::fs::File::create(path).unwrap();
        let mut encoder = png::Encoder::new(
            file,
            self.width as u32,
            (self.pixels.len() / self.width) as u32,
        );
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(self.pixels.as_flattened())
            .unwrap();
    }
}
