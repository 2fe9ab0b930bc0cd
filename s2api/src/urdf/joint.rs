//! Reads a `<joint>`.

use super::element::Element;
use super::robot::{Joint, JointKind};
use crate::limits::{MAX_LENGTH, MAX_MAGNITUDE};
use crate::source::wording::suggestion;
use crate::{ErrorKind, Result};
use glam::DVec3;

const TYPES: [&str; 6] = ["revolute", "continuous", "prismatic", "fixed", "floating", "planar"];

pub(super) fn read_joint(element: Element, rank: usize, parent: usize) -> Result<Joint> {
    element.warn_of_slips(&[
        "name", "type", "origin", "parent", "child", "axis", "limit", "dynamics", "mimic",
    ]);
    let written = element.required_text("type")?.trim();
    let kind = match written {
        "revolute" | "continuous" => JointKind::Hinge,
        "prismatic" => JointKind::Slider,
        "fixed" => JointKind::Fixed,
        "floating" => JointKind::Floating,
        "planar" => JointKind::Planar,
        _ => {
            let hint = suggestion(written, TYPES);
            let cause = format!("is not one of {}{hint}", TYPES.join(", "));
            return Err(element.attribute_error(ErrorKind::UnknownName, "type", cause));
        }
    };
    let mut joint = Joint {
        name: element.required_text("name")?.to_owned(),
        line: element.line(),
        rank,
        kind,
        parent,
        origin: element.origin()?,
        axis: DVec3::X,
        limits: None,
        start: 0.0,
        effort: None,
        damping: 0.0,
        friction: 0.0,
        mimic: None,
    };
    if matches!(kind, JointKind::Hinge | JointKind::Slider | JointKind::Planar) {
        read_motion(element, &mut joint, matches!(written, "revolute" | "prismatic"))?;
    }
    Ok(joint)
}

fn read_motion(element: Element, joint: &mut Joint, is_limited: bool) -> Result<()> {
    if let Some(axis) = element.child("axis") {
        axis.warn_of_slips(&["xyz"]);
        let direction = axis.numbers("xyz")?.map_or(DVec3::X, DVec3::from);
        joint.axis =
            direction.try_normalize().ok_or_else(|| axis.bad_value("xyz", "has no direction"))?;
    }
    match element.child("limit") {
        Some(limit) => {
            limit.warn_of_slips(&["lower", "upper", "effort", "velocity"]);
            // Exporters write 0 or -1 where they know no effort.
            let effort = limit.unbounded("effort")?.map(|[effort]| effort);
            joint.effort = effort.filter(|&effort| effort > 0.0 && effort <= MAX_MAGNITUDE);
            if joint.kind == JointKind::Planar
                && limit.unbounded::<1>("lower")?.or(limit.unbounded("upper")?).is_some()
            {
                limit.warn("one range can't bound a planar joint, so it moves without limits");
            }
            joint.limits = is_limited.then(|| read_range(limit)).transpose()?;
            joint.start = joint.limits.map_or(0.0, |[lower, upper]| 0.0_f64.clamp(lower, upper));
        }
        None if is_limited => element.warn("it has no <limit>, so it moves without one"),
        None => {}
    }
    if let Some(dynamics) = element.child("dynamics") {
        dynamics.warn_of_slips(&["damping", "friction"]);
        joint.damping = dynamics.amount_or_zero("damping")?;
        joint.friction = dynamics.amount_or_zero("friction")?;
    }
    joint.mimic = element.child("mimic").map(super::mimic::read).transpose()?;
    Ok(())
}

fn read_range(limit: Element) -> Result<[f64; 2]> {
    let [lower] = limit.unbounded("lower")?.unwrap_or_default();
    let [upper] = limit.unbounded("upper")?.unwrap_or_default();
    if lower > upper || lower > MAX_LENGTH || upper < -MAX_LENGTH {
        let cause = format!("the limits leave no room: lower is {lower} and upper is {upper}");
        return Err(limit.error(ErrorKind::BadNumber, cause));
    }
    if lower == upper {
        limit.warn(format_args!("both limits are {lower}, so it can't move"));
    }
    // Converters write 1e16 and the like for no limit.
    Ok([lower, upper]
        .map(|end| if end.abs() > MAX_LENGTH { f64::INFINITY.copysign(end) } else { end }))
}
