//! Which cost to compute from the data.

use super::limits;
use super::loss::{Loss, Penalty};
use super::value::choice;
use crate::error::{Result, refuse};
use crate::field::Field;

choice! {
    /// How the features are rescaled before anything else.
    #[derive(Default)]
    Scale {
        #[default]
        None = "none",
        Center = "center",
        Standard = "standard",
    }
}

/// The costs to compare. At most one list may have several entries; an empty one takes its default.
#[derive(Clone, Debug, Default)]
pub struct CostOptions {
    /// The losses.
    pub losses: Vec<Loss>,
    /// The penalties.
    pub penalties: Vec<Penalty>,
    /// The scalings.
    pub scales: Vec<Scale>,
    /// Draw the penalty as a region that touches a contour of the unpenalised cost.
    pub constraint: bool,
}

/// One cost of those that a figure compares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub loss: Loss,
    pub penalty: Penalty,
    pub scale: Scale,
}

impl CostOptions {
    pub(crate) fn variants(&self) -> Vec<Variant> {
        fn pick<T: Copy + Default>(list: &[T], index: usize) -> T {
            list.get(index)
                .or(list.first())
                .copied()
                .unwrap_or_default()
        }
        (0..self.lengths().into_iter().fold(1, usize::max))
            .map(|index| Variant {
                loss: pick(&self.losses, index),
                penalty: pick(&self.penalties, index),
                scale: pick(&self.scales, index),
            })
            .collect()
    }

    fn lengths(&self) -> [usize; 3] {
        [self.losses.len(), self.penalties.len(), self.scales.len()]
    }

    pub(super) fn is_default(&self) -> bool {
        self.lengths() == [0; 3] && !self.constraint
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.lengths().iter().filter(|&&length| length > 1).count() > 1 {
            refuse!(
                Field::Loss,
                "only one of --loss, --scale and the penalties (--ridge, --lasso) may list several values"
            );
        } else if self.variants().len() > limits::COSTS {
            refuse!(
                Field::Loss,
                "--loss, --ridge, --lasso or --scale may list at most {} costs",
                limits::COSTS
            );
        } else if self.constraint
            && self
                .penalties
                .iter()
                .all(|penalty| *penalty == Penalty::None)
        {
            refuse!(
                Field::Constraint,
                "--constraint draws a penalty: add --ridge or --lasso"
            );
        }
        for Variant { loss, penalty, .. } in self.variants() {
            if let Loss::Huber(delta) = loss
                && !(limits::MAGNITUDE.recip()..=limits::MAGNITUDE).contains(&delta)
            {
                refuse!(Field::Loss, "--loss huber:{delta}: δ must be above 0");
            }
            if let Some((name, strength)) = penalty.described()
                && !(0.0..=limits::MAGNITUDE).contains(&strength)
            {
                refuse!("--{name} {strength}: λ must be 0 or more");
            }
        }
        Ok(())
    }
}
