//! What cloths and solids touch.

use super::*;

fn both() -> [(&'static str, Object, f64); 2] {
    [("cloth", Object::dynamic(sheet(6)), 0.002), ("solid", jelly(), 0.2503)]
}

#[test]
fn they_stick_or_slide_on_a_slope_by_coulombs_law() -> Result<()> {
    let mut expect = Expect::default();
    for (name, object, height) in both() {
        for friction in [0.2, 0.5] {
            expect.case(format_args!("{name}, {friction}"));
            let (slope, angle) = (Slope::new(0.35), 0.35f64);
            let (mut universe, body) =
                slope.carry(object.clone(), height, Material::new().friction(friction))?;
            universe.run(2.0)?;
            let speeds = universe.record(2.0, |it| {
                it.get(body).map(|it| it.momentum().dot(slope.downhill()) / it.mass())
            })?;
            let expected = (GRAVITY * (angle.sin() - friction * angle.cos())).max(0.0);
            if expected > 0.0 {
                expect.percent("the acceleration", speeds[119] - speeds[59], expected, 2.0);
            } else {
                expect.at_most("the creep", universe.travel(body, 2.0)?.length(), 2e-4);
            }
        }
    }
    Ok(())
}

/// Each lies on the soft thing, which lies on the ground, in every Model.
#[test]
fn they_carry_every_model_and_pass_on_its_weight() -> Result<()> {
    let mut expect = Expect::default();
    let block = Part::new(Shape::cuboid([0.2, 0.1, 0.2])).mass(1.0);
    let pair = Object::dynamic(&block).part(
        "other",
        &block,
        Joint::hinge("root", [0.11, 0.0, 0.0], DVec3::Z).on_child([-0.11, 0.0, 0.0]),
    );
    for &model in Model::ALL {
        expect.case(model);
        let mut universe = Universe::new();
        let floor = universe.add(ground())?;
        let cushion = universe.add(jelly().at([0.0, 0.25, 0.0]))?;
        let load = universe.add(pair.clone().model(model).at([-0.11, 0.6, 0.0]))?;
        universe.run(3.0)?;
        expect.vector(
            "its centre",
            universe.get(load)?.center_of_mass(),
            dvec3(0.0, 0.546, 0.0),
            GIVE,
        );
        expect.vector_percent(
            "its support",
            universe.get(load)?.contact_force(),
            DVec3::Y * 2.0 * GRAVITY,
            1.0,
        );
        expect.vector_percent(
            "the floor's load",
            universe.get(floor)?.contact_force(),
            DVec3::Y * -14.5 * GRAVITY,
            1.0,
        );
        expect.that(
            "all sleeps",
            universe.get(load)?.is_asleep() && universe.get(cushion)?.is_asleep(),
        );
    }
    Ok(())
}

#[test]
fn every_collision_keeps_momentum_and_adds_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    let bar = Part::new(Shape::capsule(DVec3::X, 0.05, 0.3)).mass(0.5);
    let jointed = Object::dynamic(&bar).part(
        "other",
        &bar,
        Joint::ball("root", [0.2, 0.0, 0.0]).on_child([-0.2, 0.0, 0.0]),
    );
    let hull = Shape::hull([DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_ONE].map(|it| it * 0.1));
    let mut missiles = vec![
        ("pebble", ball(0.02).mass(0.01)),
        ("cube", Object::dynamic(Shape::cube(0.1)).rotation(DQuat::from_rotation_x(0.7))),
        ("cylinder", Object::dynamic(Shape::cylinder(DVec3::X, 0.05, 0.2))),
        ("hull", Object::dynamic(hull)),
        ("cloth", Object::dynamic(Cloth::grid([0.4, 0.4], [3, 3])).mass(0.1)),
        ("solid", Object::dynamic(Solid::cuboid([0.2; 3], [1; 3])).mass(1.0)),
    ];
    missiles.extend(Model::ALL.iter().map(|&model| (model.name(), jointed.clone().model(model))));
    for (target_name, target, _) in both() {
        for (name, missile) in &missiles {
            expect.case(format_args!("{name} at {target_name}"));
            let mut universe = weightless()?;
            let objects = universe.add_all([
                target.clone(),
                missile.clone().at([-0.05, 0.6, 0.03]).velocity([0.0, -4.0, 0.0]),
            ])?;
            let read = |it: &Universe| {
                Ok((
                    it.objects().map(|it| it.momentum()).sum::<DVec3>(),
                    it.objects().map(|it| it.kinetic_energy()).sum::<f64>(),
                ))
            };
            let (before, after) = (read(&universe)?, universe.record(0.4, read)?);
            expect.vector_percent("the momentum", after[23].0, before.0, 0.01);
            expect.at_most("the energy", worst(after.iter().map(|it| it.1)), before.1 * 1.001);
            let [target, missile] = [0, 1].map(|it| universe.get(objects[it]).unwrap());
            let share = target.mass() / (target.mass() + missile.mass());
            expect.at_least(
                "the momentum that it took",
                target.momentum().y / before.0.y,
                0.3 * share.min(0.5),
            );
        }
    }
    Ok(())
}

/// Each is smaller than a cell, so no vertex could stop it.
#[test]
fn a_cloth_is_not_pierced_by_what_is_small_sharp_or_fast() -> Result<()> {
    let mut expect = Expect::default();
    for speed in [0.0, 5.0, 30.0] {
        expect.case(speed);
        let mut universe = awake()?;
        let net = sheet(4).pin_where(|it| it.x.abs() == 0.5 || it.z.abs() == 0.5);
        universe.add(Object::dynamic(net))?;
        let pebble = universe
            .add(ball(0.02).mass(0.02).at([0.08, 0.3, 0.05]).velocity([0.0, -speed, 0.0]))?;
        let heights = universe.record(0.4, |it| Ok(it.get(pebble)?.position().y.min(0.0)))?;
        expect.at_most("the pebble's depth", worst(heights), 0.25);
    }
    let tip = [
        dvec3(0.0, 0.3, 0.0),
        dvec3(0.05, 0.0, 0.0),
        dvec3(-0.03, 0.0, 0.04),
        dvec3(-0.03, 0.0, -0.04),
    ];
    for (name, spike) in [
        ("hull", Shape::hull(tip)),
        ("mesh", Shape::mesh(tip, [[0, 2, 1], [0, 3, 2], [0, 1, 3]])),
        ("post", Shape::cylinder(DVec3::Y, 0.02, 0.6)),
    ] {
        expect.case(name);
        let mut universe = awake()?;
        universe.add(Object::fixed(spike).friction(1.0).at([0.02, 0.0, 0.03]))?;
        let cloth = universe.add(Object::dynamic(sheet(8)).friction(1.0).at([0.0, 0.5, 0.0]))?;
        universe.run(2.0)?;
        expect.at_least(
            "the cloth's top",
            universe.get(cloth)?.vertices().map(|it| it.y).fold(-9.0, f64::max),
            0.25,
        );
    }
    Ok(())
}

#[test]
fn they_slide_over_a_mesh_and_never_fall_through_it() -> Result<()> {
    let mut expect = Expect::default();
    for (name, object, height) in both() {
        expect.case(name);
        let mut universe = awake()?;
        universe.add(
            Object::fixed(Shape::height_field([0.0; 41 * 41], 41, 41, [12.0, 12.0])).friction(0.0),
        )?;
        let body = universe
            .add(object.friction(0.0).at([-3.0, height + 0.5, 0.0]).velocity([3.0, -5.0, 1.0]))?;
        let depths = universe.record(1.5, |it| Ok(lowest(it, body)?.min(0.0)))?;
        expect.at_most("the depth", worst(depths), 0.0);
        let body = universe.get(body)?;
        expect.vector_percent(
            "the level velocity",
            body.momentum().with_y(0.0) / body.mass(),
            dvec3(3.0, 0.0, 1.0),
            0.5,
        );
    }
    Ok(())
}

#[test]
fn a_solid_that_strikes_a_ridge_or_a_valley_stays_over_it() -> Result<()> {
    let mut expect = Expect::default();
    for (slope, speed) in [(0.4, 5.0), (-0.4, 5.0), (0.4, 15.0), (-0.4, 15.0)] {
        expect.case(format_args!("a slope of {slope}, at {speed} m/s"));
        let mut universe = awake()?;
        let corners =
            [-9.0, 0.0, 9.0f64].map(|x| [-9.0, 9.0].map(|z| dvec3(x, slope * x.abs(), z)));
        let faces = [[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]];
        universe.add(Object::fixed(Shape::mesh(corners.concat(), faces)))?;
        let solid = universe.add(jelly().at([0.07, 0.6, 0.0]).velocity([0.0, -speed, 0.0]))?;
        let depths = universe.record(0.5, |it| {
            Ok(worst(it.get(solid)?.vertices().map(|it| (it.y - slope * it.x.abs()).min(0.0))))
        })?;
        expect.at_most("the depth", worst(depths), 0.0);
    }
    Ok(())
}

#[test]
fn a_stiff_beam_that_lands_on_its_end_gains_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for (modulus, tilt) in [(1e7, 0.3), (1e9, 0.3), (1e9, 1.0)] {
        expect.case(format_args!("{modulus} Pa, at {tilt} rad"));
        let mut universe = awake()?;
        universe.add(ground())?;
        let beam = Solid::cuboid([1.0, 0.05, 0.05], [5, 1, 1]).young_modulus(modulus);
        let beam = Object::dynamic(beam).rotation(DQuat::from_rotation_z(tilt)).at([0.0, 0.8, 0.0]);
        let beam = universe.add(beam)?;
        let heads = universe.record(1.0, |it| {
            let beam = it.get(beam)?;
            Ok(beam.center_of_mass().y + beam.kinetic_energy() / (beam.mass() * GRAVITY))
        })?;
        expect.at_most("its energy, as a height", worst(heads), 0.801);
    }
    Ok(())
}

#[test]
fn a_cloth_lies_on_itself_and_on_another() -> Result<()> {
    let mut expect = Expect::default();
    // A strip that starts folded in half, with 20 cm between the halves, and has no stiffness to open it.
    let profile = |at: u32| match at {
        0..8 => (0.8 - 0.1 * f64::from(at), 0.002),
        8..11 => (0.0, 0.002 + 0.1 * f64::from(at - 8)),
        _ => (0.1 * f64::from(at - 10), 0.202),
    };
    let points = (0..19).flat_map(|at| {
        (0..6).map(move |z| dvec3(profile(at).0, profile(at).1, 0.1 * f64::from(z)))
    });
    let cells = (0..18 * 6)
        .filter(|it| it % 6 < 5)
        .flat_map(|it| [[it, it + 1, it + 7], [it, it + 7, it + 6]]);
    let strip = Object::dynamic(Cloth::mesh(points, cells).bending_stiffness(0.0));
    for self_collision in [true, false] {
        let mut universe = Universe::new();
        universe.add(ground())?;
        let strip = universe.add(strip.clone().self_collision(self_collision))?;
        universe.run(1.5)?;
        let height = vertices(&universe, strip)?[14 * 6 + 2].y;
        expect.that(
            &format!("the upper half, at {height}, is held up only by the lower"),
            (height > 0.03) == self_collision,
        );
    }

    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::sphere(0.25)))?;
    let layers = [0.0, 1.0].map(|it| {
        Object::dynamic(sheet(10)).rotation(DQuat::from_rotation_y(0.6 * it)).at([
            0.0,
            0.3 + 0.1 * it,
            0.0,
        ])
    });
    let layers = universe.add_all(layers)?;
    universe.run(2.0)?;
    expect.at_least("the upper one's middle", vertices(&universe, layers[1])?[60].y, 0.256);
    Ok(())
}

#[test]
fn friction_holds_a_box_on_a_cushion_that_is_tilted() -> Result<()> {
    let mut expect = Expect::default();
    for friction in [0.1, 0.6] {
        expect.case(friction);
        let mut universe = awake()?;
        universe.set_gravity([2.0, -GRAVITY, 0.0])?;
        let mat = Solid::cuboid([3.0, 0.2, 0.6], [6, 1, 2])
            .young_modulus(1e6)
            .pin_where(|it| it.y == -0.1);
        universe.add(Object::dynamic(mat).friction(friction))?;
        let tile = universe.add(tile().mass(2.0).friction(friction).at([-1.0, 0.151, 0.0]))?;
        universe.run(0.5)?;
        let (sliding, speed) =
            ((2.0 - friction * GRAVITY).max(0.0), universe.get(tile)?.velocity().x);
        let way = universe.travel(tile, 1.0)?.x;
        expect.near("the way", way, speed + sliding / 2.0, 0.03 * sliding + 2e-4);
    }
    Ok(())
}

#[test]
fn their_contacts_send_events_and_go_through_hooks() -> Result<()> {
    struct Belt(ShapeHandle);

    impl ContactHook for Belt {
        fn adjust(&self, contact: &mut ContactEdit) {
            contact.set_surface_velocity(self.0, DVec3::X).unwrap();
        }
    }

    let mut expect = Expect::default();
    for (name, object, height) in both() {
        expect.case(name);
        let mut universe = Universe::new();
        let floor = universe
            .add(Object::fixed(Shape::half_space(DVec3::Y).contact_events(true).hooks(true)))?;
        let belt = Belt(universe.get(floor)?.root().shapes().next().unwrap().handle());
        let body = universe.add(object.at([0.0, height + 0.01, 0.0]))?;
        let mut events = Vec::new();
        for _ in 0..300 {
            universe.step_with(&belt)?;
            events.extend(universe.events().map(|it| it.kind));
        }
        assert_eq!(events, [EventKind::ContactBegan], "{name}");
        expect.near(
            "its speed",
            universe.get(body)?.momentum().x / universe.get(body)?.mass(),
            1.0,
            0.01,
        );
    }
    Ok(())
}

#[test]
fn a_solid_stands_on_another_that_it_starts_in_touch_with() -> Result<()> {
    let mut expect = Expect::default();
    for gap in [0.01, 0.0, -0.005] {
        expect.case(gap);
        let mut universe = Universe::new();
        universe.add(ground())?;
        let cube = Object::dynamic(Solid::cuboid([0.5; 3], [1; 3])).density(200.0);
        let cubes = universe
            .add_all([cube.clone().at([0.0, 0.25, 0.0]), cube.at([0.1, 0.75 + gap, 0.05])])?;
        universe.run(2.0)?;
        expect.near("the height", universe.get(cubes[1])?.center_of_mass().y, 0.74, 0.02);
    }
    Ok(())
}

#[test]
fn a_thin_rope_that_is_dropped_on_a_solid_stays_out_of_it() -> Result<()> {
    let mut expect = Expect::default();
    for (height, radius, z) in
        [(1.0, 0.01, 0.06), (1.5, 0.005, 0.13), (2.5, 0.02, -0.21), (5.0, 0.01, 0.02)]
    {
        expect.case(format_args!("{radius} m thick, from {height} m"));
        let mut universe = awake()?;
        universe.add(ground())?;
        let block = Object::dynamic(Solid::cuboid([1.0, 0.5, 1.0], [2, 1, 2]));
        universe.add(block.mass(10.0).at([0.0, 0.25, 0.0]))?;
        let rope = Rope::between([-0.4, height, z], [0.4, height, z]).radius(radius);
        let rope = universe.add(Object::rope(rope.segments(10).mass(0.1)))?;
        let depths = universe.record(1.5, |it| {
            let joints = it.get(rope)?.parts().map(|it| it.position());
            Ok(worst(
                joints.map(|it| (0.5 - it.x.abs()).min(0.5 - it.z.abs()).min(0.5 - it.y).max(0.0)),
            ))
        })?;
        expect.at_most("its depth", worst(depths), 0.03);
    }
    Ok(())
}
