//! Typed columns as the Python module sends them, so that no digit is lost and nothing is guessed.
//!
//! After the signature comes one line of JSON that lists the columns. The values of those that hold
//! numbers or dates follow in the same order, as little-endian 64-bit floats.

use serde::Deserialize;

use super::fault::Fault;
use crate::request::{Cells, Columns};

pub const SIGNATURE: &[u8] = b"\0jplot columns\n";

#[derive(Deserialize)]
struct Listed {
    name: String,
    /// The words of an ordered category, lowest first.
    #[serde(default)]
    order: Vec<String>,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Contents {
    /// How many.
    Numbers(usize),
    /// How many, as days since 1970.
    Dates(usize),
    Words(Vec<String>),
}

/// `bytes` follow the signature. Returns the columns, and the order of each one's words.
pub fn unpack(bytes: &[u8]) -> Result<(Columns, Vec<Vec<String>>), Fault> {
    let line = memchr::memchr(b'\n', bytes).ok_or_else(damaged)?;
    let listing: Vec<Listed> = serde_json::from_slice(&bytes[..line]).map_err(|_| damaged())?;
    let (mut floats, _) = bytes[line + 1..].as_chunks();
    let mut columns = Columns::new();
    let mut word_orders = Vec::new();
    for Listed {
        name,
        order,
        contents,
    } in listing
    {
        word_orders.push(order);
        let cells = match contents {
            Contents::Numbers(count) => Cells::Numbers(take(&mut floats, count)?),
            Contents::Dates(count) => Cells::Dates(take(&mut floats, count)?),
            Contents::Words(words) => Cells::Words(words),
        };
        columns = columns.with(name, cells);
    }
    Ok((columns, word_orders))
}

fn take(floats: &mut &[[u8; 8]], count: usize) -> Result<Vec<f64>, Fault> {
    let taken = floats.split_off(..count).ok_or_else(damaged)?;
    Ok(taken.iter().copied().map(f64::from_le_bytes).collect())
}

fn damaged() -> Fault {
    Fault::new("is damaged: send the columns again")
}
