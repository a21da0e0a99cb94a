//! What the minimum is called.
