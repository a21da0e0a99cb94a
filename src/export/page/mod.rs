//! A figure as one web page: the still SVG, and a script that draws over it.
//!
//! The script's sources are in `page/src`, where `types.js` describes the data that is written here.

mod costs;
mod document;
mod form;
mod html;
mod panels;
mod parts;
mod pool;
mod rules;
mod script;
mod studies;

pub use costs::contents;
pub use document::encode;
