//! Cloths and solids through switches, edits, Systems and snapshots.

use super::*;

/// A cloth on a cord falls over a solid and a ball, in gusts.
fn busy() -> Result<(Universe, [ObjectHandle; 3])> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    universe.add(s2api::Fluid::wind([1.0, 0.0, 0.0]).gusts(1.0, 1.0))?;
    let cloth = universe.add(Object::dynamic(sheet(6)).at([0.1, 0.7, 0.0]))?;
    let stiff =
        Object::dynamic(Solid::cuboid([0.4; 3], [1; 3]).young_modulus(1e7)).at([0.0, 0.25, 0.0]);
    let (solid, ball) = (universe.add(stiff)?, universe.add(ball(0.1).at([0.4, 0.3, 0.1]))?);
    let ends = [Connector::point(World, [0.6, 1.2, 0.5]), Connector::point(cloth, [0.5, 0.0, 0.5])];
    let [peg, corner] = ends;
    universe.add(Constraint::rope(peg, corner, 0.6))?;
    Ok((universe, [cloth, solid, ball]))
}

#[test]
fn they_give_the_same_bits_on_any_threads_or_width_and_after_any_restore() -> Result<()> {
    let (mut universe, [cloth, ..]) = busy()?;
    universe.step_n(25)?;
    let saved = universe.save()?;
    let finish = |universe: &mut Universe| universe.step_n(25).map(|()| universe.state_hash());
    let (expected, bytes) = (finish(&mut universe)?, saved.to_bytes()?);
    let end = vertices(&universe, cloth)?;
    universe.restore(&saved)?;
    assert_eq!(finish(&mut universe)?, expected);
    for (threads, bits) in [(1, 128), (3, 256), (2, 512)] {
        let mut other = Universe::new();
        other.set_thread_pool(ThreadPool::new(threads)?);
        other.restore(&Snapshot::from_bytes(&bytes, &UserCode::new())?)?;
        other.limit_simd_width(Some(bits))?;
        assert_eq!(finish(&mut other)?, expected);
    }

    universe.restore(&saved)?;
    let (middle, kept) = (vertices(&universe, cloth)?, universe.save_objects([cloth])?);
    let mut rebuilt = Universe::new();
    rebuilt.restore(&Snapshot::from_portable_bytes(&bytes, &UserCode::new())?)?;
    let apart = |a: &[DVec3], b: &[DVec3]| worst(a.iter().zip(b).map(|(a, b)| a.distance(*b)));
    assert!(apart(&vertices(&rebuilt, cloth)?, &middle) < 1e-12);
    finish(&mut rebuilt)?;
    assert!(apart(&vertices(&rebuilt, cloth)?, &end) < 0.1);
    finish(&mut universe)?;
    universe.restore_objects(&kept)?;
    assert!(apart(&vertices(&universe, cloth)?, &middle) < 1e-12);
    Ok(())
}

#[test]
fn a_switch_keeps_their_form_and_momenta_and_reports_the_energy() -> Result<()> {
    let mut expect = Expect::default();
    for object in [Object::dynamic(sheet(5)), jelly()] {
        let mut universe = weightless()?;
        let body = universe.add(object.angular_velocity([0.0, 1.0, 2.0]))?;
        let mass = universe.get(body)?.mass();
        for model in [Model::Rigid, Model::Deformable, Model::Reduced, Model::Deformable] {
            expect.case(model);
            let point = vertices(&universe, body)?[0];
            universe.get_mut(body)?.apply_impulse_at(DVec3::ONE * 0.02 * mass, point)?;
            universe.step_n(2)?;
            let read = |it: &Universe| {
                it.get(body).map(|it| (it.momentum(), it.angular_momentum(), it.kinetic_energy()))
            };
            let (before, form) = (read(&universe)?, vertices(&universe, body)?);
            universe.switch(body, model)?;
            let after = read(&universe)?;
            expect.vector_percent("the momentum", after.0, before.0, 1e-8);
            expect.vector_percent("the angular momentum", after.1, before.1, 1e-8);
            expect.at_most(
                "a vertex's move",
                worst(vertices(&universe, body)?.iter().zip(&form).map(|(a, b)| a.distance(*b))),
                1e-12,
            );
            universe.step()?;
            let reported = universe.switches().next().map_or(f64::NAN, |it| it.energy_change);
            expect.near("the report", reported, after.2 - before.2, 1e-9);
            let is_lump = model != Model::Deformable;
            expect.that(
                "a lump has less energy, and six DOF",
                !is_lump || (reported < 0.0 && universe.get(body)?.dof() == 6),
            );
            let now = vertices(&universe, body)?;
            let change = now[0].distance(now[20]) - form[0].distance(form[20]);
            expect.that("only a lump keeps its form", (change.abs() < 1e-12) == is_lump);
        }
    }
    Ok(())
}

#[test]
fn a_lump_keeps_its_constraints_its_pins_and_its_place_on_the_ground() -> Result<()> {
    let (mut universe, objects @ [cloth, solid, _]) = busy()?;
    let flag = universe.add(Object::dynamic(sheet(3).pin([0, 3])).at([5.0, 2.0, 0.0]))?;
    let mut expect = Expect::default();
    for model in
        [Model::Deformable, Model::Rigid, Model::Deformable, Model::Particle, Model::Deformable]
    {
        expect.case(model);
        [cloth, solid, flag].into_iter().try_for_each(|it| universe.switch(it, model))?;
        universe.run(0.7)?;
        expect.at_most(
            "the cord",
            vertices(&universe, cloth)?[48].distance(dvec3(0.6, 1.2, 0.5)),
            0.6 + GIVE,
        );
        expect.near("the solid's underside", lowest(&universe, solid)?, 0.0, GIVE);
        expect.vector("the pin", vertices(&universe, flag)?[0], dvec3(4.5, 2.0, -0.5), 1e-9);
    }
    objects.into_iter().try_for_each(|it| universe.remove(it))?;
    universe.step()
}

#[test]
fn queries_see_their_present_form() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::sphere(0.2).filter(Filter::ALL)))?;
    let cloth = universe.add(Object::dynamic(sheet(10)).at([0.0, 0.25, 0.0]))?;
    universe.run(1.0)?;
    universe.get_mut(cloth)?.set_position([3.0, 0.0, 0.0])?;
    for vertex in vertices(&universe, cloth)? {
        let nearest = universe.query().nearest_point(vertex, 0.1)?.expect("it is on the cloth");
        assert!(nearest.distance < 1e-9, "{vertex}");
    }
    Ok(())
}

#[test]
fn they_meet_what_is_in_another_system_under_any_scheme() -> Result<()> {
    let mut expect = Expect::default();
    let fine = System::new().time_step(1e-3).precision(Precision::F64);
    for (name, system) in [
        ("fine", fine.clone()),
        ("positions", System::new().scheme(Scheme::Positions)),
        ("forces", fine.scheme(Scheme::Forces)),
        ("each substep", System::new().detection(Detection::EachSubstep)),
        ("seldom", System::new().detection(Detection::Every(3))),
    ] {
        for (soft_is_there, interaction) in
            [(true, Interaction::Adopt), (false, Interaction::Exchange)]
        {
            expect.case(format_args!("{name}, {interaction:?}"));
            let mut universe = Universe::new();
            let (here, there) = (universe.default_system(), universe.add_system(system.clone())?);
            universe.set_interaction(here, there, interaction)?;
            let [soft, rigid] = if soft_is_there { [there, here] } else { [here, there] };
            let hammock = universe.add(Object::dynamic(sheet(4).damping(10.0)).system(soft))?;
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            let ties = universe
                .add_all(corners.map(|(x, z)| Constraint::ball(World, hammock).at([x, 0.0, z])))?;
            let load = universe
                .add(tile().mass(0.5).damping(3.0, 3.0).system(rigid).at([0.0, 0.1, 0.0]))?;
            universe.run(2.0)?;
            let force: DVec3 = ties.iter().map(|&tie| universe.get(tie).unwrap().force()).sum();
            expect.vector_percent("the force", force, DVec3::Y * 0.75 * GRAVITY, 3.0);
            expect.near("the height", universe.get(load)?.position().y, -0.05, 0.1);
        }
    }
    Ok(())
}

#[test]
fn what_is_wrong_with_one_is_named() -> Result<()> {
    let mut universe = Universe::new();
    let line = [DVec3::ZERO, DVec3::X, DVec3::X * 2.0, DVec3::Y];
    let hinge = Joint::hinge("root", DVec3::X, DVec3::Z);
    for (object, kind, words) in [
        (Object::dynamic(Cloth::grid([1.0, f64::NAN], [2, 2])), ErrorKind::BadNumber, "the depth"),
        (Object::dynamic(sheet(0)), ErrorKind::BadNumber, "cells"),
        (Object::dynamic(sheet(u32::MAX)), ErrorKind::TooLarge, "triangles"),
        (Object::dynamic(sheet(2).pin([9])), ErrorKind::BadGeometry, "vertex 9"),
        (Object::dynamic(sheet(2).thickness(0.0)), ErrorKind::BadNumber, "thickness"),
        (
            Object::dynamic(Cloth::mesh(line, [[0, 1, 3], [0, 1, 2]])),
            ErrorKind::BadGeometry,
            "cell 1 is flat",
        ),
        (
            Object::dynamic(Cloth::mesh(line, [[0, 1, 3]])),
            ErrorKind::BadGeometry,
            "vertex 2 is in no cell",
        ),
        (Object::dynamic(Solid::tetrahedra(line, [[0, 1, 2, 3]])), ErrorKind::BadGeometry, "flat"),
        (
            Object::dynamic(Solid::tetrahedra(line, [[0, 1, 2, 4]])),
            ErrorKind::BadGeometry,
            "vertex 4",
        ),
        (Object::dynamic(Solid::cuboid([1.0; 3], [100; 3])), ErrorKind::TooLarge, "tetrahedra"),
        (Object::dynamic(Solid::ring(1.0, 2.0, 1.0, [7, 1, 1])), ErrorKind::BadNumber, "even"),
        (
            Object::dynamic(Solid::cuboid([1.0; 3], [1; 3]).poisson_ratio(0.5)),
            ErrorKind::BadNumber,
            "Poisson",
        ),
        (Object::dynamic(Shape::from(sheet(2)).scale([2.0; 3])), ErrorKind::Mismatch, "scaled"),
        (
            Object::dynamic(Part::new(sheet(2)).shape(Shape::cube(1.0))),
            ErrorKind::Mismatch,
            "one shape",
        ),
        (
            Object::dynamic(Shape::cube(1.0)).part("flag", sheet(2), hinge),
            ErrorKind::Mismatch,
            "`flag`",
        ),
    ] {
        let error = universe.add(object).expect_err(words);
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
    let cloth = universe.add(Object::dynamic(sheet(2)).mass(1.0))?;
    let shape = universe.get(cloth)?.root().shapes().next().unwrap().handle();
    assert!(
        universe.remove(shape).is_err()
            && universe.get_mut(shape)?.replace(Shape::cube(1.0)).is_err()
    );
    assert!(universe.get_mut(cloth)?.add_shape(Shape::cube(1.0)).is_err());
    let weight = universe.add(ball(0.1).at([0.5, 0.0, 0.5]))?;
    universe.add(Constraint::ball(cloth, weight).at([0.5, 0.0, 0.5]))?;
    for pair in [[cloth, weight], [weight, cloth]] {
        assert_eq!(universe.merge(pair, Model::Maximal).unwrap_err().kind(), ErrorKind::Mismatch);
    }
    universe.remove(weight)?;

    // One that is blown up is named, and stays whole.
    universe.get_mut(cloth)?.apply_force_at([1e18, 0.0, 0.0], [0.5, 0.0, 0.5])?;
    assert_eq!(universe.step().unwrap_err().objects(), [cloth]);
    universe.step()?;
    assert!(stretch(&vertices(&universe, cloth)?) < 0.01);
    Ok(())
}

#[test]
fn a_scene_file_describes_each_kind_as_code_does() -> Result<()> {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let flag = Cloth::grid([1.0, 2.0], [2, 3])
        .thickness(0.01)
        .stretch_stiffness(50.0)
        .shear_stiffness(5.0);
    let flag = flag.bending_stiffness(0.1).damping(2.0).tolerance(0.001).pin([0, 1, 2, 11]);
    let block =
        Solid::cuboid([1.0, 2.0, 3.0], [1, 1, 2]).young_modulus(5e4).poisson_ratio(0.2).pin([0]);
    let all: [(&str, Shape); 6] = [
        (
            "Cloth(size: (1, 2), cells: (2, 3), thickness: 0.01, stretch_stiffness: 50, shear_stiffness: 5,
                bending_stiffness: 0.1, damping: 2, tolerance: 0.001, pin: [11], pin_within: [(-1, -1, -2), (1, 1, -0.9)])",
            flag.into(),
        ),
        ("ClothMesh(vertices: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], triangles: [(0, 1, 2)])", Cloth::mesh(corners[..3].to_vec(), [[0, 1, 2]]).into()),
        ("SolidCuboid(size: (1, 2, 3), cells: (1, 1, 2), young_modulus: 5e4, poisson_ratio: 0.2, pin: [0])", block.into()),
        ("SolidCylinder(radius: 1, length: 2, cells: (2, 1))", Solid::cylinder(1.0, 2.0, [2, 1]).into()),
        ("SolidRing(inner: 1, outer: 2, width: 1, cells: (6, 1, 1))", Solid::ring(1.0, 2.0, 1.0, [6, 1, 1]).into()),
        (
            "(geometry: SolidMesh(vertices: [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], tetrahedra: [(0, 1, 2, 3)]))",
            Solid::tetrahedra(corners, [[0, 1, 2, 3]]).into(),
        ),
    ];
    let read = |shape: &str| {
        s2api::scene::Scene::parse(&format!("(version: 1, objects: [(shape: {shape})])"), ".")?
            .build()
    };
    for (text, shape) in all {
        let (mut written, mut coded) = (read(text)?, Universe::new());
        coded.add(Object::dynamic(shape))?;
        written.step_n(5)?;
        coded.step_n(5)?;
        assert_eq!(written.state_hash(), coded.state_hash(), "{text}");
    }
    let error = read("Cloth(size: (1, 2), cells: (2, 3), pin: [12])").unwrap_err().to_string();
    assert!(error.contains("vertex 12") && error.contains(":1:"), "{error}");
    Ok(())
}
