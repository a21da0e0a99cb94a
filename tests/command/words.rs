//! Languages, names and colours.
