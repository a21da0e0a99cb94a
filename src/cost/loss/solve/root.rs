//! The line search of Newton's method: a root of the slope along the step, by secant and bisection.
//!
//! Comparing values of the cost would fail, since one far outlier rounds away the other rows' part.

/// Trials enough to cross every float by halving.
const TRIALS: usize = 200;
/// How much further each trial looks while the cost is still falling, and how far it ever looks.
const GROWTH: f64 = 2.0;
const FURTHEST: f64 = 1e12;

#[derive(Clone, Copy)]
pub struct Trial {
    pub distance: f64,
    pub slope: f64,
}

/// A distance at which `slope` is within `level` of zero, or else jumps across it.
/// The slope is below zero at `near`, and `far` has been tried too.
pub fn find_zero_slope(
    mut near: Trial,
    mut far: Trial,
    level: f64,
    slope: impl Fn(f64) -> f64,
) -> f64 {
    let try_at = |distance: f64| Trial {
        distance,
        slope: slope(distance),
    };
    while far.slope < -level && far.distance < FURTHEST {
        near = far;
        far = try_at(GROWTH * far.distance);
    }
    if far.slope <= level {
        return far.distance;
    }
    for trial in 0..TRIALS {
        // The secant is exact on a parabola, and bisection guarantees progress.
        let secant = secant(near, far);
        let is_inside = near.distance < secant && secant < far.distance;
        let distance = if trial % 2 == 0 && is_inside {
            secant
        } else {
            middle(near.distance, far.distance)
        };
        if distance <= near.distance || distance >= far.distance {
            break;
        }
        let next = try_at(distance);
        if next.slope.abs() <= level {
            return distance;
        } else if next.slope < 0.0 {
            near = next;
        } else {
            far = next;
        }
    }
    far.distance
}

fn secant(near: Trial, far: Trial) -> f64 {
    near.distance + (far.distance - near.distance) * (near.slope / (near.slope - far.slope))
}

/// Halfway in order of magnitude, since a step may overshoot by many.
fn middle(near: f64, far: f64) -> f64 {
    if near == 0.0 {
        far * far.min(0.25)
    } else if far > 4.0 * near {
        near.sqrt() * far.sqrt()
    } else {
        near.midpoint(far)
    }
}
