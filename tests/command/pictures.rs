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
        let mut pixmap = tiny_skia::Pixmap::new(width, height).unwrap();
        let scale = width as f32 / tree.size().width();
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
        let mut screens = Vec::new();
        for frame in decoder {
            screen.paint(&frame.unwrap());
            screens.push(screen.clone());
        }
        screens
    }

    fn paint(&mut self, frame: &gif::Frame) {
        let columns = usize::from(frame.width);
        for (index, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            let row = usize::from(frame.top) + index / columns;
            let column = usize::from(frame.left) + index % columns;
            if alpha > 0 {
                self.pixels[row * self.width + column] = [red, green, blue];
            }
        }
    }

    /// The columns of the pixels that have exactly this colour.
    pub fn columns_of(&self, code: u32) -> Vec<usize> {
        let indices = 0..self.pixels.len();
        indices
            .filter(|&index| self.pixels[index] == code.to_be_bytes()[1..])
            .map(|index| index % self.width)
            .collect()
    }

    /// On a mismatch, leaves both pictures and their difference in Cargo's scratch folder.
    #[track_caller]
    pub fn assert_like(&self, expected: &Self, tolerance: i32, name: &str) {
        assert_eq!(self.width, expected.width, "{name}");
        assert_eq!(self.pixels.len(), expected.pixels.len(), "{name}");
        let worst = self.worst_tile(expected);
        if worst > tolerance {
            let stem = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
            self.save(&format!("{stem}.actual.png"));
            expected.save(&format!("{stem}.expected.png"));
            self.difference(expected)
                .save(&format!("{stem}.difference.png"));
            panic!("{name} differs by {worst} levels: see {stem}.*.png");
        }
    }

    /// The largest mean difference in any channel of any tile.
    fn worst_tile(&self, other: &Self) -> i32 {
        let across = self.width.div_ceil(TILE);
        let down = (self.pixels.len() / self.width).div_ceil(TILE);
        let mut tiles = vec![[0; 3]; across * down];
        for (index, (a, b)) in self.pixels.iter().zip(&other.pixels).enumerate() {
            let tile = &mut tiles[index / self.width / TILE * across + index % self.width / TILE];
            for channel in 0..3 {
                tile[channel] += i32::from(a[channel]) - i32::from(b[channel]);
            }
        }
        tiles.iter().flatten().map(|sum| sum.abs()).max().unwrap() / (TILE * TILE) as i32
    }

    fn difference(&self, other: &Self) -> Self {
        let pairs = self.pixels.iter().zip(&other.pixels);
        Self {
            width: self.width,
            pixels: pairs
                .map(|(a, b)| [0, 1, 2].map(|i| a[i].abs_diff(b[i])))
                .collect(),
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

/// The text of a PDF's first page, without any spaces, since its lines may break anywhere.
pub fn pdf_text(bytes: &[u8]) -> String {
    let document = lopdf::Document::load_mem(bytes).unwrap();
    let text = document.extract_text(&[1]).unwrap();
    text.split_whitespace().collect()
}
