//! What one row adds to the cost, as a function of its z.

pub trait Term: Sync {
    fn value(&self, z: f64) -> f64;

    /// The derivative, taken as 0 at a kink.
    fn slope(&self, z: f64) -> f64;

    /// The second derivative, taken as 0 at a kink.
    fn curvature(&self, z: f64) -> f64;

    fn is_convex(&self) -> bool;

    /// The term's shape, if it is two straight lines and what joins them.
    fn elbow(&self) -> Option<Elbow> {
        None
    }
}

/// Two straight lines, joined by a parabola or meeting in a kink.
/// The slope is (z − corner) / softness, kept between `left` and `right`.
#[derive(Clone, Copy, Debug)]
pub struct Elbow {
    pub corner: f64,
    /// The slope far to the left, at most 0.
    pub left: f64,
    /// The slope far to the right, at least 0.
    pub right: f64,
    /// 0 for a kink.
    pub softness: f64,
}

pub fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

/// ln(1 + eᶻ), without overflow.
pub fn softplus(z: f64) -> f64 {
    z.max(0.0) + (-z.abs()).exp().ln_1p()
}

/// Unlike `signum`, 0 at 0.
#[inline(always)]
pub fn sign(value: f64) -> f64 {
    f64::from(value > 0.0) - f64::from(value < 0.0)
}
