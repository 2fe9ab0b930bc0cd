//! Links that move but have no mass, or no inertia.

use super::robot::Robot;
use crate::source::Source;
use crate::source::wording::quoted;
use crate::{ErrorKind, Result};
use glam::DMat3;

/// A body between joints needs no mass. One at the end of a branch has no acceleration that could
/// be worked out without it, and is refused.
pub(super) fn check(robot: &Robot, source: &Source) -> Result<()> {
    for body in &robot.bodies()[1..] {
        let (link, own) = (&robot.links[body.first_link()], robot.mass_of(body));
        let name = quoted(&link.name);
        if own.mass == 0.0 && body.children.is_empty() {
            let cause = format!(
                "link {name} moves, but has no mass: give it an <inertial>, or fix its joint"
            );
            return Err(source.error(ErrorKind::NoMass, link.line, cause));
        }
        if own.mass > 0.0 && own.inertia == DMat3::ZERO {
            source
                .warn(link.line, format_args!("link {name} has no inertia, so it is a point mass"));
        }
    }
    Ok(())
}
