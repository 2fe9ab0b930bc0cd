//! The table of every kind of Constraint, for `every_pair.rs`.

use super::fixture::*;
use s2api::Anchor;
use std::f64::consts::TAU;

pub const JOIN_AT: DVec3 = dvec3(0.0, 0.2, 0.1);
/// From the first point, at `JOIN_AT`, to the second.
const SPAN: DVec3 = dvec3(0.3, -0.4, 0.0);
const ROPE: f64 = 0.6;
/// Of the circle and of the sphere, whose centre is this far along Y from `JOIN_AT`.
const RADIUS: f64 = 0.8;
/// From `JOIN_AT` to the two pulleys.
const PULLEYS: [DVec3; 2] = [dvec3(-0.3, 0.4, 0.0), dvec3(0.0, 0.4, 0.0)];

/// Two things to join, which have the world's axes.
pub struct Stage {
    pub universe: Universe,
    pub anchors: [Anchor; 2],
    pub origins: [DVec3; 2],
    pub constraints: Vec<ConstraintHandle>,
}

impl Stage {
    fn bare(&self, join: impl Fn(Anchor, Anchor) -> Constraint) -> Constraint {
        let [first, second] = self.anchors.clone();
        join(first, second).at(JOIN_AT).axis([2.0, 1.0, -1.0])
    }

    fn point(&self, side: usize, offset: DVec3) -> Connector {
        Connector::point(self.anchors[side].clone(), JOIN_AT + offset - self.origins[side])
    }

    /// A curve or a surface on the first side, with its frame at `JOIN_AT + offset`.
    fn figure(
        &mut self,
        offset: DVec3,
        make: impl Fn(Anchor) -> Connector,
    ) -> Result<ConnectorHandle> {
        let figure = self.universe.add(make(self.anchors[0].clone()))?;
        self.universe.get_mut(figure)?.set_local_pose(JOIN_AT + offset - self.origins[0])?;
        Ok(figure)
    }

    fn circle(&mut self) -> Result<ConnectorHandle> {
        let spoke = |at| DQuat::from_rotation_z(f64::from(at) * TAU / 64.0) * DVec3::NEG_Y * RADIUS;
        let circle = Curve::closed_spline((0..64).map(spoke))?;
        self.figure(DVec3::Y * RADIUS, |on| Connector::curve(on, &circle))
    }

    fn surface(&mut self, offset: DVec3, shape: Shape) -> Result<ConnectorHandle> {
        self.figure(offset, |on| Connector::surface(on, &shape))
    }

    /// Adds a joint whose coordinates are to be coupled.
    fn source(&mut self, join: impl Fn(Anchor, Anchor) -> Constraint) -> Result<ConstraintHandle> {
        let source = self.universe.add(self.bare(join))?;
        self.constraints.push(source);
        Ok(source)
    }
}

pub struct Case {
    pub name: &'static str,
    pub join: fn(&mut Stage) -> Result<Constraint>,
    /// How far a pose of the second frame in the first is from keeping it, in metres and radians
    /// together. For a coupling, the frames are those of the joint that it couples.
    pub error: fn(DVec3, DQuat) -> f64,
    /// For a coupling, the factor of its first coordinate, which is an angle about X of that first
    /// frame. What it reports as its load is that on the second.
    pub first_factor: f64,
}

const fn case(
    name: &'static str,
    join: fn(&mut Stage) -> Result<Constraint>,
    error: fn(DVec3, DQuat) -> f64,
) -> Case {
    Case { name, join, error, first_factor: 0.0 }
}

fn turned(turn: DQuat) -> f64 {
    2.0 * turn.xyz().length()
}

fn tilted(turn: DQuat) -> f64 {
    (turn * DVec3::X).distance(DVec3::X)
}

fn twist(turn: DQuat) -> f64 {
    (turn * DVec3::Y).z.atan2((turn * DVec3::Y).y)
}

/// How far a length is from so many metres for each radian of twist, with whole turns left out.
fn off_thread(length: f64, turn: DQuat, pitch: f64) -> f64 {
    let miss = length / pitch - twist(turn);
    pitch * (miss - TAU * (miss / TAU).round())
}

fn off_circle(gap: DVec3) -> f64 {
    (gap.truncate().length() - RADIUS).hypot(gap.z)
}

/// Level, in cells of 0.2 m.
fn tiles() -> Shape {
    Shape::new(Geometry::height_field(vec![0.0; 41 * 41], 41, 41, [8.0, 8.0]).expect("it is valid"))
}

/// The second origin stays on a bowl in the first frame.
fn paraboloid(gap: DVec3) -> f64 {
    gap.y - 0.3 * (gap.x * gap.x + gap.z * gap.z)
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    case("ball", |it| Ok(it.bare(Constraint::ball)), |gap, _| gap.length()),
    case("hinge", |it| Ok(it.bare(Constraint::hinge)), |gap, turn| gap.length() + tilted(turn)),
    case("slider", |it| Ok(it.bare(Constraint::slider)), |gap, turn| gap.y.hypot(gap.z) + turned(turn)),
    case("fixed", |it| Ok(it.bare(Constraint::fixed)), |gap, turn| gap.length() + turned(turn)),
    case("universal", |it| Ok(it.bare(Constraint::universal)),
        |gap, turn| gap.length() + (turn * DVec3::Y).x.abs()),
    case("planar", |it| Ok(it.bare(Constraint::planar)), |gap, turn| gap.x.abs() + tilted(turn)),
    case("cylindrical", |it| Ok(it.bare(Constraint::cylindrical)),
        |gap, turn| gap.y.hypot(gap.z) + tilted(turn)),
    case("wheel", |it| Ok(it.bare(Constraint::wheel)), |gap, turn| gap.x.hypot(gap.z) + tilted(turn)),
    case("steered wheel", |it| Ok(it.bare(Constraint::wheel).steered()),
        |gap, turn| gap.x.hypot(gap.z) + (turn * DVec3::X).y.abs()),
    case("point on line", |it| Ok(it.bare(Constraint::point_on_line)), |gap, _| gap.y.hypot(gap.z)),
    case("point on plane", |it| Ok(it.bare(Constraint::point_on_plane)), |gap, _| gap.x),
    case("rod", |it| Ok(Constraint::distance(it.point(0, DVec3::ZERO), it.point(1, SPAN))),
        |gap, _| gap.length() - SPAN.length()),
    case("rope", |it| Ok(Constraint::rope(it.point(0, DVec3::ZERO), it.point(1, SPAN), ROPE)),
        |gap, _| (gap.length() - ROPE).max(0.0)),
    case("screw", |it| Ok(it.bare(|a, b| Constraint::screw(a, b, 1.0))),
        |gap, turn| gap.y.hypot(gap.z) + tilted(turn) + off_thread(gap.x, turn, 1.0 / TAU).abs()),
    case("six axes",
        |it| Ok(["offset_y", "offset_z", "swing_y", "swing_z"].iter().fold(
            it.bare(Constraint::six_axis).coordinate("offset_x", Coordinate::new().limits(-0.1, 0.1)),
            |joint, name| joint.coordinate(name, Coordinate::new().limits(0.0, 0.0)))),
        |gap, turn| gap.y.hypot(gap.z) + tilted(turn) + (gap.x.abs() - 0.1).max(0.0)),
    case("point on curve", |it| Ok(Constraint::point_on_curve(it.circle()?, it.point(1, DVec3::ZERO))),
        |gap, _| off_circle(gap)),
    case("rail", |it| Ok(Constraint::rail(it.circle()?, it.anchors[1].clone()).at(JOIN_AT)),
        |gap, turn| off_circle(gap) + turned(DQuat::from_rotation_z(-gap.x.atan2(-gap.y)) * turn)),
    case("point on sphere",
        |it| Ok(Constraint::point_on_surface(it.surface(DVec3::Y * RADIUS, Shape::sphere(RADIUS))?, it.point(1, DVec3::ZERO))),
        |gap, _| gap.length() - RADIUS),
    case("point on height field",
        |it| Ok(Constraint::point_on_surface(it.surface(DVec3::ZERO, tiles())?, it.point(1, DVec3::ZERO))),
        |gap, _| gap.y),
    case("rolling ball",
        |it| Ok(Constraint::rolling_ball(it.surface(DVec3::Y * RADIUS, Shape::sphere(RADIUS))?, it.point(1, DVec3::Y * 0.2), 0.2)),
        |gap, _| gap.length() - (RADIUS - 0.2)),
    case("rolling wheel",
        |it| Ok(Constraint::rolling_wheel(it.surface(DVec3::ZERO, tiles())?, it.anchors[1].clone(), 0.2).at(JOIN_AT - DVec3::Y * 0.2)),
        |gap, turn| gap.y + 0.2 * (turn * DVec3::X).with_y(0.0).length()),
    case("pulley",
        |it| Ok(Constraint::pulley(it.point(0, DVec3::ZERO), it.point(0, PULLEYS[0]), it.point(0, PULLEYS[1]), it.point(1, SPAN), 2.0)),
        |gap, _| (gap.distance(PULLEYS[1]) - SPAN.distance(PULLEYS[1])).max(0.0)),
    case("custom",
        |it| Ok(Constraint::custom([0, 1].map(|side| it.point(side, DVec3::ZERO)),
            |ends: &[Pose]| [paraboloid(ends[0].inverse_transform_point(ends[1].position))])),
        |gap, _| paraboloid(gap)),
    Case { first_factor: -0.5, ..case("gear",
        |it| it.source(Constraint::universal).map(|it| Constraint::gear((it, "angle_x"), (it, "angle_y"), 0.5)),
        |_, turn| (turn * DVec3::Z).x.atan2((turn * DVec3::X).x) - 0.5 * twist(turn)) },
    Case { first_factor: -0.3, ..case("rack and pinion",
        |it| it.source(Constraint::cylindrical).map(|it| Constraint::rack_and_pinion((it, "angle"), (it, "offset"), 0.3)),
        |gap, turn| off_thread(gap.x, turn, 0.3)) },
    Case { first_factor: 0.4, ..case("coupling",
        |it| it.source(Constraint::planar).map(|it| Constraint::coupling([((it, "angle"), 0.4), ((it, "offset_z"), -0.8)], 0.0)),
        |gap, turn| off_thread(0.8 * gap.z, turn, 0.4)) },
];
