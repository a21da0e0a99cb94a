//! The frames of a slide build or an animation.

/// How much of a figure has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Finished,
    /// Finished, but with nothing of any descent.
    WithoutDescents,
    /// The descents, up to this iteration.
    Iteration(usize),
    /// This many of the marks.
    Marks(usize),
    /// This fit along an axis of the degree or λ, in place of the chosen one.
    Walk(usize),
}

impl Moment {
    /// The moment that every other has reached.
    pub const ALWAYS: Self = Self::Marks(0);
    /// The moment that every other with descents has reached.
    pub const START: Self = Self::Iteration(0);

    /// How far the descents have gone, if they show.
    pub fn iteration(self) -> usize {
        match self {
            Self::Iteration(iteration) => iteration,
            Self::Finished | Self::WithoutDescents | Self::Marks(_) | Self::Walk(_) => usize::MAX,
        }
    }

    /// A build of the marks shows every descent whole, and the other way round.
    pub fn has_reached(self, other: Self) -> bool {
        match other {
            Self::Iteration(then) => self != Self::WithoutDescents && self.iteration() >= then,
            Self::Marks(then) => !matches!(self, Self::Marks(now) if now < then),
            Self::Walk(_) => self == other,
            Self::Finished => !matches!(self, Self::Walk(_)),
            Self::WithoutDescents => true,
        }
    }
}
