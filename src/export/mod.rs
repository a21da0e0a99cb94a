//! A scene to PNG, SVG, PDF or GIF; a grid to CSV.

pub mod gif;
pub mod grid;
mod lzw;
mod palette;
pub mod pdf;
pub mod png;
mod raster;
pub mod svg;
