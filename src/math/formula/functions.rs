//! Every function of one argument, with all that is known about it.

use std::f64::consts::{LOG2_E, LOG10_E};
use std::hash::{Hash, Hasher};

use multiversion::multiversion;

use crate::cost::loss::{sigmoid, sign, softplus};
use crate::math::enclosure::Enclosure;
use crate::math::vector;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub value: fn(f64) -> f64,
    /// The values of many arguments at once.
    pub lanes: fn(&[f64], &mut [f64]),
    pub enclose: fn(Enclosure) -> Enclosure,
    /// The derivative, as a formula in the argument `x` and the value `f`. It is 0 at a kink or jump.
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
pub static FUNCTIONS: [Function; 22] = [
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
        value: f64::exp,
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
        value: f64::log2,
        lanes: lanes!(|x| vector::ln(x) * LOG2_E, if is_positive_normal, else f64::log2),
        enclose: Enclosure::log2,
        slope: "log2(e)/x",
        javascript: "Math.log2(#)",
        latex: r"\log_2(#)",
        work: SERIES,
    },
    Function {
        name: "log10",
        value: f64::log10,
        lanes: lanes!(|x| vector::ln(x) * LOG10_E, if is_positive_normal, else f64::log10),
        enclose: Enclosure::log10,
        slope: "log10(e)/x",
        javascript: "Math.log10(#)",
        latex: r"\log_{10}(#)",
        work: SERIES,
    },
    Function {
        name: "sin",
        value: f64::sin,
        lanes: lanes!(vector::sin, if is_in_series_range, else f64::sin),
        enclose: Enclosure::sin,
        slope: "cos(x)",
        javascript: "Math.sin(#)",
        latex: r"\sin(#)",
        work: SERIES,
    },
    Function {
        name: "cos",
        value: f64::cos,
        lanes: lanes!(vector::cos, if is_in_series_range, else f64::cos),
        enclose: Enclosure::cos,
        slope: "-sin(x)",
        javascript: "Math.cos(#)",
        latex: r"\cos(#)",
        work: SERIES,
    },
    Function {
        name: "tan",
        value: f64::tan,
        lanes: one_by_one!(f64::tan),
        enclose: Enclosure::tan,
        slope: "1 + f^2",
        javascript: "Math.tan(#)",
        latex: r"\tan(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "asin",
        value: f64::asin,
        lanes: one_by_one!(f64::asin),
        enclose: Enclosure::asin,
        slope: "1/sqrt(1 - x^2)",
        javascript: "Math.asin(#)",
        latex: r"\arcsin(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "acos",
        value: f64::acos,
        lanes: one_by_one!(f64::acos),
        enclose: Enclosure::acos,
        slope: "-1/sqrt(1 - x^2)",
        javascript: "Math.acos(#)",
        latex: r"\arccos(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "atan",
        value: f64::atan,
        lanes: one_by_one!(f64::atan),
        enclose: Enclosure::atan,
        slope: "1/(1 + x^2)",
        javascript: "Math.atan(#)",
        latex: r"\arctan(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "sinh",
        value: f64::sinh,
        lanes: one_by_one!(f64::sinh),
        enclose: Enclosure::sinh,
        slope: "cosh(x)",
        javascript: "Math.sinh(#)",
        latex: r"\sinh(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "cosh",
        value: f64::cosh,
        lanes: one_by_one!(f64::cosh),
        enclose: Enclosure::cosh,
        slope: "sinh(x)",
        javascript: "Math.cosh(#)",
        latex: r"\cosh(#)",
        work: LIBRARY_CALL,
    },
    Function {
        name: "tanh",
        value: f64::tanh,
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
    value: f64::ln,
    lanes: lanes!(vector::ln, if is_positive_normal, else f64::ln),
    enclose: Enclosure::ln,
    slope: "1/x",
    javascript: "Math.log(#)",
    latex: r"\ln(#)",
    work: SERIES,
};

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
