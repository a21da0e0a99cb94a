//! The cost of a typed hypothesis h, under any loss and penalty.

mod fit;
mod kernel;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use super::{Cost, Domain, Hint, Kernel, Objective, Predictor};
use crate::cost::Scoring;
use crate::cost::loss::Solution;
use crate::data::dataset::Dataset;
use crate::math::formula::{Binding, Builder, Formula, Input, Operator, Program, is_function};
use crate::request::Loss;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use kernel::ModelKernel;

/// A multistart search in more dimensions than this is slow and unreliable.
const MOST_PARAMETERS: usize = 40;
/// Allows for the outward rounding of an interval, which is far smaller.
const PROBABILITY_SLACK: f64 = 1e-9;

/// All of a model that does not depend on how it is scored.
#[derive(Clone, Debug)]
struct Hypothesis {
    formula: Formula,
    names: Vec<(String, Input)>,
    program: Program,
    /// One entry for each parameter.
    hints: Vec<Option<Hint>>,
    domain: Domain,
    /// The first parameter that is only added, with the constant that it is multiplied by.
    intercept: Option<Intercept>,
}

#[derive(Clone, Copy, Debug)]
struct Intercept {
    parameter: usize,
    factor: f64,
}

impl Intercept {
    fn find(program: &Program, parameters: usize) -> Option<Self> {
        (0..parameters).find_map(|parameter| {
            let factor = program.with_gradient(&[parameter]).constant_output(1)?;
            let is_added = factor.is_normal() && program.is_affine_in(&[parameter]);
            is_added.then_some(Self { parameter, factor })
        })
    }
}

#[derive(Debug)]
struct Solved {
    fixed: Vec<Option<f64>>,
    solution: Solution,
}

#[derive(Debug)]
pub struct Model {
    hypothesis: Arc<Hypothesis>,
    scoring: Scoring,
    /// Earlier fits, since fitting is slow and a figure may ask for the same one several times.
    solved: Mutex<Vec<Solved>>,
}

impl Model {
    /// `binding` says which parameter or feature each name stands for; the column after the
    /// features is the target. `hints` has an entry for each parameter.
    pub fn new(
        formula: &Formula,
        binding: Binding,
        scoring: Scoring,
        hints: Vec<Option<Hint>>,
        domain: Domain,
    ) -> Result<Self> {
        let program = formula.program(binding)?;
        let mut names = Vec::new();
        for name in formula.names() {
            names.extend(binding(name).map(|input| (name.to_owned(), input)));
        }
        check_names(&names, &scoring)?;
        refuse_second_sigmoid(&program, scoring.loss)?;
        let hypothesis = Hypothesis {
            formula: formula.clone(),
            names,
            intercept: Intercept::find(&program, hints.len()),
            program,
            hints,
            domain,
        };
        Ok(Self::with_hypothesis(Arc::new(hypothesis), scoring))
    }

    fn with_hypothesis(hypothesis: Arc<Hypothesis>, scoring: Scoring) -> Self {
        Self {
            hypothesis,
            scoring,
            solved: Mutex::default(),
        }
    }

    /// Under `--sigma`, h/σ and y/σ, whose ordinary fit is the weighted one. σ is a last feature.
    fn divided(&self) -> Option<(Hypothesis, Scoring)> {
        let data = &self.scoring.data;
        let mut features = data.features.clone();
        features.push(data.sigma.clone()?);
        let mut builder = Builder::default();
        let h = builder.import(&self.hypothesis.program)[0];
        let sigma = builder.input(Input::Column(data.features.len()));
        let quotient = builder.binary(Operator::Divide, h, sigma);
        let hypothesis = Hypothesis {
            program: builder.finish(&[quotient]),
            intercept: None,
            ..Hypothesis::clone(&self.hypothesis)
        };
        let data = Arc::new(Dataset::from_columns(features, data.divided_target()));
        Some((
            hypothesis,
            Scoring {
                data,
                ..self.scoring.clone()
            },
        ))
    }

    fn is_linear(&self) -> bool {
        let every: Vec<usize> = (0..self.parameters()).collect();
        self.hypothesis.program.is_affine_in(&every)
    }
}

/// The sigmoid of a probability lies between 0.5 and 0.73, and could never predict class 0.
fn refuse_second_sigmoid(program: &Program, loss: Loss) -> Result<()> {
    let range = program.range();
    if loss.classifies()
        && range.low() >= -PROBABILITY_SLACK
        && range.high() <= 1.0 + PROBABILITY_SLACK
    {
        refuse!(
            Field::Model,
            "--model is always between 0 and 1, and --loss {} applies the sigmoid itself: give what goes into it, as in w*x + b",
            loss.name()
        );
    }
    Ok(())
}

fn check_names(names: &[(String, Input)], scoring: &Scoring) -> Result<()> {
    let data = &scoring.data;
    let mut parameters = Vec::new();
    for (name, input) in names {
        match *input {
            Input::Parameter(_) if is_function(name) => refuse!(
                Field::Model,
                "--model: {name} is a function: write {name}(…), or call the parameter something else"
            ),
            Input::Parameter(_) => parameters.push(name.as_str()),
            Input::Column(column) if column >= data.features.len() => refuse!(
                Field::Model,
                "--model predicts the target, so it cannot use '{name}': choose another target with -y, or type the whole cost as a --function"
            ),
            Input::Column(_) => {}
        }
    }
    if parameters.len() == names.len() {
        let example = if data.features.len() == 1 {
            "x"
        } else {
            "x1, x2"
        };
        let columns = &data.feature_names[..data.feature_names.len().min(5)];
        refuse!(
            Field::Model,
            "--model uses no feature, and would fit {}: write {example} or a column's name ({})",
            if parameters.is_empty() {
                "nothing".to_owned()
            } else {
                parameters.join(", ")
            },
            columns.join(", ")
        );
    }
    if parameters.is_empty() {
        refuse!(
            Field::Model,
            "--model has no parameter to fit: add one, as in a*x"
        );
    }
    if parameters.len() > MOST_PARAMETERS {
        refuse!(
            Field::Model,
            "--model may have at most {} parameters",
            MOST_PARAMETERS
        );
    }
    Ok(())
}

impl Objective for Model {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(ModelKernel::new(self, theta, moving))
    }

    fn solve(&self, fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        if let Ok(solved) = self.solved.lock()
            && let Some(earlier) = solved.iter().find(|earlier| earlier.fixed == fixed)
        {
            return Ok(Some(earlier.solution.clone()));
        }
        let solution = match self.divided() {
            Some((hypothesis, scoring)) => fit::solve(&hypothesis, &scoring, fixed)?,
            None => fit::solve(&self.hypothesis, &self.scoring, fixed)?,
        };
        if let Ok(mut solved) = self.solved.lock() {
            solved.push(Solved {
                fixed: fixed.to_vec(),
                solution: solution.clone(),
            });
        }
        Ok(Some(solution))
    }

    fn domain(&self) -> Domain {
        self.hypothesis.domain.clone()
    }

    fn is_convex(&self) -> bool {
        self.is_linear() && self.scoring.loss.is_convex()
    }

    /// A linear model that is undefined on a row is so for every θ, and `solve` refuses it.
    fn is_continuous(&self) -> bool {
        self.is_linear()
    }

    fn rows(&self) -> Option<usize> {
        Some(self.scoring.data.rows())
    }

    fn predictor(&self) -> Option<&dyn Predictor> {
        Some(self)
    }
}

impl Predictor for Model {
    fn scoring(&self) -> &Scoring {
        &self.scoring
    }

    fn predict(&self, theta: &[f64], inputs: &[f64]) -> f64 {
        self.hypothesis.program.value(theta, inputs)
    }

    fn scored(&self, scoring: Scoring) -> Cost {
        Arc::new(Self::with_hypothesis(Arc::clone(&self.hypothesis), scoring))
    }

    fn parameters(&self) -> usize {
        self.hypothesis.hints.len()
    }

    fn hypothesis(&self) -> Program {
        self.hypothesis.program.clone()
    }

    fn intercept(&self) -> Option<usize> {
        self.hypothesis
            .intercept
            .map(|intercept| intercept.parameter)
    }

    fn is_typed(&self) -> bool {
        true
    }

    fn latex(&self, symbol: &dyn Fn(Input) -> String) -> Option<String> {
        let Hypothesis { formula, names, .. } = self.hypothesis.as_ref();
        Some(formula.latex(&|name| {
            let (_, input) = names.iter().find(|(known, _)| known == name)?;
            Some(symbol(*input))
        }))
    }
}
