//! Random descriptions, and the user's code that goes with them.

use super::dice::Dice;
use s2api::prelude::*;
use s2api::{Result, Tick};

impl Dice {
    pub fn filter(&mut self) -> Filter {
        self.of(&[Filter::ALL, Filter::ALL, Filter::new(1, 1), Filter::new(2, 2), Filter::NONE])
    }

    pub fn role(&mut self) -> Role {
        self.of(&[Role::Solid, Role::Solid, Role::Sensor, Role::QueryOnly])
    }

    pub fn motion(&mut self) -> Motion {
        self.of(&[Motion::Dynamic, Motion::Dynamic, Motion::Kinematic, Motion::Fixed])
    }

    pub fn model(&mut self) -> Model {
        self.of(Model::ALL)
    }

    pub fn shape(&mut self) -> Shape {
        let size = self.number(0.1, 0.5);
        let shape = match self.below(7) {
            0 => Shape::sphere(size),
            1 => Shape::capsule(DVec3::X, size / 2.0, size),
            2 => Shape::cylinder(DVec3::Y, size, size),
            3 => Shape::hull([(); 9].map(|()| self.point(size))),
            4 => {
                let block = Geometry::cuboid(DVec3::splat(0.3)).expect("its sides are positive");
                Shape::compound([(); 3].map(|()| (self.point(size), block.clone())))
            }
            _ => Shape::cuboid([2.0 * size, size, 3.0 * size]),
        };
        let material = Material::new().restitution(self.of(&[0.0, 0.0, 0.6]));
        shape.material(material.rolling_resistance(0.02)).contact_events(true).hooks(self.one_in(6))
    }

    pub fn sway(&mut self) -> Keyframes {
        Keyframes::cubic([(0.0, 0.0), (1.0, self.number(-1.0, 1.0)), (2.0, 0.0)]).looping()
    }

    pub fn prescription(&mut self) -> Option<Prescription> {
        let (value, cap) = (self.number(-1.0, 1.0), self.of(&[50.0, 5e3]));
        let course = match self.below(4) {
            0 => Prescription::position(value),
            1 => Prescription::velocity(value),
            2 => Prescription::curve(self.sway()),
            _ => return None,
        };
        Some(course.cap(cap).ease(0.3))
    }

    pub fn softness(&mut self) -> Softness {
        let linear =
            Softness::new().linear(self.of(&[1e4, f64::INFINITY]), self.number(50.0, 200.0));
        linear.angular(self.of(&[1e3, f64::INFINITY]), 1.0)
    }

    pub fn policy(&mut self) -> LevelOfDetail {
        LevelOfDetail::by_distance(self.model()).beyond(self.number(1.0, 3.0), self.model())
    }

    /// Three links of 1 kg, and a frame on the last. The second may have no mass.
    pub fn arm(&mut self) -> Object {
        let link = Part::new(Shape::cuboid([0.8, 0.1, 0.1])).mass(1.0);
        let upper = if self.one_in(8) { Part::empty() } else { link.clone() };
        let mut joint = |parent| {
            let (at, axis) = (DVec3::X / 2.0, self.of(&[DVec3::Y, DVec3::Z]));
            let joint = match self.below(12) {
                0 | 1 => Joint::ball(parent, at),
                2 => Joint::slider(parent, at, axis).limits(-0.2, 0.2),
                3 => Joint::universal(parent, at, DVec3::Y, DVec3::Z),
                4 => Joint::screw(parent, at, axis, 0.1),
                5 => Joint::six_axis(parent, at).limits(-0.2, 0.2),
                _ => Joint::hinge(parent, at, axis),
            };
            joint.on_child(-at)
        };
        let mut arm = Object::new("base", &link)
            .part("upper", upper, joint("base").name("shoulder"))
            .part("lower", &link, joint("upper").name("elbow"))
            .part("tool", Part::empty(), Joint::fixed("lower", DVec3::X / 2.0))
            .connector("tip", Connector::point("tool", DVec3::ZERO));
        if self.one_in(3) {
            arm = arm.control("bend", Control::position(["elbow"], 100.0, 10.0));
        } else if self.one_in(4) {
            arm = arm.tie("elbow", "shoulder");
        }
        arm.model(self.model())
    }

    pub fn rope(&mut self) -> Object {
        let rope = Rope::between(DVec3::ZERO, self.vector(0.5)).length(self.number(0.8, 1.2));
        Object::rope(rope.segments(self.of(&[2, 4, 6])).radius(0.03))
    }

    pub fn skin(&mut self) -> Object {
        Object::dynamic(Part::new(self.shape()).deformable(self.softness(), self.number(0.2, 0.6)))
    }

    pub fn soft_body(&mut self) -> Object {
        let (side, pins) = (self.number(0.4, 0.8), 0..self.of(&[0, 0, 1, 2]));
        if self.one_in(2) {
            return Object::dynamic(Cloth::grid([side; 2], [2; 2]).pin(pins));
        }
        let solid = Solid::cuboid([side; 3], [1; 3]).young_modulus(self.number(2e4, 2e5));
        Object::dynamic(solid.pin(pins)).density(100.0)
    }

    pub fn character(&mut self) -> Character {
        Character::new().velocity(self.vector(1.0)).step_height(self.number(0.1, 0.4))
    }

    pub fn vehicle(&mut self) -> Result<Object> {
        let tyre = Shape::cylinder(DVec3::X, self.number(0.15, 0.25), 0.1);
        let wheel = Wheel::new(Part::new(tyre).mass(5.0));
        let vehicle = Vehicle::new(Part::new(Shape::cuboid([0.6, 0.2, 1.2])).mass(100.0))
            .wheel("front", [0.0, -0.2, 0.5], wheel.clone().steered())
            .axle("rear", [0.4, -0.2, -0.5], wheel.driven());
        if self.one_in(2) { vehicle.cruise(50.0) } else { vehicle }.build()
    }

    pub fn fluid(&mut self) -> Fluid {
        match self.one_in(2) {
            true => Fluid::water(self.number(0.0, 2.0)),
            false => Fluid::wind(self.vector(5.0)).gusts(1.0, 2.0),
        }
    }
}

/// A custom Constraint.
pub fn level(ends: &[Pose]) -> [f64; 1] {
    [ends[0].position.y - ends[1].position.y]
}

/// A drive law.
pub fn thrust() -> DriveLaw {
    DriveLaw::custom(|it, _| it.apply_force(DVec3::X)).resume(|it| it.apply_impulse(DVec3::Y))
}

/// A controller that edits in mid-step, while bodies are adopted or lent. It has no state to save.
pub fn meddle(tick: &mut Tick) -> Result<()> {
    let dice = &mut Dice::new((tick.time() * 1e4) as u64);
    if !dice.one_in(30) {
        return Ok(());
    }
    let (Some(object), Some(system)) = (dice.object(tick, |_| true), dice.system(tick)) else {
        return Ok(());
    };
    _ = match dice.below(7) {
        0 => tick.remove(object),
        1 => tick.switch(object, dice.model()),
        2 => tick.transfer(object, system),
        3 => tick.get_mut(object).and_then(|mut it| it.set_pose(dice.pose())),
        4 => dice.joint(tick).map_or(Ok(()), |joint| tick.split(joint).map(drop)),
        5 => tick.add(Object::dynamic(dice.shape()).pose(dice.pose())).map(drop),
        _ => tick.get_mut(system).and_then(|mut it| it.set_time_step(dice.between(0.004, 0.02))),
    };
    Ok(())
}

/// All of those, for a snapshot's file.
pub fn code() -> UserCode {
    let code = UserCode::new().constraint("*", level).controller("meddler", meddle);
    Model::ALL.iter().fold(code, |code, &model| code.drive_law("*", model, thrust()))
}

pub struct Slippery;

impl ContactHook for Slippery {
    fn adjust(&self, contact: &mut ContactEdit) {
        contact.set_friction(0.2).expect("it is in range");
    }
}
