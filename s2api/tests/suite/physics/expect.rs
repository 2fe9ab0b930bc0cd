//! Comparisons that report every miss of a test, with its figures, and not only the first.

use std::fmt::{Arguments, Display};
use std::panic::Location;

use s2api::glam::DVec3;

/// Collects misses, and fails the test when it is dropped. NaN always misses.
#[derive(Default)]
pub struct Expect {
    case: String,
    misses: Vec<String>,
}

impl Expect {
    /// Names the variant that the next comparisons belong to.
    pub fn case(&mut self, case: impl Display) {
        self.case = format!(" [{case}]");
    }

    #[track_caller]
    pub fn near(&mut self, what: &str, value: f64, expected: f64, tolerance: f64) {
        let holds = (value - expected).abs() <= tolerance;
        self.record(
            holds,
            format_args!("{what} is {value:.6}, not {expected:.6} ± {tolerance:.6}"),
        );
    }

    #[track_caller]
    pub fn percent(&mut self, what: &str, value: f64, expected: f64, percent: f64) {
        self.near(what, value, expected, expected.abs() * percent / 100.0);
    }

    #[track_caller]
    pub fn vector(&mut self, what: &str, value: DVec3, expected: DVec3, tolerance: f64) {
        let holds = value.distance(expected) <= tolerance;
        self.record(
            holds,
            format_args!("{what} is {value:.6}, not {expected:.6} ± {tolerance:.6}"),
        );
    }

    #[track_caller]
    pub fn vector_percent(&mut self, what: &str, value: DVec3, expected: DVec3, percent: f64) {
        self.vector(what, value, expected, expected.length() * percent / 100.0);
    }

    #[track_caller]
    pub fn at_most(&mut self, what: &str, value: f64, bound: f64) {
        self.record(value <= bound, format_args!("{what} is {value:.6}, over {bound:.6}"));
    }

    #[track_caller]
    pub fn at_least(&mut self, what: &str, value: f64, bound: f64) {
        self.record(value >= bound, format_args!("{what} is {value:.6}, under {bound:.6}"));
    }

    #[track_caller]
    pub fn that(&mut self, claim: &str, holds: bool) {
        self.record(holds, format_args!("it is false that {claim}"));
    }

    #[track_caller]
    fn record(&mut self, holds: bool, miss: Arguments) {
        if !holds {
            self.misses.push(format!("line {}{}: {miss}", Location::caller().line(), self.case));
        }
    }
}

impl Drop for Expect {
    fn drop(&mut self) {
        assert!(self.misses.is_empty() || std::thread::panicking(), "{}", self.misses.join("\n"));
    }
}

/// The largest magnitude, or NaN if there is one.
pub fn worst(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).max_by(f64::total_cmp).expect("there are values")
}
