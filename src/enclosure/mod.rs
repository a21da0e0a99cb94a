//! Interval arithmetic, rounded outward.
