//! Rewrites an equation so that the rows are visited as little as its algebra allows.
//!
//! Terms without parameters are computed once. Factors that are the same on every row move out of
//! sums. If u = Σ sⱼgⱼ, with each sⱼ free of the rows and each gⱼ free of the parameters, then Σu² is
//! ‖Rs‖² for the triangular factor R of the columns gⱼ, and needs the rows no more.

use std::sync::Arc;

use super::builder::Builder;
use super::equation::Equation;
use super::functions::{ADDITION_FORMULAS, Function, NEGATE, SQUARE};
use super::operator::Operator::{self, Add, Divide, Multiply, Subtract};
use super::program::{Input, Node, NodeId, Program};
use crate::math::factor::{Factor, independence};
use crate::math::vector;
use crate::math::vector::Column;

/// ‖Rs‖² has a term for each pair of products, so beyond this many it saves little.
const MOST_PRODUCTS: usize = 32;
/// A column is dependent on the earlier ones if only this share of its norm remains: some 50 rounding
/// errors.
const DEPENDENT: f64 = 1e-14;

impl Equation {
    /// The same function, faster to evaluate. It cannot be evaluated on a batch of rows.
    pub fn condensed(&self) -> Self {
        let program = self.program.rewritten(|builder, _, node| {
            let mut condenser = Condenser {
                builder,
                equation: self,
            };
            let rewritten = match node {
                Node::Sum(term) => Some(condenser.total(term)),
                Node::Call(function, argument) => condenser.split_angle(function, argument),
                Node::Number(_) | Node::Input(_) | Node::Binary(..) => None,
            };
            rewritten.unwrap_or_else(|| builder.add(node))
        });
        self.with_rows_hoisted(&program)
    }

    /// Makes a column of each part of `program` that varies by row alone.
    fn with_rows_hoisted(&self, program: &Program) -> Self {
        let mut parts = Vec::new();
        for id in program.ids().filter(|&id| program.varies[id].by_parameter) {
            for operand in program.nodes[id].operands() {
                let varies = program.varies[operand];
                let is_column = matches!(program.nodes[operand], Node::Input(_));
                if varies.by_row && !varies.by_parameter && !is_column && !parts.contains(&operand)
                {
                    parts.push(operand);
                }
            }
        }
        let mut columns = self.columns.clone();
        if !parts.is_empty() {
            let table = program
                .extract(&parts)
                .tabulate(&[], &self.columns, self.rows);
            columns.extend(table.into_iter().map(Arc::new));
        }
        let program = program.rewritten(|builder, id, node| {
            match parts.iter().position(|&part| part == id) {
                Some(position) => builder.input(Input::Column(self.columns.len() + position)),
                None => builder.add(node),
            }
        });
        Self::new(&program, self.parameters, &columns, self.rows)
    }
}

/// One sⱼgⱼ.
#[derive(Clone, Copy)]
struct Product {
    scalar: NodeId,
    column: NodeId,
}

struct Condenser<'a> {
    builder: &'a mut Builder,
    equation: &'a Equation,
}

impl Condenser<'_> {
    fn is_scalar(&self, id: NodeId) -> bool {
        !self.builder.varies(id).by_row
    }

    /// Expands sin(s + g) where only the phase s has parameters, so that no row needs a new sine.
    fn split_angle(&mut self, function: &Function, angle: NodeId) -> Option<NodeId> {
        let (_, identity) = ADDITION_FORMULAS
            .iter()
            .find(|(name, _)| *name == function.name)?;
        let varies = self.builder.varies(angle);
        if !(varies.by_row && varies.by_parameter) {
            return None;
        }
        let mut phase = self.builder.number(0.0);
        let mut fixed = phase;
        for Product { scalar, column } in self.separate(angle)? {
            let part = self.builder.binary(Multiply, scalar, column);
            if self.is_scalar(part) {
                phase = self.builder.binary(Add, phase, part);
            } else if !self.builder.varies(part).by_parameter {
                fixed = self.builder.binary(Add, fixed, part);
            } else {
                return None;
            }
        }
        Some(
            self.builder
                .formula(identity, &[("s", phase), ("g", fixed)]),
        )
    }

    /// The sum of `term` over the rows.
    fn total(&mut self, term: NodeId) -> NodeId {
        if self.is_scalar(term) {
            let rows = self.builder.number(self.equation.rows as f64);
            return self.builder.binary(Multiply, rows, term);
        }
        if !self.builder.varies(term).by_parameter {
            let total = vector::sum(&self.column(term));
            return self.builder.number(total);
        }
        match self.builder.node(term) {
            Node::Binary(operator @ (Add | Subtract), a, b) => {
                let (a, b) = (self.total(a), self.total(b));
                self.builder.binary(operator, a, b)
            }
            Node::Call(function, a) if *function == NEGATE => {
                let total = self.total(a);
                self.builder.call(&NEGATE, total)
            }
            Node::Call(function, root) if *function == SQUARE => self.total_of_squares(root),
            _ => match self.scalar_factor(term) {
                Some((rest, operator, scalar)) => {
                    let total = self.total(rest);
                    self.builder.binary(operator, total, scalar)
                }
                None => self.builder.sum(term),
            },
        }
    }

    /// Reads a node as something multiplied or divided by what is the same on every row.
    fn scalar_factor(&self, id: NodeId) -> Option<(NodeId, Operator, NodeId)> {
        match self.builder.node(id) {
            Node::Binary(operator @ (Multiply | Divide), a, b) if self.is_scalar(b) => {
                Some((a, operator, b))
            }
            Node::Binary(Multiply, a, b) if self.is_scalar(a) => Some((b, Multiply, a)),
            _ => None,
        }
    }

    fn total_of_squares(&mut self, root: NodeId) -> NodeId {
        // Kept outside, a factor appears once, which makes intervals tight.
        if let Some((rest, operator, scalar)) = self.scalar_factor(root) {
            let square = self.builder.call(&SQUARE, rest);
            let total = self.total(square);
            let scalar = self.builder.call(&SQUARE, scalar);
            return self.builder.binary(operator, total, scalar);
        }
        let factored = self
            .separate(root)
            .and_then(|products| self.squared_norm(products));
        factored.unwrap_or_else(|| {
            let square = self.builder.call(&SQUARE, root);
            self.builder.sum(square)
        })
    }

    /// ‖Rs‖², unless the columns are undefined or overflow.
    fn squared_norm(&mut self, mut products: Vec<Product>) -> Option<NodeId> {
        // With the constant part last, the final row of R is what no parameter can remove.
        products.sort_by_key(|product| self.builder.as_number(product.scalar).is_some());
        let outputs: Vec<NodeId> = products.iter().map(|product| product.column).collect();
        let Equation { columns, rows, .. } = self.equation;
        let Factor(mut factor) = self.builder.finish(&outputs).factor(&[], columns, *rows);
        if !factor.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let mut total = self.builder.number(0.0);
        for row in 0..products.len() {
            // Rounding left on the diagonal would let a huge parameter fit the noise.
            if independence(&factor, row) <= DEPENDENT {
                factor[(row, row)] = 0.0;
            }
            let mut residual = self.builder.number(0.0);
            for (column, product) in products.iter().enumerate().skip(row) {
                let entry = self.builder.number(factor[(row, column)]);
                let part = self.builder.binary(Multiply, entry, product.scalar);
                residual = self.builder.binary(Add, residual, part);
            }
            let square = self.builder.call(&SQUARE, residual);
            total = self.builder.binary(Add, total, square);
        }
        Some(total)
    }

    /// Writes a node as Σ sⱼgⱼ, if it can be.
    fn separate(&mut self, id: NodeId) -> Option<Vec<Product>> {
        let one = self.builder.number(1.0);
        if !self.builder.varies(id).by_parameter {
            return Some(vec![Product {
                scalar: one,
                column: id,
            }]);
        }
        if self.is_scalar(id) {
            return Some(vec![Product {
                scalar: id,
                column: one,
            }]);
        }
        match self.builder.node(id) {
            Node::Call(function, a) if *function == NEGATE => {
                let products = self.separate(a)?;
                self.combine(Vec::new(), Subtract, products)
            }
            Node::Binary(operator @ (Add | Subtract), a, b) => {
                let (a, b) = (self.separate(a)?, self.separate(b)?);
                self.combine(a, operator, b)
            }
            Node::Binary(operator @ (Multiply | Divide), a, b) => {
                let (a, b) = (self.separate(a)?, self.separate(b)?);
                match (a.as_slice(), b.as_slice()) {
                    (_, &[factor]) => Some(self.scale(a, operator, factor)),
                    (&[factor], _) if operator == Multiply => Some(self.scale(b, operator, factor)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn scale(
        &mut self,
        mut products: Vec<Product>,
        operator: Operator,
        by: Product,
    ) -> Vec<Product> {
        for product in &mut products {
            product.scalar = self.builder.binary(operator, product.scalar, by.scalar);
            product.column = self.builder.binary(operator, product.column, by.column);
        }
        products
    }

    /// Adds or subtracts `others`, merging products that share a factor.
    fn combine(
        &mut self,
        mut products: Vec<Product>,
        operator: Operator,
        others: Vec<Product>,
    ) -> Option<Vec<Product>> {
        let zero = self.builder.number(0.0);
        for other in others {
            if let Some(same) = products.iter_mut().find(|p| p.scalar == other.scalar) {
                same.column = self.builder.binary(operator, same.column, other.column);
            } else if let Some(same) = products.iter_mut().find(|p| p.column == other.column) {
                same.scalar = self.builder.binary(operator, same.scalar, other.scalar);
            } else {
                let column = self.builder.binary(operator, zero, other.column);
                products.push(Product { column, ..other });
            }
        }
        (products.len() <= MOST_PRODUCTS).then_some(products)
    }

    /// The values of a node that has no parameters.
    fn column(&self, id: NodeId) -> Column {
        let Equation { columns, rows, .. } = self.equation;
        if let Node::Input(Input::Column(column)) = self.builder.node(id) {
            return Arc::clone(&columns[column]);
        }
        let mut table = self.builder.finish(&[id]).tabulate(&[], columns, *rows);
        Arc::new(table.swap_remove(0))
    }
}
