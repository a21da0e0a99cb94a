//! The update rules. Each turns a gradient into the direction d of θ ← θ − αd.
//!
//! A rule is one file with a [`Definition`], and one line in the list below.

mod adagrad;
mod adam;
mod gd;
mod line_search;
mod momentum;
mod nesterov;
mod newton;
mod rmsprop;
mod updater;

pub use updater::{
    Decay, Definition, LocalCost, Needs, Scales, StopReason, Updater, flush_to_zero,
};

macro_rules! rules {
    ($($(#[$meta:meta])* $rule:ident = $module:ident,)+) => {
        /// How an update is made from the gradient.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$meta])* $rule,)+
        }

        impl Rule {
            pub(crate) const EVERY: &[Self] = &[$(Self::$rule),+];

            pub(crate) fn definition(self) -> &'static Definition {
                match self { $(Self::$rule => &$module::DEFINITION,)+ }
            }
        }

        /// Gives a type that has `new(Rule)` a constant for each rule.
        macro_rules! constant_for_each_rule {
            () => {
                $($(#[$meta])* pub const $rule: Self = Self::new(Rule::$rule);)+
            };
        }
        pub(crate) use constant_for_each_rule;
    };
}

rules! {
    /// `gd`: plain gradient descent.
    Gd = gd,
    /// `momentum`: Polyak's heavy ball.
    Momentum = momentum,
    /// `nesterov`: momentum that looks ahead.
    Nesterov = nesterov,
    /// `adagrad`: each slope over the root of the sum of its squares.
    AdaGrad = adagrad,
    /// `rmsprop`: each slope over its recent root mean square.
    RmsProp = rmsprop,
    /// `adam`: RMSProp with momentum.
    Adam = adam,
    /// `newton`: Newton's method.
    Newton = newton,
    /// `line-search`: steepest descent to the first minimum along each line.
    LineSearch = line_search,
}
