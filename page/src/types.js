// What the Rust side writes into a page. Lengths are in the figure's units, and y runs downwards.

/** @typedef {number[]} Vector */
/** @typedef {[number, number]} Spot */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * What an axis spans; in logarithms to base 10, if it is logarithmic.
 * @typedef {{from: number, to: number, isLogarithmic: boolean}} Span
 */

/**
 * Typeset words as SVG path data.
 * @typedef {{outline: string, bounds: Box}} Lettering
 */

/**
 * What the still surface carries. Places are in shares of its axes.
 * @typedef {object} Items
 * @property {{at: Vector, color: string}[]} plumbLines
 * @property {{places: Vector[], pen: Pen}[]} outlines On the floor.
 * @property {{places: Vector[], color: string}[]} paths
 * @property {{at: Vector, outline: string, fill: string, pen: Pen, showsThrough: boolean}[]} points
 */

/** @import { Pen } from "./sheet.js" */

/**
 * @typedef {object} Solid
 * @property {number} azimuth In degrees, as is the elevation.
 * @property {number} elevation
 * @property {Spot[]} corners Where the box's origin and the ends of its three axes appear.
 * @property {number} floor
 * @property {number[][]} colors Red, green and blue, at even steps of height.
 * @property {number[]} levels
 * @property {number[][]} bands
 * @property {Items} items
 */

/**
 * @typedef {object} PanelData
 * @property {"curve" | "contour" | "surface" | "fit" | "history"} kind
 * @property {number[]} studies
 * @property {Box} tile The panel with its title.
 * @property {Box} area What its axes enclose.
 * @property {Span[]} spans
 * @property {Lettering[]} titles Of the axes that the script draws.
 * @property {number} dotRadius Of a fit panel's rows.
 * @property {Solid | null} solid
 */

/**
 * A feature of a polynomial: a product of powers of the inputs, scaled.
 * @typedef {{powers: number[], centre: number, divisor: number}} Monomial
 */

/**
 * @typedef {object} FitData
 * @property {"curve" | "boundary" | "agreement"} plane
 * @property {number[]} columns The target and then the inputs, of the rows that are drawn.
 * @property {boolean} classifies
 * @property {Monomial[]} monomials Empty where the features are the inputs.
 */

/**
 * Where J comes from. Columns are indices into the page's.
 * @typedef {object} CostData
 * @property {number[]} columns What its formulas read.
 * @property {number | null} follower A guess at the formulas' last parameter, if that is kept at its best.
 * @property {{axes: number[], costs: number} | null} lattice Stands in for formulas.
 */

/**
 * @typedef {object} StudyData
 * @property {number} family Studies of one family have the same parameters, and share a handle.
 * @property {number} relief The cost that its surface shows.
 * @property {Vector} start
 * @property {Vector} sizes How far each parameter ranges.
 * @property {string} color
 * @property {FitData | null} fit
 * @property {Vector | null} minimum
 */

/**
 * An optimizer as the controls first have it.
 * @typedef {object} RuleData
 * @property {string} name
 * @property {Vector} decays
 * @property {Vector} rates One for each study. Empty if it takes none.
 * @property {Spot} reach The ends of the slider, in logarithms.
 * @property {number | null} batch
 */

/**
 * @typedef {object} PageData
 * @property {Spot} size
 * @property {Box[]} strips What the panels share, above them and below.
 * @property {PanelData[]} panels
 * @property {StudyData[]} studies
 * @property {CostData[]} costs One for each study, and then any that only a surface shows.
 * @property {(number | null)[][]} columns
 * @property {RuleData[]} rules
 * @property {string} firstRule
 * @property {number} iterations The updates of one run.
 * @property {Record<"paper" | "ink" | "muted" | "grid" | "star" | "best", string>} colors
 * @property {number} memory The opacity of the still figure's paths once the reader takes over.
 * @property {boolean} isPrint
 * @property {Record<string, Lettering>} glyphs What ticks are spelled with.
 * @property {number} tickSize
 * @property {string} decimalMark
 * @property {Record<string, string>} words
 */

/**
 * Gives J, then the gradient, then the Hessian row by row, as far as its order goes.
 * @typedef {(point: Vector, columns: Float64Array[], batch?: number[]) => Vector} Evaluator
 */

/**
 * The code that is generated for one cost.
 * @typedef {object} Formulas
 * @property {Evaluator} [value]
 * @property {Evaluator} [gradient]
 * @property {Evaluator} [hessian]
 * @property {(point: Vector, features: Vector) => number} [predict] h, before any sigmoid.
 */

/**
 * The schedules of rules, by name. Each takes [t].
 * @typedef {Record<string, (t: Vector) => number>} Schedules
 */

export {};
