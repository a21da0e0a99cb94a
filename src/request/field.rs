//! The options of a request, as values that an error or a warning can point to.

use std::fmt;

macro_rules! fields {
    ($($field:ident = $key:literal,)+) => {
        /// One option of a request. It displays as it is typed, such as `--size`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $(#[doc = concat!("`", $key, "`")] $field,)+
        }

        impl Field {
            /// Its key in a manifest.
            pub fn key(self) -> &'static str {
                match self { $(Self::$field => $key,)+ }
            }
        }
    };
}

fields! {
    Data = "data",
    Points = "points",
    Example = "example",
    X = "x",
    Y = "y",
    Sigma = "sigma",
    Scale = "scale",
    Sheet = "sheet",
    Delimiter = "delimiter",
    Decimal = "decimal",
    Header = "header",
    Encoding = "encoding",
    Loss = "loss",
    Ridge = "ridge",
    Lasso = "lasso",
    Constraint = "constraint",
    Profile = "profile",
    Confidence = "confidence",
    Function = "function",
    LogLikelihood = "log-likelihood",
    Model = "model",
    Guess = "guess",
    Bound = "bound",
    Degree = "degree",
    Holdout = "holdout",
    Grid = "grid",
    Maximize = "maximize",
    Fix = "fix",
    At = "at",
    Notation = "notation",
    Range = "range",
    Sweep = "sweep",
    Steps = "steps",
    Mark = "mark",
    Minimum = "minimum",
    Samples = "samples",
    Descend = "descend",
    Start = "start",
    Iterations = "iterations",
    Optimizer = "optimizer",
    Momentum = "momentum",
    BatchSize = "batch-size",
    Seed = "seed",
    Path = "path",
    Tangents = "tangents",
    Curvature = "curvature",
    Show = "show",
    Split = "split",
    Levels = "levels",
    CostRange = "cost-range",
    Log = "log",
    Relative = "relative",
    View = "view",
    Equal = "equal",
    Theme = "theme",
    Transparent = "transparent",
    Colormap = "colormap",
    Colors = "colors",
    Size = "size",
    Dpi = "dpi",
    FontSize = "font-size",
    Font = "font",
    Title = "title",
    Xlabel = "xlabel",
    Ylabel = "ylabel",
    Lang = "lang",
    Rename = "rename",
    Note = "note",
    Overlay = "overlay",
    Labels = "labels",
    Output = "output",
    Frames = "frames",
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Data => formatter.write_str("DATA"),
            Self::Output => formatter.write_str("-o"),
            Self::X | Self::Y => write!(formatter, "-{}", self.key()),
            _ => write!(formatter, "--{}", self.key()),
        }
    }
}
