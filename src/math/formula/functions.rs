//! Every function of one argument, with all that is known about it.
//!
//! Values come from the libm crate, since a system's own may be far less accurate than a proof assumes.

use std::f64::consts::{LOG2_E, LOG10_E};
use std::hash::{Hash, Hasher};

use multiversion::multiversion;

use crate::cost::loss::{sigmoid, sign, softplus};
use crate::math::enclosure::Enclosure;
use crate::math::{gamma, vector};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub value: fn(f64) -> f64,
    /// The values of many arguments at once.
    pub lanes: fn(&[f64], &mut [f64]),
    pub enclose: fn(Enclosure) -> Enclosure,
    /// The derivative, as a formula in the argument `x` and the value `f`. It is 0 at a kink or jump.
    /// `g` is the function that [`derivative_of`] gives.
    pub slope: &'static str,
    /// `#` stands for the argument, here and in `latex`.
    pub javascript: &'static str,
    pub latex: &'static str,
    /// The work for one value, in additions.
    pub work: usize,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// The work for one value, in additions: of plain arithmetic, a vectorised series and a scalar library
/// call.
const ARITHMETIC: usize = 1;
const SERIES: usize = 8;
const LIBRARY_CALL: usize = 100;

/// SIMD code for a function. With `if`, arguments that fail the test use the `else` function.
macro_rules! lanes {
    ($quick:expr $(, if $holds:expr, else $general:expr)?) => {{
        #[multiversion(targets = "simd")]
        fn run(arguments: &[f64], values: &mut [f64]) {
            for (value, &x) in values.iter_mut().zip(arguments) {
                *value = ($quick)(x);
            }
            $(if !arguments.iter().fold(true, |all, &x| all & $holds(x)) {
                for (value, &x) in values.iter_mut().zip(arguments) {
                    if !$holds(x) {
                        *value = $general(x);
                    }
                }
            })?
        }
        run
    }};
}

/// For a function that has no vector code.
macro_rules! one_by_one {
    ($function:expr) => {
        |arguments, values| {
            for (value, &x) in values.iter_mut().zip(arguments) {
                *value = $function(x);
            }
        }
    };
}

#[inline(always)]
pub fn is_positive_normal(x: f64) -> bool {
    (f64::MIN_POSITIVE..=f64::MAX).contains(&x)
}

#[inline(always)]
fn is_in_series_range(x: f64) -> bool {
    x.abs() <= vector::LARGEST_ANGLE
}

#[inline(always)]
fn relu(x: f64) -> f64 {
    if x < 0.0 { 0.0 } else { x }
}

#[inline(always)]
fn sign_or_nan(x: f64) -> f64 {
    if x.is_nan() { x } else { sign(x) }
}

pub static NEGATE: Function = Function {
    name: "-",
    value: |x| -x,
    lanes: lanes!(|x: f64| -x),
    enclose: |x| -x,
    slope: "-1",
    javascript: "-#",
    latex: "-#",
    work: ARITHMETIC,
};

pub static SQUARE: Function = Function {
    name: "²",
    value: |x| x * x,
    lanes: lanes!(|x: f64| x * x),
    enclose: Enclosure::square,
    slope: "2*x",
    javascript: "# * #",
    latex: "#^2",
    work: ARITHMETIC,
};

/// Those that can be typed.
pub static FUNCTIONS: [Function; 24] = [
    Function {
        name: "abs",
        value: f64::abs,
        lanes: lanes!(f64::abs),
        enclose: Enclosure::abs,
        slope: "sign(x)",
        javascript: "Math.abs(#)",
        latex: r"\left|#\right|",
        work: ARITHMETIC,
    },
    Function {
        name: "sqrt",
        value: f64::sqrt,
        lanes: lanes!(f64::sqrt),
        enclose: Enclosure::sqrt,
        slope: "0.5/f",
        javascript: "Math.sqrt(#)",
        latex: r"\sqrt{#}",
        work: 3 * ARITHMETIC,
    },
    Function {
        name: "exp",
        value: libm::exp,
        lanes: vector::exponentials,
        enclose: Enclosure::exp,
        slope: "f",
        javascript: "Math.exp(#)",
        latex: r"\exp(#)",
        work: SERIES,
    },
    LN,
    Function {
        name: "log",
        latex: r"\log(#)",
        ..LN
    },
    Function {
        name: "log2",
        value: libm::log2,
        lanes: lanes!(|x| vector::ln(x) * LOG2_E, if is_positive_normal, else libm::log2),
        enclose: Enclosure::log2,
        slope: "log2(e)/x",
        javascript: "Math.log2(#)",
        latex: r"\log_2(#)",
        work: SERIES,
    },
    Function {
        name: "log10",
        value: libm::log10,
        lanes: lanes!(|x| vector::ln(x) * LOG10_E, if is_positive_normal, else libm::log10),
        enclose: Enclosure::log10,
        slope: "log10(e)/x",
        javascript: "Math.log10(#)",
        latex: r"\log_{10}(#)",
        work: SERIES,
    },
    Function {
        name: "sin",
        value: libm::sin,
        lanes: lanes!(vector::sin, if is_in_series_range, else libm::sin),
        enclose: Enclosure::sin,
        slope: "cos(x)",
        javascript: "Math.sin(#)",
        latex: r"\sin(#)",
        work: SERIES,
    },
    Function {
        name: "cos",
        value: libm::cos,
        lanes: lanes!(vector::cos, if is_in_series_range, else libm::cos),
        enclose: Enclosure::cos,
        slope: "-sin(x)",
        javascript: "Math.cos(#)",
        latex: r"\cos(#)",
        work: SERIES,
    },
    Function {
        name: "tan",
        value: libm::tan,
        lanes: one_by_one!(libm::tan),
        enclose: Enclosure::tan,
        slope: "1 + f^2",
        javascript: "Math.tan(#)",
        latex: r"\tan(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "asin",
        value: libm::asin,
        lanes: one_by_one!(libm::asin),
        enclose: Enclosure::asin,
        slope: "1/sqrt(1 - x^2)",
        javascript: "Math.asin(#)",
        latex: r"\arcsin(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "acos",
        value: libm::acos,
        lanes: one_by_one!(libm::acos),
        enclose: Enclosure::acos,
        slope: "-1/sqrt(1 - x^2)",
        javascript: "Math.acos(#)",
        latex: r"\arccos(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "atan",
        value: libm::atan,
        lanes: one_by_one!(libm::atan),
        enclose: Enclosure::atan,
        slope: "1/(1 + x^2)",
        javascript: "Math.atan(#)",
        latex: r"\arctan(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "sinh",
        value: libm::sinh,
        lanes: one_by_one!(libm::sinh),
        enclose: Enclosure::sinh,
        slope: "cosh(x)",
        javascript: "Math.sinh(#)",
        latex: r"\sinh(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "cosh",
        value: libm::cosh,
        lanes: one_by_one!(libm::cosh),
        enclose: Enclosure::cosh,
        slope: "sinh(x)",
        javascript: "Math.cosh(#)",
        latex: r"\cosh(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "tanh",
        value: libm::tanh,
        lanes: lanes!(vector::tanh),
        enclose: Enclosure::tanh,
        // 1 − f² would lose all its digits in the tails.
        slope: "4*sigmoid(2*x)*sigmoid(-2*x)",
        javascript: "Math.tanh(#)",
        latex: r"\tanh(#)",
        work: SERIES,
    },
    Function {
        name: "sigmoid",
        value: sigmoid,
        lanes: lanes!(vector::sigmoid),
        enclose: Enclosure::sigmoid,
        slope: "f*sigmoid(-x)",
        javascript: "1 / (1 + Math.exp(-#))",
        latex: r"\sigma(#)",
        work: SERIES,
    },
    Function {
        name: "softplus",
        value: softplus,
        lanes: lanes!(vector::softplus),
        enclose: Enclosure::softplus,
        slope: "sigmoid(x)",
        javascript: "Math.max(#, 0) + Math.log1p(Math.exp(-Math.abs(#)))",
        latex: r"\operatorname{softplus}(#)",
        work: 2 * SERIES,
    },
    Function {
        name: "erf",
        value: libm::erf,
        lanes: one_by_one!(libm::erf),
        enclose: Enclosure::erf,
        slope: "2/sqrt(pi)*exp(-x^2)",
        // A series of positive terms. Beyond 6, erf rounds to 1.
        javascript: "(z => { if (Math.abs(z) > 6) return Math.sign(z); let s = z; \
            for (let k = 3, t = z; Math.abs(t) > 1e-17 * Math.abs(s); k += 2) s += t *= 2 * z * z / k; \
            return 2 / Math.sqrt(Math.PI) * Math.exp(-z * z) * s; })(#)",
        latex: r"\operatorname{erf}(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "lgamma",
        value: gamma::lgamma,
        lanes: one_by_one!(gamma::lgamma),
        enclose: Enclosure::lgamma,
        slope: "g",
        // Stirling's series, once the recurrence has made the argument large. So too for the derivatives.
        javascript: "(z => { if (0 > z) return NaN; let r = 1; for (; 20 > z; z++) r *= z; const u = 1 / (z * z); \
            return (z - 0.5) * Math.log(z) - z + Math.log(2 * Math.PI) / 2 - Math.log(r) \
            + (1 / 12 - u * (1 / 360 - u * (1 / 1260 - u * (1 / 1680 - u / 1188)))) / z; })(#)",
        latex: r"\ln\Gamma(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "relu",
        value: relu,
        lanes: lanes!(relu),
        enclose: Enclosure::relu,
        slope: "relu(sign(x))",
        javascript: "Math.max(#, 0)",
        latex: r"\operatorname{ReLU}(#)",
        work: ARITHMETIC,
    },
    Function {
        name: "sign",
        value: sign_or_nan,
        lanes: lanes!(sign_or_nan),
        enclose: Enclosure::sign,
        slope: "0",
        javascript: "Math.sign(#)",
        latex: r"\operatorname{sign}(#)",
        work: ARITHMETIC,
    },
    Function {
        name: "floor",
        value: f64::floor,
        lanes: lanes!(f64::floor),
        enclose: Enclosure::floor,
        slope: "0",
        javascript: "Math.floor(#)",
        latex: r"\left\lfloor #\right\rfloor ",
        work: ARITHMETIC,
    },
    Function {
        name: "ceil",
        value: f64::ceil,
        lanes: lanes!(f64::ceil),
        enclose: Enclosure::ceil,
        slope: "0",
        javascript: "Math.ceil(#)",
        latex: r"\left\lceil #\right\rceil ",
        work: ARITHMETIC,
    },
];

const LN: Function = Function {
    name: "ln",
    value: libm::log,
    lanes: lanes!(vector::ln, if is_positive_normal, else libm::log),
    enclose: Enclosure::ln,
    slope: "1/x",
    javascript: "Math.log(#)",
    latex: r"\ln(#)",
    work: SERIES,
};

static DIGAMMA: Function = Function {
    name: "digamma",
    value: gamma::digamma,
    lanes: one_by_one!(gamma::digamma),
    enclose: Enclosure::digamma,
    slope: "g",
    javascript: "(z => { if (0 > z) return NaN; let s = 0; for (; 20 > z; z++) s += 1 / z; const u = 1 / (z * z); \
        return Math.log(z) - 0.5 / z - s - u * (1 / 12 - u * (1 / 120 - u * (1 / 252 - u * (1 / 240 - u / 132)))); })(#)",
    latex: r"\psi(#)",
    work: LIBRARY_CALL,
};

static TRIGAMMA: Function = Function {
    name: "trigamma",
    value: gamma::trigamma,
    lanes: one_by_one!(gamma::trigamma),
    enclose: Enclosure::trigamma,
    // Undefined: nothing takes a third derivative.
    slope: "0/0",
    javascript: "(z => { if (0 > z) return NaN; let s = 0; for (; 20 > z; z++) s += 1 / (z * z); const u = 1 / (z * z); \
        return s + (1 + 0.5 / z + u * (1 / 6 - u * (1 / 30 - u * (1 / 42 - u * (1 / 30 - u * 5 / 66))))) / z; })(#)",
    latex: r"\psi'(#)",
    work: LIBRARY_CALL,
};

/// A derivative that has no formula in the functions that can be typed.
pub fn derivative_of(function: &Function) -> Option<&'static Function> {
    match function.name {
        "lgamma" => Some(&DIGAMMA),
        "digamma" => Some(&TRIGAMMA),
        _ => None,
    }
}

/// Addition formulas for f(s + g). That of exp is left out, since its factors could overflow.
pub const ADDITION_FORMULAS: [(&str, &str); 2] = [
    ("sin", "sin(s)*cos(g) + cos(s)*sin(g)"),
    ("cos", "cos(s)*cos(g) - sin(s)*sin(g)"),
];

pub fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

/// Whether `name` is that of a function of one argument.
pub fn is_function(name: &str) -> bool {
    find(name).is_some()
}
