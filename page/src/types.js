// What the Rust side writes into a page. Lengths are in the figure's units, and y runs downwards.

/** @typedef {number[]} Vector */
/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{color: string, width: number, opacity?: number, dash?: number[]}} Pen */

/**
 * What an axis spans; in logarithms to base 10, if it is logarithmic.
 * @typedef {{from: number, to: number, isLogarithmic: boolean}} Span
 */

/**
 * Typeset words as SVG path data.
 * @typedef {{outline: string, bounds: Box}} Lettering
 */

/**
 * The shapes of a marker, around the origin.
 * @typedef {{outline: string, fill: string | null, pen: Pen | null}[]} Marker
 */

/**
 * What the still surface carries. Positions are in shares of its axes.
 * @typedef {object} SurfaceItems
 * @property {{at: Vector, color: string}[]} plumbLines
 * @property {{positions: Vector[], pen: Pen}[]} outlines On the floor.
 * @property {{loops: Vector[][], color: string}[]} shades On the floor, filled by the even-odd rule.
 * @property {{positions: Vector[], pen: Pen, end: Marker}[]} paths
 * @property {Vector[][]} levelSets Where the minimum is not one point.
 * @property {{at: Vector, marker: number, ghost: number}[]} points Each with how it looks in sight, and hidden.
 * @property {Marker[]} markers
 * @property {{at: Vector, color: string}[]} arrows Towards points that are out of view.
 */

/**
 * Words that the still surface has beside an item.
 * @typedef {{at: Vector, offset: Point, text: Lettering, color: string, isOfPath: boolean}} SurfaceLabel
 */

/**
 * What the still history carries. A step is its iteration and its height.
 * @typedef {object} HistoryItems
 * @property {{height: number, pen: Pen}[]} rules The minimum's dashed line.
 * @property {{steps: Vector[], pen: Pen, name: string, diverges: boolean}[]} paths
 */

/**
 * A surface's box as the still figure shows it.
 * @typedef {object} Solid
 * @property {number} azimuth In degrees, as is the elevation.
 * @property {number} elevation
 * @property {Point[]} corners Where the box's origin and the ends of its three axes appear.
 * @property {number} floor
 * @property {number[][]} colors Red, green and blue, at even steps of height.
 * @property {number[]} levels
 * @property {number[][]} bands
 * @property {SurfaceLabel[]} labels
 * @property {boolean} hasStill Whether the page holds a picture of it.
 */

/**
 * @typedef {object} PanelData
 * @property {"curve" | "contour" | "surface" | "fit" | "history"} kind
 * @property {string} name
 * @property {number[]} series
 * @property {Span[]} spans
 * @property {Vector[]} [marked] The points of a curve or map that the handle snaps to.
 * @property {SurfaceItems} [surface]
 * @property {HistoryItems} [history]
 */

/**
 * Where one drawing has a panel.
 * @typedef {object} PlotData
 * @property {number} panel
 * @property {Box} tile The panel with its ticks and axis titles.
 * @property {Box} area What its axes enclose.
 * @property {Lettering[]} titles Of the axes that the script draws.
 * @property {number} dotRadius Of a fit panel's rows.
 * @property {Solid | null} solid
 */

/**
 * The whole figure, or one panel drawn again for a small screen.
 * @typedef {object} Drawing
 * @property {string} name The class of its groups in the SVG.
 * @property {Point} size
 * @property {number} smallestText
 * @property {PlotData[]} plots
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
 * @property {number | null} profiledIntercept A guess at the formulas' last parameter, if that is kept at its best.
 * @property {{axes: number[], isLogarithmic: boolean[], costs: number, refitted: number[]} | null} lattice
 *   Samples that stand in for formulas: of J, and of the parameters that a profile refits.
 */

/**
 * One of the costs that the figure compares.
 * @typedef {object} SeriesData
 * @property {string} name Empty for a figure's only cost.
 * @property {number} family Series of one family have the same parameters, and share a handle.
 * @property {number} surfaceCost The cost that its surface shows.
 * @property {number} heightSign A cost is shown as heightSign × (cost − heightOrigin).
 * @property {number} heightOrigin
 * @property {Vector} start
 * @property {Span[]} ranges How far each parameter ranges.
 * @property {string} color
 * @property {FitData | null} fit
 */

/**
 * An optimizer as the controls first have it.
 * @typedef {object} RuleData
 * @property {string} name
 * @property {string} label
 * @property {Vector} decays
 * @property {Vector} rates One for each series. Empty if it takes none.
 * @property {string | null} schedule As it was typed.
 * @property {Point} reach The ends of the slider, in logarithms.
 * @property {number | null} batch
 * @property {(number | null)[][] | null} bounds Each moving parameter's ends; an open one is null.
 */

/**
 * @typedef {object} PageData
 * @property {Drawing[][]} layouts The whole figure alone, and then its panels in ever smaller sizes.
 * @property {PanelData[]} panels
 * @property {SeriesData[]} series
 * @property {CostData[]} costs One for each series, and then any that only a surface shows.
 * @property {(number | null)[][]} columns
 * @property {RuleData[]} rules
 * @property {string} firstRule
 * @property {number} iterations The updates of one run.
 * @property {Record<"paper" | "ink" | "muted" | "grid" | "star" | "best", string>} colors
 * @property {number} stillOpacity That of the still figure's paths once the reader takes over.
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
