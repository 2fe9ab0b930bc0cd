//! What the fluids do to one body, and how that changes with its velocity.

use super::facets::{self, Facet, Span};
use super::immersion::Immersion;
use super::{Drag, Fields, Fluid};
use crate::sim::{ColliderDef, Twist};
use cold::{Geometry, GeometryView};
use glam::{DMat3, DVec3};
use s2math::Pose;
use s2math::spatial::outer;

/// A symmetric map from a twist to a force and a torque.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    pub linear: DMat3,
    /// The force from a spin.
    pub mixed: DMat3,
    pub angular: DMat3,
}

impl Blocks {
    const ZERO: Self = Self { linear: DMat3::ZERO, mixed: DMat3::ZERO, angular: DMat3::ZERO };

    #[inline]
    fn add(&mut self, other: &Self, factor: f64) {
        self.linear += other.linear * factor;
        self.mixed += other.mixed * factor;
        self.angular += other.angular * factor;
    }

    /// The force and the torque.
    pub fn times(&self, twist: Twist) -> (DVec3, DVec3) {
        (
            self.linear * twist.linear + self.mixed * twist.angular,
            self.mixed.transpose() * twist.linear + self.angular * twist.angular,
        )
    }

    /// Diagonal bounds on the linear block and on the angular one.
    pub fn row_sums(&self) -> [DVec3; 2] {
        [self.linear, self.angular].map(|block| block.abs() * DVec3::ONE)
    }
}

/// A body, as the fluids see it.
pub(crate) struct Swimmer {
    /// Where it is when the step's force takes effect.
    pub pose: Pose,
    /// In its own axes, as is gravity.
    pub twist: Twist,
    pub gravity: DVec3,
    pub mass: f64,
    /// In seconds.
    pub time: f64,
    pub step: f64,
}

/// In the body's axes, about its centre of mass.
pub(crate) struct Load {
    pub force: DVec3,
    pub torque: DVec3,
    /// Drag over velocity, and that over speed.
    damping: Blocks,
    growth: Blocks,
    /// Damping at a surface, which is linear.
    settling: Blocks,
    /// The torque for each radian that it turns, as of a weathervane or a pendulum.
    righting: DMat3,
    /// The most that gusts may add to the speed of the flow.
    gusts: f64,
}

/// The heights between which a fluid is round a shape, from the body's centre.
struct Layer<'a> {
    fluid: &'a Fluid,
    heights: [f64; 2],
    up: DVec3,
}

impl Load {
    pub const NONE: Self = Self {
        force: DVec3::ZERO,
        torque: DVec3::ZERO,
        damping: Blocks::ZERO,
        growth: Blocks::ZERO,
        settling: Blocks::ZERO,
        righting: DMat3::ZERO,
        gusts: 0.0,
    };

    pub fn add_shape(&mut self, shape: &ColliderDef, body: &Swimmer, fields: &Fields) {
        /// A box may end at its fluid's surface, and rounding is not to decide what is in it.
        const DIP: f64 = 1e-5;
        let bounds = shape.geometry.aabb(&shape.pose);
        let (center, up) = (
            body.pose.transform_point(bounds.center()),
            body.pose.rotation.conjugate() * fields.up,
        );
        let (middle, reach) = (up.dot(bounds.center()), up.abs().dot(bounds.half_extents()));
        let (mut floor, mut displaced) = (f64::NEG_INFINITY, Immersion::NONE);
        for fluid in &fields.fluids {
            let level = fluid.level - fields.up.dot(body.pose.position);
            let is_there = || fluid.spans(center - fields.up * (middle - level + DIP).max(0.0));
            if level <= floor.max(middle - reach) || !is_there() {
                continue;
            }
            let layer = Layer { fluid, heights: [floor, level], up };
            let mut immersion = Immersion::NONE;
            immersion.add(tube(shape).as_ref().unwrap_or(&shape.geometry), &shape.pose, up, level);
            let flow = body.pose.rotation.conjugate() * fluid.velocity(center, body.time);
            self.add_buoyancy(&immersion, &displaced, &layer, body);
            let wake = self.add_settling(&immersion, &layer, body);
            let twist = Twist { linear: body.twist.linear - flow, ..body.twist };
            self.add_drag(shape, &layer, twist, wake);
            self.gusts = self.gusts.max(fluid.gusts.as_ref().map_or(0.0, |it| it.peak()));
            if level >= middle + reach {
                break;
            }
            (floor, displaced) = (level, immersion);
        }
    }

    fn add_buoyancy(&mut self, own: &Immersion, denser: &Immersion, layer: &Layer, body: &Swimmer) {
        let (lift, moment) = (-body.gravity * layer.fluid.density, own.moment - denser.moment);
        self.force += lift * (own.volume - denser.volume);
        self.torque += moment.cross(lift);
        self.righting += DMat3::IDENTITY * moment.dot(lift) - outer(moment, lift);
    }

    /// Stands for the waves that carry motion away from a floating body. It returns the least speed
    /// that drag is to reckon with, without which a drift would take minutes to end.
    fn add_settling(&mut self, immersion: &Immersion, layer: &Layer, body: &Swimmer) -> f64 {
        let (&Immersion { volume, area, first, second, .. }, up) = (immersion, layer.up);
        let gravity = -body.gravity.dot(up);
        if !(area > 0.0 && gravity > 0.0) {
            return 0.0;
        }
        // A shape that is almost under has a small waterplane, and makes small waves.
        let draught = (volume / area).min(4.0 * area.sqrt());
        let weight = layer.fluid.density * gravity;
        // Bobbing that is too fast for a step to follow is damped out.
        let phase = weight * area * body.step * body.step;
        let time = 2.0 * layer.fluid.settling * (draught / gravity).sqrt()
            + 1.5 * body.step * phase * phase / (phase * phase + body.mass * body.mass);
        let across = DMat3::from_cols(up.cross(DVec3::X), up.cross(DVec3::Y), up.cross(DVec3::Z));
        let stiffness = Blocks {
            linear: outer(up * area, up),
            mixed: outer(up, first.cross(up)),
            angular: across * second * across.transpose(),
        };
        let (force, torque) = stiffness.times(body.twist);
        self.force -= force * (weight * time);
        self.torque -= torque * (weight * time);
        self.settling.add(&stiffness, weight * time);
        layer.fluid.settling * (draught * gravity).sqrt()
    }

    /// `twist` is relative to the fluid.
    fn add_drag(&mut self, shape: &ColliderDef, layer: &Layer, twist: Twist, wake: f64) {
        let usual =
            || Drag { pressure: facets::usual_drag(&shape.geometry), skin: Drag::SKIN, lift: None };
        let drag = shape.drag.as_deref().copied().unwrap_or_else(usual);
        if drag == (Drag { pressure: 0.0, skin: 0.0, lift: None }) {
            return;
        }
        let plate = drag.lift.map(|_| Plate::new(shape, twist));
        let span = Span { up: layer.up, heights: layer.heights };
        facets::for_each((&shape.geometry, shape.is_strand), &shape.pose, &span, &mut |facet| {
            let facet = plate.as_ref().map_or(facet, |plate| plate.flatten(facet));
            if facet.area > 0.0 {
                let drag = Drag { pressure: drag.pressure * facet.gain, ..drag };
                self.add_facet(&facet, &drag, layer.fluid.density, twist, wake);
            }
        });
    }

    #[inline]
    fn add_facet(&mut self, facet: &Facet, drag: &Drag, density: f64, twist: Twist, wake: f64) {
        let &Facet { position, normal, area, .. } = facet;
        let velocity = twist.at(position);
        let speed = (velocity.length_squared() + wake * wake).sqrt();
        let law = drag.at_speed(density * area, normal, velocity, speed);
        self.force += law.force;
        self.torque += position.cross(law.force);

        // Of skin friction, which is small, the diagonal is enough.
        let (lever, squares) = (position.cross(law.direction), position * position);
        let (push, turn) = (law.direction * law.normal, lever * law.normal);
        let spread = (squares.element_sum() - squares) * law.tangential;
        let growth = Blocks {
            linear: outer(push, law.direction) + DMat3::from_diagonal(DVec3::splat(law.tangential)),
            mixed: outer(push, lever),
            angular: outer(turn, lever) + DMat3::from_diagonal(spread),
        };
        self.growth.add(&growth, 1.0);
        self.damping.add(&growth, speed);
        self.righting += outer(turn * speed, normal.cross(twist.linear));
    }

    /// A bound on the drag that gusts could add, in newtons.
    pub fn gust_force(&self) -> f64 {
        let [damping, growth] =
            [self.damping, self.growth].map(|it| it.row_sums()[0].max_element());
        self.gusts * (2.0 * damping + growth * self.gusts)
    }

    /// The inertia that an implicit step adds: how much less impulse the fluids give, for each
    /// unit of velocity that the body gains. `unbalanced` is the force and the torque on it.
    pub fn inertia(&self, own: [DVec3; 2], unbalanced: [DVec3; 2], step: f64) -> Blocks {
        let (damping, growth) = (self.damping.row_sums(), self.growth.row_sums());
        // Half of the slope of drag is exact to the second order, and all of it is the most stable.
        let stiff = |at: usize| {
            (damping[at] * step / (damping[at] * step + own[at]).max(DVec3::splat(1e-300)))
                .max_element()
        };
        let slope = 1.0 + stiff(0).max(stiff(1));
        // What starts from rest meets no drag yet, but will at the speed that it gains.
        let gained = |inertia: f64, damping: f64, growth: f64, load: f64| {
            let (linear, impulse) = (inertia + step * slope * damping, step * load);
            let sum = linear + (linear * linear + 4.0 * step * growth * impulse).sqrt();
            if sum > 0.0 { 2.0 * impulse / sum } else { 0.0 }
        };
        let [damps, grows] = [damping, growth].map(|it| it.map(DVec3::max_element));
        let arm = if grows[0] > 0.0 { (grows[1] / grows[0]).sqrt() } else { 0.0 };
        let speed = gained(own[0].x, damps[0], grows[0], unbalanced[0].length())
            + arm * gained(own[1].max_element(), damps[1], grows[1] * arm, unbalanced[1].length());

        let mut sum = Blocks::ZERO;
        sum.add(&self.damping, step * slope);
        sum.add(&self.growth, step * speed);
        sum.add(&self.settling, step);
        // A swing is stable up to two radians a step, and is slowed to keep within that.
        let swing = self.righting.abs() * DVec3::splat(step * step);
        sum.angular += DMat3::from_diagonal((swing - own[1]).max(DVec3::ZERO));
        sum
    }
}

/// All that a strand displaces.
fn tube(shape: &ColliderDef) -> Option<Geometry> {
    match shape.geometry.view() {
        GeometryView::Capsule { radius, length } if shape.is_strand => {
            Geometry::cylinder(radius, length).ok()
        }
        _ => None,
    }
}

/// A shape that is taken as a sheet across the thinnest of its own axes.
struct Plate {
    normal: DVec3,
    /// From its middle to its centre of pressure: a quarter of the chord upstream, in a shallow flow.
    shift: DVec3,
}

impl Plate {
    fn new(shape: &ColliderDef, twist: Twist) -> Self {
        let bounds = shape.geometry.aabb(&Pose::IDENTITY);
        let (size, rotation) = (bounds.half_extents() * 2.0, shape.pose.rotation);
        let axis = size.min_position();
        let velocity = rotation.conjugate() * twist.at(shape.pose.transform_point(bounds.center()));
        let along = velocity * (DVec3::ONE - DVec3::AXES[axis]);
        let crossings = (along.abs() / size.max(DVec3::splat(1e-300))).max_element();
        let shift = match crossings > 0.0 && velocity.length_squared() > 0.0 {
            true => along / crossings * (0.25 * along.length_squared() / velocity.length_squared()),
            false => DVec3::ZERO,
        };
        Self { normal: rotation * DVec3::AXES[axis], shift: rotation * shift }
    }

    fn flatten(&self, facet: Facet) -> Facet {
        let facing = facet.normal.dot(self.normal).abs();
        let area = if facing > 1e-9 { facet.area * facing * facet.gain } else { 0.0 };
        Facet { position: facet.position + self.shift, normal: self.normal, area, gain: 1.0 }
    }
}
