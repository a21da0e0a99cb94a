//! The words that go with an item, on the plot or in the key.

use super::{Marker, Moment, Pen};
use crate::request::Color;

/// The order in which labels are given room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Note,
    Minimum,
    Path,
    Line,
    End,
    Other,
}

#[derive(Clone, Debug)]
pub struct Label {
    /// Longest first. With none, nothing is said.
    pub wordings: Vec<String>,
    /// Gives the text its colour, and underlines it if it is dashed.
    pub pen: Pen,
    pub priority: Priority,
    /// Whether it is better drawn over a line, away from its anchor or in the key, than not at all.
    pub is_vital: bool,
    /// What the key says in its place where room is short.
    pub entry: Option<Entry>,
    /// Whether it goes there even if there is room.
    pub prefers_key: bool,
    /// What may then stay on the plot.
    pub brief: Vec<String>,
}

impl Label {
    pub fn new(wordings: Vec<String>, pen: impl Into<Pen>, priority: Priority) -> Self {
        Self {
            wordings,
            pen: pen.into(),
            priority,
            is_vital: false,
            entry: None,
            prefers_key: false,
            brief: Vec::new(),
        }
    }

    pub fn none() -> Self {
        Self::new(Vec::new(), Color::BLACK, Priority::Other)
    }

    pub fn vital(self, is_vital: bool) -> Self {
        Self { is_vital, ..self }
    }

    pub fn or_key(self, entry: Option<Entry>) -> Self {
        Self { entry, ..self }
    }

    pub fn briefly(self, brief: Vec<String>) -> Self {
        Self { brief, ..self }
    }

    /// The wording that needs no picture to be understood.
    pub fn in_full(&self) -> Option<&String> {
        let first = self.wordings.first()?;
        let about_a_cost = self
            .entry
            .as_ref()
            .filter(|entry| !matches!(entry.topic, Topic::Other(_)));
        Some(about_a_cost.map_or(first, |entry| &entry.text))
    }
}

/// What an entry is about, by the index of its series and then of its mark or path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Mark(usize, usize),
    Minimum(usize),
    Path(usize, usize),
    /// One cost: the dash of its paths, and the points of its predictions.
    Series(usize),
    End(usize, usize),
    Other(String),
}

/// One line of a key or legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub topic: Topic,
    pub line: Option<Pen>,
    pub marker: Option<(Marker, Color)>,
    pub text: String,
    pub from: Moment,
}

impl Entry {
    pub fn for_marker(topic: Topic, marker: Marker, color: Color, text: String) -> Self {
        Self {
            topic,
            line: None,
            marker: Some((marker, color)),
            text,
            from: Moment::ALWAYS,
        }
    }

    pub fn for_line(topic: Topic, pen: Pen, text: String) -> Self {
        Self {
            topic,
            line: Some(pen),
            marker: None,
            text,
            from: Moment::ALWAYS,
        }
    }

    /// It shows from this moment on.
    pub fn shown_from(self, from: Moment) -> Self {
        Self { from, ..self }
    }
}
