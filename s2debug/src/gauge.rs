//! How a joint's coordinate is drawn.

use serde::Serialize;

/// Axes are those of the joint's first frame: 0 for X, 1 for Y and 2 for Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Gauge {
    /// A ruler along an axis.
    Along(usize),
    /// A dial about an axis, whose zero is the next axis.
    About(usize),
    /// A cone about X.
    Cone(()),
}

impl Gauge {
    pub fn of(coordinate: &str) -> Option<Self> {
        Some(match coordinate {
            "offset" | "offset_x" => Self::Along(0),
            "offset_y" | "suspension" => Self::Along(1),
            "offset_z" => Self::Along(2),
            "angle" | "angle_x" | "twist" | "spin" => Self::About(0),
            "angle_y" | "swing_y" | "steer" => Self::About(1),
            "swing_z" => Self::About(2),
            "swing" => Self::Cone(()),
            _ => return None,
        })
    }
}
