//! The losses and penalties, against their definitions.
