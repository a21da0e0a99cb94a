//! The table of losses. Each has one file here and one entry below.

mod absolute;
mod huber;
mod logistic;
mod sigmoid_squared;
mod squared;

use super::definition::{Definition, Reduction, Target};
use super::penalty::{Penalty, PenaltyWeights};
use super::rows::BLOCK;

/// Makes the enum, its list and its dispatch from one table, so that they cannot disagree.
macro_rules! losses {
    ($(
        $(#[$attribute:meta])*
        $variant:ident $(($parameter:ident: $number:ty = $default:expr))? => $definition:expr,
    )*) => {
        /// How one row's error is scored. With residual r = h(x) − y over m rows:
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub enum Loss {
            $($(#[$attribute])* $variant $(($number))?,)*
        }

        impl Loss {
            /// Every loss, with its default parameter.
            pub(crate) const ALL: &[Self] = &[$(Self::$variant $(($default))?,)*];

            /// This loss with another parameter, if it takes one.
            pub(crate) fn with_parameter(self, value: f64) -> Option<Self> {
                let changed = match self {
                    $(Self::$variant { .. } => {
                        $(let $parameter = value;)?
                        Self::$variant $(($parameter))?
                    })*
                };
                self.parameter().and(Some(changed))
            }

            #[inline(always)]
            pub(super) fn with_definition<Answer>(
                self,
                call: impl FnOnce(&dyn Definition) -> Answer,
            ) -> Answer {
                match self {
                    $(Self::$variant $(($parameter))? => call(&$definition),)*
                }
            }
        }
    };
}

losses! {
    /// Σr² / 2m
    #[default]
    Squared => squared::Squared(Reduction::Mean),
    /// Σr² / m
    Mse => squared::Squared(Reduction::DoubledMean),
    /// Σr²
    Rss => squared::Squared(Reduction::DoubledSum),
    /// Σ|r| / m
    Absolute => absolute::Absolute,
    /// The mean of r²/2 up to |r| = δ, and of δ(|r| − δ/2) beyond.
    Huber(delta: f64 = 1.0) => huber::Huber { delta },
    /// The mean cross-entropy of σ(h).
    Logistic => logistic::Logistic,
    /// Σ(σ(h) − y)² / 2m
    SigmoidSquared => sigmoid_squared::SigmoidSquared,
}

/// The properties of a loss. Other modules use these, and never match on the variant.
impl Loss {
    /// The loss that `--loss` calls `name`, with its default parameter.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|loss| loss.name() == name)
    }

    /// As `--loss` takes it, without any parameter.
    pub(crate) fn name(self) -> &'static str {
        self.with_definition(|loss| loss.name())
    }

    /// The symbol and value of its parameter, such as Huber's δ.
    pub(crate) fn parameter(self) -> Option<(&'static str, f64)> {
        self.with_definition(|loss| loss.parameter())
    }

    /// Whether the target is one of two classes.
    pub(crate) fn classifies(self) -> bool {
        self.with_definition(|loss| loss.target()) == Target::Class
    }

    pub(crate) fn is_convex(self) -> bool {
        self.with_definition(|loss| loss.is_convex())
    }

    /// Whether `value` is z²/2.
    pub(crate) fn is_quadratic(self) -> bool {
        self.with_definition(|loss| loss.is_quadratic())
    }

    /// Whether the loss is straight on either side of a kink or a bend.
    pub(crate) fn has_linear_tails(self) -> bool {
        self.with_definition(|loss| loss.elbow()).is_some()
    }

    /// Whether the slope jumps. The loss is then straight on either side, and has no curvature to use.
    pub(crate) fn has_kink(self) -> bool {
        self.with_definition(|loss| loss.elbow())
            .is_some_and(|elbow| elbow.softness == 0.0)
    }

    /// This loss if it is convex, and else a convex one with a similar minimum.
    pub(crate) fn convex_surrogate(self) -> Self {
        self.with_definition(|loss| loss.stand_in())
            .and_then(|other| Self::named(other.name()))
            .unwrap_or(self)
    }

    /// The work per row of one point of a swept line, where the sigmoid losses' is 1.
    pub(crate) fn sweep_work(self) -> f64 {
        self.with_definition(|loss| loss.sweep_work())
    }

    /// One row's z, from the prediction before any sigmoid and the target.
    #[inline]
    pub(crate) fn z(self, prediction: f64, target: f64) -> f64 {
        if self.classifies() {
            prediction * (1.0 - 2.0 * target)
        } else {
            prediction - target
        }
    }

    /// `value` as a formula in `z`, as `--function` would take it.
    pub(crate) fn formula(self) -> String {
        self.with_definition(|loss| loss.formula())
    }

    #[inline]
    pub(crate) fn value(self, z: f64) -> f64 {
        self.with_definition(|loss| loss.value(z))
    }

    /// Σ value over the rows, in vector code.
    pub(crate) fn total(self, predictions: &[f64], targets: &[f64]) -> f64 {
        let mut z = [0.0; BLOCK];
        let mut total = 0.0;
        for (predictions, targets) in predictions.chunks(BLOCK).zip(targets.chunks(BLOCK)) {
            for ((z, &prediction), &target) in z.iter_mut().zip(predictions).zip(targets) {
                *z = self.z(prediction, target);
            }
            total += self.with_definition(|loss| loss.total(&z[..predictions.len()]));
        }
        total
    }

    /// The derivative, taken as 0 at a kink.
    #[inline]
    pub(crate) fn slope(self, z: f64) -> f64 {
        self.with_definition(|loss| loss.slope(z))
    }

    #[inline]
    pub(crate) fn curvature(self, z: f64) -> f64 {
        self.with_definition(|loss| loss.curvature(z))
    }

    /// The factor in J = weight × (Σ value(z) + Σ penalty(θⱼ)).
    pub(crate) fn weight(self, rows: usize) -> f64 {
        match self.with_definition(|loss| loss.reduction()) {
            Reduction::Mean => 1.0 / rows as f64,
            Reduction::DoubledMean => 2.0 / rows as f64,
            Reduction::DoubledSum => 2.0,
        }
    }

    /// The strengths of `penalty` on each slope, inside the sum that `weight` multiplies.
    pub(crate) fn penalty_weights(self, penalty: Penalty) -> PenaltyWeights {
        // Doubling cancels the half in the ridge's θ²/2. The lasso has none to cancel.
        let lasso_share = match self.with_definition(|loss| loss.reduction()) {
            Reduction::Mean => 1.0,
            Reduction::DoubledMean | Reduction::DoubledSum => 0.5,
        };
        match penalty {
            Penalty::None => PenaltyWeights::FREE,
            Penalty::Ridge(ridge) => PenaltyWeights { ridge, lasso: 0.0 },
            Penalty::Lasso(strength) => PenaltyWeights {
                ridge: 0.0,
                lasso: lasso_share * strength,
            },
        }
    }

    /// One row's term as a textbook writes it, with the half of a square left to the divisor.
    pub(crate) fn textbook_term(self, z: f64) -> f64 {
        self.textbook_scale() * self.value(z)
    }

    /// What the sum of the textbook's terms is divided by. `None` where J is the plain sum.
    pub(crate) fn textbook_divisor(self, rows: usize) -> Option<f64> {
        match self.with_definition(|loss| loss.reduction()) {
            Reduction::Mean => Some(self.textbook_scale() * rows as f64),
            Reduction::DoubledMean => Some(rows as f64),
            Reduction::DoubledSum => None,
        }
    }

    fn textbook_scale(self) -> f64 {
        if self.is_quadratic() { 2.0 } else { 1.0 }
    }
}
