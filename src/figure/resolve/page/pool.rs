//! The columns of numbers that a page holds, each once.

use crate::math::vector::Column;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::limits;

#[derive(Default)]
pub struct Pool {
    pub columns: Vec<Column>,
    /// The most rows of the user's data that any column has.
    pub rows: usize,
    numbers: usize,
}

impl Pool {
    /// Adds columns of the user's data, and returns their indices.
    pub fn add_rows(&mut self, columns: &[Column]) -> Result<Vec<usize>> {
        let mut indices = Vec::new();
        for column in columns {
            self.rows = self.rows.max(column.len());
            indices.push(self.add(column));
            if self.rows > limits::PAGE_ROWS || self.numbers > limits::PAGE_NUMBERS {
                refuse!(
                    Field::Output,
                    "-o .html: this cost needs every row in the page, which may hold {} rows and {} numbers \
                     in all: use a sample of the data, or a linear model with --loss squared and no \
                     --batch-size, which needs no rows",
                    limits::PAGE_ROWS,
                    limits::PAGE_NUMBERS
                );
            }
        }
        Ok(indices)
    }

    /// Adds a grid's costs or coordinates, and returns their index.
    pub fn add_samples(&mut self, samples: Vec<f64>) -> Result<usize> {
        let index = self.add(&samples.into());
        if self.numbers > limits::PAGE_NUMBERS {
            refuse!(
                Field::Output,
                "-o .html: a page may hold {} numbers, and this grid has more: use fewer points",
                limits::PAGE_NUMBERS
            );
        }
        Ok(index)
    }

    fn add(&mut self, column: &Column) -> usize {
        if let Some(index) = self.columns.iter().position(|known| known == column) {
            return index;
        }
        self.numbers += column.len();
        self.columns.push(column.clone());
        self.columns.len() - 1
    }
}
