//! A figure as an interactive page.
