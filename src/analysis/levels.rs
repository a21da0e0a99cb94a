//! The heights of a map's contours.

use super::Study;
use crate::error::Result;
use crate::request::Look;

pub(super) fn choose(_study: &Study, _look: &Look) -> Result<Vec<f64>> {
    Ok(Vec::new())
}
