//! Sizes the rows and columns of plots, once their margins are known.

use kurbo::{Insets, Rect};

use super::arrangement::{Arrangement, CellSpan, GUTTER, TALLEST, WIDEST};

/// A map that is more than this many times as wide as tall does not flatten its neighbours to match.
const FLATTEST: f64 = 3.0;

/// What a panel asks of the grid.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// Around its plot.
    pub margins: Insets,
    pub form: Proportion,
    /// The width of the text above and below it.
    pub least_width: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Proportion {
    /// Any shape will do.
    Any,
    /// Any but a sliver.
    Sane,
    /// This many times as wide as tall.
    Fixed(f64),
}

/// A row or a column.
#[derive(Clone, Copy, Debug, Default)]
struct Band {
    before: f64,
    /// The length of its plots.
    size: f64,
    after: f64,
}

/// The rows, or the columns.
#[derive(Clone, Debug)]
struct Bands {
    bands: Vec<Band>,
    gutter: f64,
}

impl Bands {
    fn new(count: usize, gutter: f64) -> Self {
        let bands = vec![Band::default(); count];
        Self { bands, gutter }
    }

    /// Makes room for the margins of a plot that covers `range`.
    fn admit(&mut self, range: &std::ops::Range<usize>, before: f64, after: f64) {
        let first = &mut self.bands[range.start];
        first.before = first.before.max(before);
        let last = &mut self.bands[range.end - 1];
        last.after = last.after.max(after);
    }

    /// Adds to the plots, in these proportions, until the whole is `length`.
    fn fill(&mut self, length: f64, shares: &[f64]) {
        let unit = (length - self.length()) / shares.iter().sum::<f64>();
        for (band, share) in self.bands.iter_mut().zip(shares) {
            band.size += unit * share;
        }
    }

    /// Where a band starts, with its margin.
    fn start(&self, index: usize) -> f64 {
        let earlier = self.bands[..index].iter();
        earlier
            .map(|band| band.before + band.size + band.after + self.gutter)
            .sum()
    }

    fn length(&self) -> f64 {
        self.start(self.bands.len()) - self.gutter
    }

    /// The ends of the cell over `range`.
    fn cell(&self, range: &std::ops::Range<usize>) -> [f64; 2] {
        [self.start(range.start), self.start(range.end) - self.gutter]
    }

    /// The ends of the plot over `range`.
    fn plot(&self, range: &std::ops::Range<usize>) -> [f64; 2] {
        let [start, end] = self.cell(range);
        [
            start + self.bands[range.start].before,
            end - self.bands[range.end - 1].after,
        ]
    }
}

/// Plots in one row share their top and bottom, and those in one column their sides.
#[derive(Clone, Debug)]
pub struct PlotGrid {
    columns: Bands,
    rows: Bands,
    /// The grid is centred in this.
    body: Rect,
}

impl PlotGrid {
    pub fn new(arrangement: &Arrangement, demands: &[Demand], body: Rect) -> Self {
        let mut grid = Self {
            columns: Bands::new(arrangement.widths.len(), GUTTER.width),
            rows: Bands::new(arrangement.heights.len(), GUTTER.height),
            body,
        };
        for (span, Demand { margins, .. }) in arrangement.spans.iter().zip(demands) {
            grid.columns.admit(&span.columns, margins.x0, margins.x1);
            grid.rows.admit(&span.rows, margins.y0, margins.y1);
        }
        grid.columns.fill(body.width(), &arrangement.widths);
        grid.rows.fill(body.height(), &arrangement.heights);
        grid.shed_height(arrangement, demands);
        grid.shed_width(arrangement, demands);
        grid
    }

    /// Shortens the rows until every plot can fill its own, and offers what is saved to the other rows.
    fn shed_height(&mut self, arrangement: &Arrangement, demands: &[Demand]) {
        let takers = self.shorten_rows(arrangement, demands);
        if takers.iter().any(|&share| share > 0.0) {
            self.rows.fill(self.body.height(), &takers);
            self.shorten_rows(arrangement, demands);
        }
    }

    /// Returns the shares of the rows, with 0 for each that was too tall.
    fn shorten_rows(&mut self, arrangement: &Arrangement, demands: &[Demand]) -> Vec<f64> {
        let mut shares = arrangement.heights.clone();
        for (span, demand) in arrangement.spans.iter().zip(demands) {
            let plot = self.plot(span);
            let tallest = match demand.form {
                Proportion::Any => continue,
                Proportion::Sane if span.columns.len() > 1 => plot.width() / WIDEST,
                Proportion::Sane => TALLEST * plot.width(),
                Proportion::Fixed(shape) if demands.len() > 1 => plot.width() / shape.min(FLATTEST),
                Proportion::Fixed(shape) => plot.width() / shape,
            };
            let own: f64 = arrangement.heights[span.rows.clone()].iter().sum();
            for row in span.rows.clone().filter(|_| plot.height() > tallest) {
                self.rows.bands[row].size -=
                    (plot.height() - tallest) * arrangement.heights[row] / own;
                shares[row] = 0.0;
            }
        }
        shares
    }

    /// Narrows the columns whose plots have a fixed shape, and gives what is saved to the others.
    fn shed_width(&mut self, arrangement: &Arrangement, demands: &[Demand]) {
        let mut needs = vec![0.0f64; arrangement.widths.len()];
        for (span, demand) in arrangement.spans.iter().zip(demands) {
            let (plot, cell) = (self.plot(span), self.cell(span));
            let for_text = demand.least_width - (cell.width() - plot.width());
            let need = match demand.form {
                Proportion::Fixed(shape) if span.columns.len() == 1 => {
                    for_text.max(shape * plot.height())
                }
                Proportion::Any | Proportion::Sane | Proportion::Fixed(_) => f64::INFINITY,
            };
            for column in span.columns.clone() {
                needs[column] = needs[column].max(need);
            }
        }
        for (band, &need) in self.columns.bands.iter_mut().zip(&needs) {
            band.size = band.size.min(need);
        }
        let takers: Vec<f64> = needs
            .iter()
            .map(|need| f64::from(need.is_infinite()))
            .collect();
        if takers.contains(&1.0) {
            self.columns.fill(self.body.width(), &takers);
        }
    }

    /// The height of the body that is left over, half above the grid and half below.
    pub fn spare_height(&self) -> f64 {
        self.body.height() - self.rows.length()
    }

    pub fn plot(&self, span: &CellSpan) -> Rect {
        self.place(self.columns.plot(&span.columns), self.rows.plot(&span.rows))
    }

    /// A plot with its margins.
    pub fn cell(&self, span: &CellSpan) -> Rect {
        self.place(self.columns.cell(&span.columns), self.rows.cell(&span.rows))
    }

    fn place(&self, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Rect {
        let origin = self.body.center() - (self.columns.length() / 2.0, self.rows.length() / 2.0);
        Rect::new(x0, y0, x1, y1) + origin.to_vec2()
    }
}
