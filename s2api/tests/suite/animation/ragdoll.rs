//! An animated character takes a hit, falls as a ragdoll, and returns to its animation.

use super::*;

/// Of 70 kg, with six ball joints and four hinges. Its pelvis is 1 m up, and it faces along X.
pub(super) fn person(model: Model) -> Object {
    let limb = |radius, length: f64, mass| {
        Part::new(Shape::capsule(DVec3::Y, radius, length - 2.0 * radius).at([
            0.0,
            -length / 2.0,
            0.0,
        ]))
        .mass(mass)
    };
    let ball = |parent: &str, at: [f64; 3], swing| {
        Joint::ball(parent, at).axis(DVec3::Y).swing_limit(swing).limits(-0.7, 0.7).damper(0.5)
    };
    let mut person = Object::new("pelvis", Part::new(Shape::cuboid([0.2, 0.16, 0.32])).mass(11.0))
        .part(
            "chest",
            Part::new(Shape::cuboid([0.2, 0.42, 0.34]).at([0.0, 0.23, 0.0])).mass(24.0),
            ball("pelvis", [0.0, 0.08, 0.0], 0.6),
        )
        .part(
            "head",
            Part::new(Shape::sphere(0.11).at([0.0, 0.13, 0.0])).mass(5.0),
            ball("chest", [0.0, 0.46, 0.0], 0.7),
        );
    for (side, z) in [("left", -1.0), ("right", 1.0)] {
        let [arm, forearm, thigh, shin] =
            ["arm", "forearm", "thigh", "shin"].map(|it| format!("{side} {it}"));
        let hinge = |parent: &str, y, axis| {
            Joint::hinge(parent, [0.0, y, 0.0], axis).limits(0.0, 2.4).damper(0.5)
        };
        person = person
            .part(&arm, limb(0.045, 0.3, 2.0), ball("chest", [0.0, 0.42, 0.23 * z], 2.2))
            .part(forearm, limb(0.04, 0.32, 1.5), hinge(&arm, -0.3, DVec3::Z))
            .part(&thigh, limb(0.07, 0.44, 7.5), ball("pelvis", [0.0, -0.08, 0.09 * z], 1.6))
            .part(shin, limb(0.05, 0.45, 4.0), hinge(&thigh, -0.44, -DVec3::Z));
    }
    person.model(model).at([0.0, 1.0, 0.0])
}

pub(super) fn walk() -> Clip {
    let stride = PoseKeyframes::linear([(0.0, [0.0, 1.0, 0.0]), (1.0, [1.0, 1.0, 0.0])]).looping();
    let mut clip = Clip::new().pose("pelvis", stride);
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        // A ball's first frame has X up, and the world's Z.
        let swing = |by: f64| {
            let keys = [(0.0, by), (0.5, -by), (1.0, by)];
            PoseKeyframes::cubic(
                keys.map(|(time, it)| (time, DQuat::from_scaled_axis(dvec3(0.3, 0.0, sign) * it))),
            )
            .looping()
        };
        let bend = Keyframes::cubic([
            (0.0, 0.4 + 0.3 * sign),
            (0.5, 0.4 - 0.3 * sign),
            (1.0, 0.4 + 0.3 * sign),
        ])
        .looping();
        clip = clip
            .rotation(format!("{side} thigh"), swing(0.4))
            .rotation(format!("{side} arm"), swing(-0.5))
            .dof(format!("{side} shin"), bend.clone())
            .dof(format!("{side} forearm"), bend);
    }
    clip.fade(0.3)
}

#[test]
fn a_walker_takes_a_hit_falls_as_a_ragdoll_and_returns_to_its_walk() -> Result<()> {
    let mut expect = Expect::default();
    for model in JOINTED {
        expect.case(model);
        // The twin walks on undisturbed, in a world of its own.
        let mut universe = Universe::new();
        universe.add(ground())?;
        let walker = universe.add(person(model))?;
        universe.get_mut(walker)?.play(&walk())?;
        universe.get_mut(walker)?.set_stance("*", Stance::kinematic(), 0.0)?;
        let mut twin = universe.clone();
        // The furthest that a part gets from its twin, where it ends, and its greatest speed and jolt.
        let mut run = |universe: &mut Universe, seconds: f64| -> Result<[f64; 4]> {
            let mut most = [0.0f64; 4];
            for _ in 0..(seconds / STEP).round() as usize {
                let before = universe.get(walker)?.velocity();
                universe.step()?;
                twin.step()?;
                let parts = || universe.get(walker).unwrap().parts();
                let gap =
                    worst(parts().map(|it| {
                        it.position().distance(twin.get(it.handle()).unwrap().position())
                    }));
                let speed = worst(parts().map(|it| it.velocity().length()));
                let jolt = universe.get(walker)?.velocity().distance(before) / STEP;
                most = [most[0].max(gap), gap, most[2].max(speed), most[3].max(jolt)];
            }
            Ok(most)
        };
        run(&mut universe, 0.5)?;

        universe.get_mut(walker)?.set_stance("*", Stance::servo(600.0, 40.0).cap(250.0), 0.2)?;
        universe.get_mut(walker)?.set_stance("pelvis", Stance::servo(5e4, 4e3), 0.2)?;
        expect.at_most("the gap on servos", run(&mut universe, 0.5)?[0], 0.04);
        let shot = ball(0.12).mass(8.0).at([1.1, 1.45, -1.0]).velocity([1.0, 0.0, 9.0]);
        let shot = universe.add(shot)?;
        let [flinch, after, ..] = run(&mut universe, 1.0)?;
        expect.at_least("the flinch", flinch, 0.08);
        expect.at_most("the gap after it", after, 0.04);
        universe.remove(shot)?;

        let chest = universe.part(walker, "chest")?;
        universe.get_mut(walker)?.set_stance("pelvis.*", Stance::limp(), 0.1)?;
        run(&mut universe, 0.1)?;
        universe.get_mut(chest)?.apply_impulse([60.0, 0.0, 90.0])?;
        run(&mut universe, 2.4)?;
        let fallen = universe.get(walker)?;
        expect.at_most("its highest part", worst(fallen.parts().map(|it| it.position().y)), 0.5);
        expect.at_most("its energy", fallen.kinetic_energy(), 0.5);

        universe.get_mut(walker)?.set_stance("pelvis.*", Stance::kinematic(), 2.0)?;
        let [_, _, speed, jolt] = run(&mut universe, 2.0)?;
        expect.at_most("its speed on the way back", speed, 7.0);
        expect.at_most("the jolt to its pelvis", jolt, 4.0 * GRAVITY);
        run(&mut universe, 0.1)?;
        expect.at_most("the gap in the end", run(&mut universe, 1.0)?[0], 1e-4);
    }
    Ok(())
}

#[test]
fn it_gets_up_where_it_lies_however_it_has_tumbled() -> Result<()> {
    let mut expect = Expect::default();
    for (model, spin) in [(Model::Maximal, [9.0, 0.0, 0.0]), (Model::Reduced, [0.0, 7.0, 8.0])] {
        expect.case(model);
        let mut universe = awake()?;
        universe.add(ground())?;
        let walker = universe.add(person(model).at([0.0, 2.0, 0.0]).angular_velocity(spin))?;
        universe.run(2.5)?;
        let origin =
            Pose::new(universe.get(walker)?.position().with_y(0.0), DQuat::from_rotation_y(3.0));
        universe.get_mut(walker)?.play(&walk().origin(origin).fade(1.5))?;
        universe.get_mut(walker)?.set_stance("pelvis.*", Stance::limp(), 0.0)?;
        universe.get_mut(walker)?.set_stance("pelvis.*", Stance::kinematic(), 1.5)?;
        let spins = universe.record(2.0, |it| Ok(it.get(walker)?.angular_velocity().length()))?;
        expect.at_most("its spin", worst(spins), 6.0);
        let pose = universe.get(walker)?.pose();
        expect.vector(
            "its place",
            pose.position,
            origin.transform_point(dvec3(2.0, 1.0, 0.0)),
            1e-4,
        );
        expect.at_most("its tilt", angle_between(pose.rotation, origin.rotation), 1e-4);
    }
    Ok(())
}
