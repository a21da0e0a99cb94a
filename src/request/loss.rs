//! A loss as `--loss` writes it.

use std::fmt;
use std::str::FromStr;

use super::value::number;
pub use crate::cost::loss::{Loss, Penalty};
use crate::math::number::{TYPED_DIGITS, plain};
use crate::request::error::{Error, Result, refuse};

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())?;
        match self.parameter() {
            Some((_, value)) if !Self::ALL.contains(self) => {
                write!(formatter, ":{}", plain(value, TYPED_DIGITS))
            }
            Some(_) | None => Ok(()),
        }
    }
}

impl FromStr for Loss {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let loss = match text.split_once(':') {
            None => Self::named(&text),
            Some((name, value)) => match Self::named(name) {
                Some(loss) => loss.with_parameter(number(value)?),
                None => None,
            },
        };
        match loss {
            Some(loss) => Ok(loss),
            None => refuse!("use one of {}", spellings()),
        }
    }
}

fn spellings() -> String {
    let spelling = |loss: &Loss| match loss.parameter() {
        Some((symbol, _)) => format!("{}[:{symbol}]", loss.name()),
        None => loss.name().to_owned(),
    };
    let all: Vec<String> = Loss::ALL.iter().map(spelling).collect();
    all.join(", ")
}
