//! Bisection, which needs only a yes or no at each point and so copes with jumps and gaps.

/// The furthest point found from `inside` towards `outside` at which a condition still `holds`.
///
/// It must hold at `inside` and not at `outside`. `middle` gives the point between two.
pub fn bisect<V: Copy>(
    [mut inside, mut outside]: [V; 2],
    mut holds: impl FnMut(V) -> bool,
    middle: impl Fn(V, V) -> V,
    halvings: usize,
) -> V {
    for _ in 0..halvings {
        let halfway = middle(inside, outside);
        if holds(halfway) {
            inside = halfway;
        } else {
            outside = halfway;
        }
    }
    inside
}
