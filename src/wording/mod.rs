//! Every word on a figure.
