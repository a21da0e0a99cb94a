//! Programs as JavaScript. Only numbers and this module's own names are written, never a user's text.

use super::evaluator::Evaluator;
use super::program::{Input, Node, NodeId, Program};

impl Program {
    /// The first output as `(p, x) => number`, for parameters `p` and one row `x`.
    pub fn javascript(&self) -> String {
        let constants = self.statements(false, "");
        let by_row = self.statements(true, "");
        format!(
            "(p, x) => {{\n{constants}{by_row}return v{};\n}}",
            self.outputs[0]
        )
    }

    /// Defines the nodes that vary by row, or those that do not. `row` indexes a column of `x`.
    fn statements(&self, by_row: bool, row: &str) -> String {
        let mut code = String::new();
        for id in self.ids().filter(|&id| self.varies[id].by_row == by_row) {
            let value = match self.nodes[id] {
                Node::Number(bits) => number(f64::from_bits(bits)),
                Node::Input(Input::Parameter(index)) => format!("p[{index}]"),
                Node::Input(Input::Column(column)) => format!("x[{column}]{row}"),
                Node::Call(function, x) => function.javascript.replace('#', &variable(x)),
                Node::Binary(operator, a, b) => {
                    let template = operator.javascript();
                    template
                        .replace("#a", &variable(a))
                        .replace("#b", &variable(b))
                }
                Node::Sum(_) => unreachable!("an evaluator turns sums into passes"),
            };
            code += &format!("const v{id} = {value};\n");
        }
        code
    }
}

impl Evaluator {
    /// The outputs as `(point, columns, batch) => number[]`, where `batch` lists rows or is undefined.
    pub fn javascript(&self) -> String {
        let rows = self.rows;
        let mut code = "(point, x, batch) => {\nconst p = Array.from(point);\n".to_owned();
        for pass in &self.passes {
            code += &format!("{{\nconst count = batch ? batch.length : {rows};\n");
            code += &format!("const totals = new Float64Array({});\n", pass.outputs.len());
            code += &pass.statements(false, "");
            code += "for (let i = 0; i < count; i++) {\nconst row = batch ? batch[i] : i;\n";
            code += &pass.statements(true, "[row]");
            for (position, output) in pass.outputs.iter().enumerate() {
                code += &format!("totals[{position}] += v{output};\n");
            }
            code +=
                &format!("}}\nfor (const total of totals) p.push(total * ({rows} / count));\n}}\n");
        }
        let outputs: Vec<String> = self.last.outputs.iter().copied().map(variable).collect();
        code += &self.last.statements(false, "");
        code + &format!("return [{}];\n}}", outputs.join(", "))
    }
}

fn variable(id: NodeId) -> String {
    format!("v{id}")
}

fn number(value: f64) -> String {
    format!("{value:?}").replace("inf", "Infinity")
}
