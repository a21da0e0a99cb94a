//! A scene to PNG, SVG, PDF or GIF; a grid to CSV.

pub mod files;
pub mod gif;
pub mod grid;
pub mod page;
mod palette;
pub mod pdf;
pub mod png;
mod raster;
pub mod svg;
