//! The minima of a cost that is not convex: found, and where possible proved.
