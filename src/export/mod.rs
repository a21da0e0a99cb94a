//! A scene to PNG, SVG, PDF or GIF; a grid to CSV; bytes to disk.

pub mod gif;
pub mod grid;
mod palette;
pub mod pdf;
pub mod png;
mod raster;
mod staging;
pub mod svg;

pub use staging::{Staging, resolved};
