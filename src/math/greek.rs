//! Greek letters by their names.

const NAMES: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "varsigma", "sigma", "tau", "upsilon",
    "phi", "chi", "psi", "omega",
];

/// The letter that a name such as `mu` or `Omega` spells.
pub fn letter(name: &str) -> Option<char> {
    let mut letters = ('α'..='ω').zip(NAMES);
    let (small, _) = letters.find(|(_, known)| known.eq_ignore_ascii_case(name))?;
    if name.starts_with(char::is_uppercase) {
        small.to_uppercase().next()
    } else {
        Some(small)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_keep_step_with_the_alphabet() {
        let letters = ["alpha", "mu", "sigma", "omega", "Delta", "size"].map(super::letter);
        assert_eq!(
            letters,
            [Some('α'), Some('μ'), Some('σ'), Some('ω'), Some('Δ'), None]
        );
    }
}
