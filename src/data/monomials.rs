//! The terms of a polynomial in several inputs.

use crate::math::number::superscript;

/// The exponent of each input in one monomial.
pub type Powers = Vec<usize>;

/// The monomials of degree 1 to `degree`, in scikit-learn's order. `None` if there are over `most`.
pub fn up_to(degree: usize, inputs: usize, most: usize) -> Option<Vec<Powers>> {
    let mut all = Vec::new();
    let mut previous = vec![vec![0; inputs]];
    for _ in 0..degree {
        let mut next = Vec::new();
        for monomial in &previous {
            // Multiplying only by its last input or a later one makes each product once.
            let last = monomial.iter().rposition(|&power| power > 0).unwrap_or(0);
            for input in last..inputs {
                let mut product: Powers = monomial.clone();
                product[input] += 1;
                next.push(product);
            }
            if all.len() + next.len() > most {
                return None;
            }
        }
        all.extend_from_slice(&next);
        previous = next;
    }
    Some(all)
}

pub fn value(powers: &[usize], input: impl Fn(usize) -> f64) -> f64 {
    let factors = powers.iter().enumerate().filter(|(_, power)| **power > 0);
    factors
        .map(|(index, &power)| input(index).powi(power as i32))
        .product()
}

/// "size²·age"
pub fn name(powers: &[usize], inputs: &[String]) -> String {
    let mut factors = Vec::new();
    for (input, &power) in inputs.iter().zip(powers) {
        match power {
            0 => {}
            1 => factors.push(input.clone()),
            _ => factors.push(format!("{input}{}", superscript(power as i32))),
        }
    }
    factors.join("·")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_by_degree_and_then_by_input() {
        let inputs = ["a", "b", "c"].map(str::to_owned);
        let names: Vec<String> = up_to(2, 3, 9)
            .unwrap()
            .iter()
            .map(|powers| name(powers, &inputs))
            .collect();
        assert_eq!(
            names,
            ["a", "b", "c", "a²", "a·b", "a·c", "b²", "b·c", "c²"]
        );
    }

    #[test]
    fn the_count_is_a_binomial_coefficient_and_is_bounded() {
        assert_eq!(up_to(6, 2, 500).unwrap().len(), 28 - 1);
        assert_eq!(up_to(2, 3, 8), None);
        assert_eq!(up_to(1_000_000, 400, 500), None);
    }
}
