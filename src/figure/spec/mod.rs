//! A figure as plain data.

mod marker;
mod moment;
mod palette;
mod pen;

pub use marker::Marker;
pub use moment::Moment;
pub use palette::{DASHED, Palette};
pub use pen::{Dash, Pen};
