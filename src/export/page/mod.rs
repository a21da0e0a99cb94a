//! A figure as one web page: the still SVG, and a script that draws over it.
//!
//! The script's sources are in `page/src`, where `types.js` describes the data that is written here.

mod document;
mod form;
mod html;
mod items;
mod json;
mod labels;
mod panels;
mod parts;
mod script;
mod views;

pub use document::{encode, still};
