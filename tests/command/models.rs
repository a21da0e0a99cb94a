//! Typed models and functions.
