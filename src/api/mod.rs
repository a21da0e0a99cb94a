//! The library's entry points, which carry a request through the other modules.

mod figure;
mod fit;

pub use figure::Figure;
pub use fit::Fit;
