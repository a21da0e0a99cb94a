//! A hypothesis, a loss and a penalty, composed into one equation for J.

use super::{Predictor, Scoring};
use crate::cost::loss::PenaltyWeights;
use crate::data::dataset::Dataset;
use crate::math::formula::{Builder, Equation, Input, Operator, Program};
use crate::math::vector::Column;

/// Each row's z, which the loss is taken of, over the whole θ. It reads the `columns`.
pub fn row_z(predictor: &dyn Predictor) -> Program {
    let Scoring { data, loss, .. } = predictor.scoring();
    let mut builder = Builder::default();
    let h = builder.import(&predictor.hypothesis())[0];
    let y = builder.input(Input::Column(data.features.len()));
    let z = if loss.classifies() {
        "h*(1 - 2*y)"
    } else {
        "h - y"
    };
    let mut z = builder.formula(z, &[("h", h), ("y", y)]);
    if data.sigma.is_some() {
        let sigma = builder.input(Input::Column(data.features.len() + 1));
        z = builder.binary(Operator::Divide, z, sigma);
    }
    builder.finish(&[z])
}

/// The features, the target and any σ.
pub fn columns(data: &Dataset) -> Vec<Column> {
    let columns = data
        .features
        .iter()
        .chain([&data.target])
        .chain(&data.sigma);
    columns.cloned().collect()
}

/// J = weight × (Σ loss(z) + Σ ridge θ²/2 + Σ lasso |θ|), over the whole θ.
pub fn equation(predictor: &dyn Predictor) -> Equation {
    let scoring = predictor.scoring();
    let data = &scoring.data;
    let mut builder = Builder::default();
    let z = builder.import(&row_z(predictor))[0];
    let loss = builder.formula(&scoring.loss.formula(), &[("z", z)]);
    let mut total = builder.sum(loss);

    let parameters = predictor.parameters();
    let PenaltyWeights { ridge, lasso } = scoring.penalty_weights();
    let penalties = [("k*t^2/2", ridge), ("k*abs(t)", lasso)];
    for (penalty, strength) in penalties
        .into_iter()
        .filter(|(_, strength)| *strength > 0.0)
    {
        let strength = builder.number(strength);
        for index in (0..parameters).filter(|&index| predictor.intercept() != Some(index)) {
            let parameter = builder.input(Input::Parameter(index));
            let penalty = builder.formula(penalty, &[("k", strength), ("t", parameter)]);
            total = builder.binary(Operator::Add, total, penalty);
        }
    }
    let weight = builder.number(scoring.loss.weight(data.rows()));
    let cost = builder.binary(Operator::Multiply, weight, total);

    Equation::new(
        &builder.finish(&[cost]),
        parameters,
        &columns(data),
        data.rows(),
    )
}
