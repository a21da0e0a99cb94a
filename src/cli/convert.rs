//! Flags to the library's request.

use std::path::Path;

use jplot::Request;
use jplot::request::{
    CostOptions, DescentOptions, Look, Penalty, Source, SweepOptions, TableOptions,
};

use super::flags::{FigureFlags, ModelFlags};

impl ModelFlags {
    /// Paths are taken relative to `folder`.
    pub fn into_request(self, folder: &Path) -> Request {
        let source = match (self.data, self.points) {
            (Some(path), _) if path == Path::new("-") => Source::Stdin,
            (Some(path), _) => Source::File(folder.join(path)),
            (None, Some(points)) => Source::Points(points),
            (None, None) => self.example.map(Source::Example).unwrap_or_default(),
        };
        let Self {
            x,
            y,
            sheet,
            delimiter,
            decimal,
            header,
            ..
        } = self;
        let penalties = self
            .ridge
            .into_iter()
            .map(Penalty::Ridge)
            .chain(self.lasso.into_iter().map(Penalty::Lasso));
        Request {
            source,
            table: TableOptions {
                x,
                y,
                sheet,
                delimiter,
                decimal,
                header,
            },
            cost: CostOptions {
                losses: self.loss,
                penalties: penalties.collect(),
                scales: self.scale,
                constraint: false,
            },
            sweep: SweepOptions {
                fixed: self.fix,
                ..Default::default()
            },
            look: Look {
                notation: self.notation.unwrap_or_default(),
                ..Default::default()
            },
            ..Default::default()
        }
    }
}

impl FigureFlags {
    /// Paths are taken relative to `folder`.
    pub fn into_request(self, folder: &Path) -> Request {
        let Self {
            model,
            sweep,
            descent,
            look,
            frames,
            ..
        } = self;
        let base = model.into_request(folder);
        Request {
            source: sweep.function.map_or(base.source, Source::Formula),
            table: base.table,
            cost: CostOptions {
                constraint: sweep.constraint,
                ..base.cost
            },
            sweep: SweepOptions {
                ranges: sweep.range,
                parameters: sweep.sweep,
                steps: sweep.steps,
                marks: sweep.mark,
                ..base.sweep
            },
            descent: DescentOptions {
                rates: descent.descend,
                optimizers: descent.optimizer,
                batches: descent.batch_size,
                start: descent.start,
                iterations: descent.iterations,
                momentum: descent.momentum,
                seed: descent.seed.unwrap_or_default(),
                recorded: descent.path.iter().map(|path| folder.join(path)).collect(),
            },
            look: Look {
                panels: look.show,
                levels: look.levels,
                cost_range: look.cost_range,
                log: look.log,
                view: look.view,
                equal: look.equal,
                hide_minimum: sweep.minimum == Some(false),
                samples: sweep.samples.unwrap_or_default(),
                tangents: descent.tangents,
                theme: look.theme.unwrap_or_default(),
                transparent: look.transparent,
                colormap: look.colormap,
                size: look.size.unwrap_or_default(),
                dpi: look.dpi,
                font_size: look.font_size,
                font: look.font.map(|path| folder.join(path)),
                title: look.title,
                xlabel: look.xlabel,
                ylabel: look.ylabel,
                notation: base.look.notation,
            },
            frames,
        }
    }
}
