//! A stork takes off from a post into the wind, climbs by flapping, glides, goes limp and falls.

use crate::Watch;
use s2api::prelude::*;

/// When it stops flapping, and when it goes limp, in seconds.
const GLIDING: f64 = 7.0;
const LIMP: f64 = 10.0;
/// Of the post, in metres.
const HEIGHT: f64 = 4.0;
const SIDES: [(&str, f64); 2] = [("left", -1.0), ("right", 1.0)];
/// Wingbeats a second.
const BEAT: f64 = 3.68;
/// The speed of the level wind that it faces, in m/s.
const WIND: f64 = 6.6;

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    fly(Some(Fluid::wind([-WIND, 0.0, 0.0])), watch)
}

fn fly(air: Option<Fluid>, watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.add_all(air)?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
    universe.add(
        Object::fixed(Shape::cylinder(DVec3::Y, 0.15, HEIGHT))
            .name("post")
            .friction(0.23)
            .at(DVec3::Y * HEIGHT / 2.0),
    )?;
    let bird = universe.add(stork().at([0.0, HEIGHT + 0.56, 0.0]))?;
    universe.get_mut(bird)?.set_stance("*", Stance::servo(300.0, 10.0).cap(40.0), 0.0)?;
    // It holds its pitch with its tail.

    universe.get_mut(bird)?.set_stance("tail", Stance::servo(50.0, 1.0), 0.0)?;
    universe.add_controller("trim", move |tick: &mut Tick| {
        let body = tick.get(bird)?;
        let pitch = (body.rotation() * DVec3::X).y;
        let asked = if tick.time() < GLIDING { 0.14 } else { -0.23 };
        let angle = 1.84 * (pitch - asked) - 0.24;
        let tail = Keyframes::step([(0.0, angle.clamp(-0.7, 0.7))]);
        tick.get_mut(bird)?.play(&Clip::new().dof("tail", tail))
    });
    watch(&universe);
    let mut run = |universe: &mut Universe, until: f64| {
        while universe.time() < until {
            universe.step()?;
            watch(universe);
        }
        s2api::Result::Ok(())
    };
    universe.get_mut(bird)?.play(&stroke(1.0).fade(0.2))?;
    run(&mut universe, 1.0)?;
    let trail = Keyframes::cubic([(0.0, 0.0), (1.0, -1.4)]);
    universe
        .get_mut(bird)?
        .play(&Clip::new().dof("left leg", trail.clone()).dof("right leg", trail))?;
    run(&mut universe, GLIDING)?;
    universe.get_mut(bird)?.play(&stroke(0.0).fade(0.4))?;
    run(&mut universe, LIMP)?;
    universe.get_mut(bird)?.set_stance("*", Stance::limp(), 0.3)?;
    run(&mut universe, LIMP + 6.0)
}

/// Each hand turns its leading edge down as the wing beats down, and up as it rises.
fn stroke(strength: f64) -> Clip {
    let wave = |mean: f64, amplitude: f64, lead: f64| {
        let key = |eighth| {
            let turn = f64::from(eighth % 8) / 8.0 + lead;
            (
                f64::from(eighth) / 8.0 / BEAT,
                mean + strength * amplitude * (std::f64::consts::TAU * turn).sin(),
            )
        };
        Keyframes::cubic((0..=8).map(key)).looping()
    };
    SIDES.into_iter().fold(Clip::new(), |clip, (side, _)| {
        clip.dof(format!("{side} arm.angle_x"), wave(0.21, 0.58, 0.0))
            .dof(format!("{side} arm.angle_y"), Keyframes::step([(0.0, 0.05)]))
            .dof(format!("{side} hand"), wave(0.0, 0.7, 0.25))
    })
}

/// Of 2.1 kg, and 2 m across. It faces along X.
fn stork() -> Object {
    let white = |shape: Shape| shape.color([235, 235, 230]);
    let body = Part::new(white(Shape::capsule(DVec3::X, 0.08, 0.25).drag(0.2))).mass(1.33);
    let head = Part::new(white(Shape::capsule(DVec3::X, 0.03, 0.3).at([0.15, 0.0, 0.0]).drag(0.2)))
        .mass(0.2);
    let feathers = |size: [f64; 3], at: [f64; 3], ratio| {
        Shape::cuboid(size).at(at).drag(Drag::wing(ratio).stall(0.4))
    };
    let vane = |roll| {
        feathers([0.25, 0.01, 0.3], [-0.2, 0.0, 0.0], 2.0)
            .rotation(DQuat::from_rotation_x(roll))
            .at([-0.2, 0.05, -0.24 * roll])
    };
    let hinge = |at: [f64; 3]| Joint::hinge("body", at, DVec3::Z).damper(0.01);
    let mut stork = Object::new("body", body)
        .part("head", head, hinge([0.18, 0.02, 0.0]).limits(-1.2, 1.2))
        .part(
            "tail",
            Part::new(white(vane(0.45))).shape(white(vane(-0.45))).mass(0.06),
            hinge([-0.36, 0.0, 0.0]).limits(-1.2, 1.2).start(-0.24),
        );
    for (side, z) in SIDES {
        let [arm, hand, leg] = ["arm", "hand", "leg"].map(|it| format!("{side} {it}"));
        let panel = |chord: f64| feathers([chord, 0.012, 0.46], [-chord / 4.0, 0.0, 0.23 * z], 6.5);
        let shoulder = Joint::universal("body", [0.1, 0.05, 0.08 * z], DVec3::X * -z, DVec3::Z);
        let shank = Shape::capsule(DVec3::Y, 0.008, 0.48).at([0.0, -0.25, 0.0]);
        let foot = Shape::cuboid([0.2, 0.01, 0.02]).at([0.0, -0.505, 0.0]);
        stork = stork
            .part(
                &arm,
                Part::new(white(panel(0.34))).mass(0.16),
                shoulder.limits(-1.4, 1.4).damper(0.01),
            )
            .part(
                hand,
                Part::new(panel(0.3).color([40, 40, 45])).mass(0.06),
                Joint::hinge(&arm, [0.0, 0.0, 0.46 * z], DVec3::Z).limits(-1.5, 1.5).damper(0.005),
            )
            .part(
                leg,
                Part::new(shank).shape(foot).mass(0.05),
                hinge([0.0, -0.05, 0.05 * z]).limits(-1.5, 0.8),
            );
    }
    stork.name("stork").model(Model::Reduced).self_collision(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At each step: the stork's centre of mass, the velocity of that, and whether it is touched.
    fn flight(air: Option<Fluid>) -> s2api::Result<Vec<(DVec3, DVec3, bool)>> {
        let mut states = Vec::new();
        fly(air, &mut |universe| {
            let stork = universe.get(universe.object("stork").unwrap()).unwrap();
            let is_touched = stork.contacts().any(|it| it.force != DVec3::ZERO);
            states.push((stork.center_of_mass(), stork.momentum() / stork.mass(), is_touched));
        })?;
        Ok(states)
    }

    #[test]
    fn it_climbs_by_air_forces_alone_glides_and_falls() -> s2api::Result<()> {
        let states = flight(Some(Fluid::wind([-WIND, 0.0, 0.0])))?;
        let [gliding, limp] = [GLIDING, LIMP].map(|time| (time * 60.0) as usize);
        let leaving = states[..limp].iter().rposition(|it| it.2).expect("it stands at first");
        let (climb, glide) =
            (states[gliding].0.y - states[leaving].0.y, states[limp].0 - states[gliding + 30].0);
        println!("It leaves at step {leaving}, climbs {climb} m, and glides {glide}");
        assert!(leaving < 120 && climb > 2.0 && states[leaving].1.y < 1.0);
        assert!(glide.y < 0.0 && glide.x + 2.5 * WIND > 4.0 * -glide.y);
        assert!(states[states.len() - 1].0.y < 0.3);
        Ok(())
    }

    #[test]
    fn without_air_its_centre_of_mass_falls_freely_however_it_flaps() -> s2api::Result<()> {
        let mut universe = Universe::new();
        let bird = universe.add(stork())?;
        universe.get_mut(bird)?.set_stance("*", Stance::servo(300.0, 10.0).cap(40.0), 0.0)?;
        universe.get_mut(bird)?.play(&stroke(1.0).fade(0.2))?;
        let (start, mut miss) = (universe.get(bird)?.center_of_mass(), 0.0f64);
        while universe.time() < 2.0 {
            universe.step()?;
            // Each substep of 1/240 s moves at the velocity that it ends with.
            let fall = 9.81 / 2.0 * universe.time() * (universe.time() + 1.0 / 240.0);
            miss = miss.max(universe.get(bird)?.center_of_mass().distance(start - DVec3::Y * fall));
        }
        println!("It strays {miss} m from a free fall");
        assert!(miss < 0.01);
        let states = flight(None)?;
        assert!(states.iter().all(|it| it.0.y < states[0].0.y + 0.5));
        Ok(())
    }
}
