//! A climber goes up a rope ladder by the motors in their joints, one hand or foot at a time.

use crate::Watch;
use s2api::Result;
use s2api::prelude::*;
use std::f64::consts::{FRAC_PI_2, PI};

const RUNGS: usize = 14;
/// From one rung to the next, in metres.
const PITCH: f64 = 0.35;
const TOP: f64 = 5.5;
/// How far the hips keep behind the ladder, and above the feet at the start, in metres.
const STANCE: [f64; 2] = [0.35, 0.58];

/// An arm or a leg, which moves in the torso's YZ plane.
struct Limb {
    name: &'static str,
    /// In the torso's frame.
    socket: [f64; 3],
    lengths: [f64; 2],
    /// 1 for a knee, which points forwards, and −1 for an elbow.
    fold: f64,
    /// The first that it holds, from the bottom.
    rung: usize,
}

/// In the order in which they move.
const LIMBS: [Limb; 4] = [
    Limb { name: "right leg", socket: [-0.1, 0.0, 0.0], lengths: [0.43, 0.48], fold: 1.0, rung: 0 },
    Limb { name: "left arm", socket: [0.2, 0.5, 0.0], lengths: [0.31, 0.36], fold: -1.0, rung: 4 },
    Limb { name: "left leg", socket: [0.1, 0.0, 0.0], lengths: [0.43, 0.48], fold: 1.0, rung: 0 },
    Limb {
        name: "right arm",
        socket: [-0.2, 0.5, 0.0],
        lengths: [0.31, 0.36],
        fold: -1.0,
        rung: 4,
    },
];

pub fn play(watch: Watch) -> Result<()> {
    let mut climb = Climb::new(watch)?;
    climb.climb()?;
    (0..120).try_for_each(|_| climb.step())
}

impl Limb {
    /// Where its tip is in the torso's frame, on a straight ladder, after so many moves.
    fn hold(&self, rung: usize, moves: usize) -> DVec3 {
        DVec3::new(
            self.socket[0],
            (rung as f64 - moves as f64 / 4.0) * PITCH - STANCE[1],
            STANCE[0],
        )
    }

    /// The angles that put its tip nearest to a point in the torso's frame.
    fn angles(&self, point: DVec3) -> [f64; 2] {
        let (to, [a, b]) = (point - DVec3::from(self.socket), self.lengths);
        let corner = |a: f64, b: f64, c: f64| {
            ((a * a + b * b - c * c) / (2.0 * a * b)).clamp(-1.0, 1.0).acos()
        };
        let reach = to.y.hypot(to.z);
        // From straight down, with no jump overhead.
        let upper = FRAC_PI_2 + to.y.atan2(to.z) + self.fold * corner(a, reach, b);
        [upper, self.fold * (corner(a, b, reach) - PI)]
    }

    fn parts(&self) -> [String; 2] {
        ["upper", "lower"].map(|half| format!("{half} {}", self.name))
    }

    fn add_to(&self, mut climber: Object) -> Object {
        let (radius, mass, cap) =
            if self.fold > 0.0 { (0.06, 6.0, 250.0) } else { (0.04, 2.0, 120.0) };
        let (mut parent, mut at) = ("torso".to_owned(), DVec3::from(self.socket));
        let angles = self.angles(self.hold(self.rung, 0));
        for ((name, length), angle) in self.parts().into_iter().zip(self.lengths).zip(angles) {
            let shape = Shape::capsule(DVec3::Y, radius, length - radius).at([
                0.0,
                (radius - length) / 2.0,
                0.0,
            ]);
            // A limb takes hold of a rung by a Constraint, and so needs no contacts.
            let part = Part::new(shape.color([60, 90, 150])).mass(mass).filter(Filter::NONE);
            climber =
                (climber.part(&name, part, Joint::hinge(&parent, at, DVec3::NEG_X).start(angle)))
                    .control(&name, Control::position([&name], 3000.0, 80.0).cap(cap));
            (parent, at) = (name, DVec3::NEG_Y * length);
        }
        climber.connector(self.name, Connector::axis(parent, at, DVec3::X))
    }
}

fn climber() -> Object {
    let torso =
        Part::new(Shape::cuboid([0.32, 0.6, 0.2]).at([0.0, 0.25, 0.0]).color([210, 80, 50]))
            .shape(Shape::sphere(0.11).at([0.0, 0.69, 0.0]).color([230, 185, 150]));
    let hips = [0.0, TOP - RUNGS as f64 * PITCH + STANCE[1], -STANCE[0]];
    let torso = Object::new("torso", torso.mass(40.0)).name("climber").at(hips);
    // The damping lets the swaying die down.
    LIMBS.iter().fold(torso, |climber, limb| limb.add_to(climber)).damping(0.5, 0.5)
}

/// Hangs the ladder from a beam, and gives its rungs from the bottom up.
fn hang_ladder(universe: &mut Universe) -> Result<Vec<ObjectHandle>> {
    let beam = Object::fixed(Shape::cuboid([2.0, 0.2, 0.2]).at([0.0, 0.12, 0.0]));
    let beam = universe.add(beam.at([0.0, TOP, 0.0]))?;
    let depth = |rung: usize| (RUNGS - rung) as f64 * PITCH;
    let rung =
        Object::dynamic(Shape::cylinder(DVec3::X, 0.018, 0.48).color([180, 130, 70])).name("rung");
    let rungs = universe
        .add_all((0..RUNGS).map(|it| rung.clone().mass(0.4).at([0.0, TOP - depth(it), 0.0])))?;
    for x in [-0.28, 0.28] {
        let rope = Rope::between([x, TOP, 0.0], [x, TOP - depth(0), 0.0]).radius(0.012).mass(1.5);
        let rope =
            universe.add(Object::rope(rope.segments(RUNGS).color([200, 180, 130])).name("rope"))?;
        universe.add(Constraint::ball(beam, universe.connector(rope, "start")?).name("anchor"))?;
        for (index, &rung) in rungs.iter().enumerate() {
            universe.add(Constraint::ball(universe.rope(rope)?.connector(depth(index))?, rung))?;
        }
    }
    Ok(rungs)
}

struct Climb<'a> {
    universe: Universe,
    watch: Watch<'a>,
    climber: ObjectHandle,
    rungs: Vec<ObjectHandle>,
    /// For each limb: its rung, its grip, and where it is told to be in the torso's frame.
    holds: Vec<(usize, ConstraintHandle, DVec3)>,
}

impl<'a> Climb<'a> {
    fn new(watch: Watch<'a>) -> Result<Self> {
        let mut universe = Universe::new();
        universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
        let (rungs, climber) = (hang_ladder(&mut universe)?, universe.add(climber())?);
        let mut climb = Self { universe, watch, climber, rungs, holds: Vec::new() };
        for limb in &LIMBS {
            let grip = climb.grip(limb, limb.rung)?;
            climb.holds.push((limb.rung, grip, limb.hold(limb.rung, 0)));
        }
        (climb.watch)(&climb.universe);
        Ok(climb)
    }

    fn step(&mut self) -> Result<()> {
        self.universe.step().map(|()| (self.watch)(&self.universe))
    }

    /// Where a rung crosses a limb's plane, and where the limb's tip is, in the torso's frame.
    fn sight(&self, limb: &Limb, rung: usize) -> Result<[DVec3; 2]> {
        let torso = self.universe.get(self.climber)?.pose();
        let rung = torso.inverse_mul(&self.universe.get(self.rungs[rung])?.pose());
        let along = rung.rotation * DVec3::X;
        let tip = self.universe.get(self.universe.connector(self.climber, limb.name)?)?.position();
        Ok([
            rung.position + along * (limb.socket[0] - rung.position.x) / along.x,
            torso.inverse_transform_point(tip),
        ])
    }

    fn grip(&mut self, limb: &Limb, rung: usize) -> Result<ConstraintHandle> {
        let tip = self.universe.connector(self.climber, limb.name)?;
        self.universe.add(Constraint::hinge(tip, self.rungs[rung]))
    }

    /// In each move one limb reaches for its next rung, while the others lift by a quarter of one.
    fn climb(&mut self) -> Result<()> {
        for moves in 1..=4 * (RUNGS - 5) {
            let mover = (moves - 1) % 4;
            self.universe.remove(self.holds[mover].1)?;
            self.holds[mover].0 += 1;
            let starts: Vec<_> = self.holds.iter().map(|hold| hold.2).collect();
            for step in 1.. {
                let time = (f64::from(step) / 26.0).min(1.0);
                let share = time * time * (3.0 - 2.0 * time);
                for (index, limb) in LIMBS.iter().enumerate() {
                    let rung = self.holds[index].0;
                    let (goal, clearance) = match index == mover {
                        true => (self.sight(limb, rung)?[0], 0.4 * share * (1.0 - share)),
                        false => (limb.hold(rung, moves), 0.0),
                    };
                    self.holds[index].2 = starts[index].lerp(goal, share) - DVec3::Z * clearance;
                    for (name, angle) in limb.parts().iter().zip(limb.angles(self.holds[index].2)) {
                        self.universe
                            .set_control(self.universe.control(self.climber, name)?, angle)?;
                    }
                }
                self.step()?;
                let [goal, tip] = self.sight(&LIMBS[mover], self.holds[mover].0)?;
                if time == 1.0 && goal.distance(tip) < 0.02 {
                    break;
                } else if step == 180 {
                    return Err(s2api::Error::custom(format!("{tip:.2} can't reach {goal:.2}")));
                }
            }
            self.holds[mover].1 = self.grip(&LIMBS[mover], self.holds[mover].0)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rises_3_m_as_the_ladder_sways_and_at_rest_the_anchors_carry_all() -> Result<()> {
        let mut sway = 0.0_f64;
        let mut watch = |universe: &Universe| {
            let foot = universe.get(universe.object("rung").unwrap()).unwrap();
            sway = sway.max(foot.position().z.abs());
        };
        let mut climb = Climb::new(&mut watch)?;
        let start = climb.universe.get(climb.climber)?.center_of_mass();
        climb.climb()?;
        let Climb { mut universe, climber, .. } = climb;
        universe.step_n(480)?;
        let rise = universe.get(climber)?.center_of_mass().y - start.y;
        let moving = universe.objects().filter(|it| it.motion() == Motion::Dynamic);
        let weight = 9.81 * moving.map(|it| it.mass()).sum::<f64>();
        println!("it rises {rise:.2} m, and the ladder's foot sways by {sway:.2} m");
        assert!(rise > 3.0 && sway > 0.2);
        for _ in 0..60 {
            universe.step()?;
            let anchors = universe.constraints().filter(|it| it.name() == "anchor");
            let carried: f64 = anchors.map(|it| it.force().y).sum();
            assert!((carried / weight - 1.0).abs() < 0.02, "{carried} N of {weight}");
        }
        Ok(())
    }
}
