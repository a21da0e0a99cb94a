//! The words that requests lead to.
