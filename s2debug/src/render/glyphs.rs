//! The signs for contacts, Connectors and joints. `page/src/overlays.js` draws the same.

use super::{Canvas, curve_points, palette};
use crate::gauge::Gauge;
use s2api::glam::DVec3;
use s2api::{ConnectorRef, Contact, CoordinateState, PartRef, Pose, inspect};
use std::f64::consts::{PI, TAU};

/// A cross at each point, with the normal.
pub fn draw_contact(contact: &Contact, size: f64, canvas: &mut dyn Canvas) {
    for at in contact.points().iter().map(|point| point.position) {
        canvas.point(at, size / 4.0, palette::CONTACT);
        canvas.line(at, at + 0.5 * size * contact.normal, palette::CONTACT);
    }
}

/// The force on the second shape, from the centre of pressure.
pub fn draw_force(contact: &Contact, metres_per_newton: f64, canvas: &mut dyn Canvas) {
    let weights = || contact.points().iter().map(|it| (it.position, it.normal_force.max(1e-30)));
    let total: f64 = weights().map(|(_, weight)| weight).sum();
    let centre: DVec3 = weights().map(|(at, weight)| at * (weight / total)).sum();
    canvas.arrow(centre, contact.force * metres_per_newton, palette::FORCE);
}

pub fn draw_connector(connector: &ConnectorRef, size: f64, canvas: &mut dyn Canvas) {
    let pose = connector.pose();
    if let Some(curve) = connector.curve() {
        let points: Vec<_> =
            curve_points(&curve).iter().map(|&it| pose.transform_point(it)).collect();
        points.windows(2).for_each(|it| canvas.line(it[0], it[1], palette::CONNECTOR));
    } else if let Some(surface) = connector.surface() {
        canvas.geometry(&surface, pose, palette::GHOST);
    } else {
        canvas.point(pose.position, size / 2.0, palette::CONNECTOR);
        canvas.axes(pose, size);
    }
}

fn frames(link: &inspect::Link) -> impl Iterator<Item = Pose> {
    let world = |(part, pose): (Option<PartRef>, Pose)| part.map_or(pose, |it| it.pose() * pose);
    link.ends().map(world)
}

/// Each frame, and a line across any gap between the first two.
pub fn draw_joint(link: &inspect::Link, size: f64, canvas: &mut dyn Canvas) {
    frames(link).for_each(|frame| canvas.axes(frame, size));
    let mut origins = frames(link).map(|frame| frame.position);
    if let (Some(from), Some(to)) = (origins.next(), origins.next()) {
        canvas.line(from, to, palette::JOINT);
    }
}

/// The range of each coordinate that has limits, with a needle where it stands.
pub fn draw_limits(link: &inspect::Link, size: f64, canvas: &mut dyn Canvas) {
    let Some(frame) = frames(link).next() else { return };
    let (origin, axis) = (frame.position, |index: usize| frame.rotation * DVec3::AXES[index % 3]);
    for CoordinateState { name, position, settings, .. } in link.coordinates() {
        let Some(limits) = settings.limits else { continue };
        match Gauge::of(name) {
            Some(Gauge::Along(index)) => {
                let at = |offset: f64| origin + offset * axis(index);
                let ends = limits
                    .map(|it| if it.is_finite() { it } else { position + it.signum() * size });
                canvas.line(at(ends[0]), at(ends[1]), palette::LIMIT);
                for stop in limits.into_iter().filter(|it| it.is_finite()) {
                    canvas.point(at(stop), size / 2.0, palette::LIMIT);
                }
                canvas.point(at(position), size / 2.0, palette::JOINT);
            }
            Some(Gauge::About(index)) => {
                let plane = [1, 2].map(|next| 1.5 * size * axis(index + next));
                let at = |angle: f64| origin + plane[0] * angle.cos() + plane[1] * angle.sin();
                let ends =
                    limits.map(|it| if it.is_finite() { it } else { position + it.signum() * PI });
                canvas.arc(origin, plane, ends, palette::LIMIT);
                for stop in limits.into_iter().filter(|it| it.is_finite()) {
                    canvas.line(origin, at(stop), palette::LIMIT);
                }
                canvas.line(origin, at(position), palette::JOINT);
            }
            Some(Gauge::Cone(())) => {
                let (sin, cos) = limits[1].min(PI).sin_cos();
                let centre = origin + 1.5 * size * cos * axis(0);
                let [first, second] = [1, 2].map(|index| 1.5 * size * sin * axis(index));
                canvas.arc(centre, [first, second], [0.0, TAU], palette::LIMIT);
                for side in [first, second, -first, -second] {
                    canvas.line(origin, centre + side, palette::LIMIT);
                }
            }
            None => {}
        }
    }
}
