//! The list of comparisons, in which Saphyre2 is timed against itself.

use std::fmt;

/// The bound that a ratio should keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// For a cost.
    AtMost(f64),
    /// For a gain.
    AtLeast(f64),
}

impl Target {
    /// Whether `ratio` keeps it. NaN never does.
    pub fn is_met_by(self, ratio: f64) -> bool {
        match self {
            Self::AtMost(most) => ratio <= most,
            Self::AtLeast(least) => ratio >= least,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtMost(most) => write!(formatter, "≤ {most}"),
            Self::AtLeast(least) => write!(formatter, "≥ {least}"),
        }
    }
}

/// Several ways to do some work, which are its sides.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Its name on the command line and in the output.
    pub name: &'static str,
    /// The name of each side.
    pub sides: &'static [&'static str],
    /// For its [`ratio`](Self::ratio).
    pub target: Target,
}

impl Comparison {
    /// The comparison called `name`, if there is one.
    pub fn named(name: &str) -> Option<&'static Self> {
        COMPARISONS.iter().find(|comparison| comparison.name == name)
    }

    /// The first side's time over the sum of the others'.
    pub fn ratio(seconds: &[f64]) -> f64 {
        seconds[0] / seconds[1..].iter().sum::<f64>()
    }
}

/// Every comparison.
pub static COMPARISONS: &[Comparison] = {
    use Target::*;
    &[
        Comparison { name: "two-systems", sides: &["both", "boxes", "arm"], target: AtMost(1.05) },
        Comparison { name: "workcell", sides: &["one System", "two"], target: AtLeast(5.0) },
        Comparison { name: "traffic", sides: &["jointed", "by distance"], target: AtLeast(3.0) },
        Comparison { name: "inactive", sides: &["among 1,023", "alone"], target: AtMost(1.02) },
        Comparison { name: "save", sides: &["save", "step"], target: AtMost(1.0) },
        Comparison { name: "restore", sides: &["restore", "step"], target: AtMost(1.0) },
        Comparison { name: "record", sides: &["record", "step"], target: AtMost(0.1) },
    ]
};
