//! Links that move but have no mass.

use super::robot::{Body, Robot};
use crate::source::Source;
use crate::source::wording::quoted;
use crate::{ErrorKind, Result};
use glam::DMat3;

/// The share of a body's mass that a massless body before it borrows. Much less, and the solver
/// can't pass forces through the borrower.
const LOAN: f64 = 0.1;

/// Each body but the root needs mass. One between two joints borrows some, which stays where it
/// was in space, so that the robot starts with the mass, centre and inertia that the file gives it.
/// One at the end of a branch has no acceleration that could be worked out, and is refused.
pub(super) fn give_each_body_mass(robot: &mut Robot, source: &Source) -> Result<()> {
    let (bodies, poses) = (robot.bodies(), robot.start_poses());
    // For each body, itself if it has mass, else the one that it borrowed from.
    let mut lenders: Vec<usize> = (0..bodies.len()).collect();
    for (index, body) in bodies.iter().enumerate().skip(1).rev() {
        let first = body.first_link();
        let (name, line) = (quoted(&robot.links[first].name), robot.links[first].line);
        let own = robot.mass_of(body);
        if own.mass > 0.0 {
            if own.inertia == DMat3::ZERO {
                source.warn(
                    line,
                    format_args!("link {name} has no inertia, so it turns like a small ball"),
                );
            }
            continue;
        }
        let candidates = body
            .children
            .iter()
            .map(|&(child, _)| (lenders[child], robot.mass_of(&bodies[lenders[child]])));
        let Some((lender, mass)) = candidates.max_by(|a, b| a.1.mass.total_cmp(&b.1.mass)) else {
            let cause = format!(
                "link {name} moves, but has no mass: give it an <inertial>, or fix its joint"
            );
            return Err(source.error(ErrorKind::NoMass, line, cause));
        };
        lenders[index] = lender;
        let lender_link = bodies[lender].first_link();
        let loan = mass.scaled(LOAN).transformed(&poses[first].inverse_mul(&poses[lender_link]));
        robot.links[first].mass = robot.links[first].mass + loan;
        scale_mass(robot, &bodies[lender], 1.0 - LOAN);
        let (share, lender) = (LOAN * 100.0, quoted(&robot.links[lender_link].name));
        source.warn(line, format_args!(
            "link {name} lies between joints with no mass, so it borrows {share}% of the mass of {lender}, and the joints between them move a load that much lighter"
        ));
    }
    Ok(())
}

fn scale_mass(robot: &mut Robot, body: &Body, factor: f64) {
    for &(link, _) in &body.links {
        robot.links[link].mass = robot.links[link].mass.scaled(factor);
    }
}
