//! Long runs of random edits among steps, checked against brute force and against a twin.

use super::*;
use cold::query;
use s2api::{ShapeRef, simd_widths};
use std::collections::HashSet;

#[derive(Clone)]
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed >> 32) as usize % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.below(1 << 20) as f64 / f64::from(1 << 20)
    }

    fn among<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn vector(&mut self, size: f64) -> DVec3 {
        [(); 3].map(|()| self.between(-size, size)).into()
    }

    fn pose(&mut self) -> Pose {
        let rotation = s2math::rotation::from_vector(self.vector(2.0));
        let position = self.vector(1.2) + DVec3::Y * 1.4;
        Pose::new(position, if self.one_in(2) { rotation } else { DQuat::IDENTITY })
    }

    fn filter(&mut self) -> Filter {
        self.of(&[
            Filter::ALL,
            Filter::ALL,
            Filter::new(1, 1),
            Filter::new(2, 2),
            Filter::new(0, 0),
        ])
    }

    fn role(&mut self) -> Role {
        self.of(&[Role::Solid, Role::Solid, Role::Sensor, Role::QueryOnly])
    }

    fn shape(&mut self) -> Shape {
        let size = self.between(0.1, 0.5);
        let shape = match self.below(7) {
            0 => Shape::sphere(size),
            1 => Shape::capsule(DVec3::X, size / 2.0, size),
            2 => Shape::cylinder(DVec3::Y, size, size),
            3 => Shape::hull([(); 9].map(|()| self.vector(size))),
            4 => Shape::compound(
                [(); 3]
                    .map(|()| (self.vector(size), Geometry::cuboid(DVec3::splat(size)).unwrap())),
            ),
            _ => Shape::cuboid([2.0 * size, size, 3.0 * size]),
        };
        let material = Material::new().restitution(self.of(&[0.0, 0.0, 0.6]));
        shape.material(material.rolling_resistance(0.02)).contact_events(true).hooks(self.one_in(6))
    }

    fn prescription(&mut self) -> Option<Prescription> {
        let (value, cap) = (self.between(-1.0, 1.0), self.of(&[50.0, 5e3]));
        let sway = Keyframes::cubic([(0.0, 0.0), (1.0, value), (2.0, 0.0)]).looping();
        let all = [
            Prescription::position(value),
            Prescription::velocity(value),
            Prescription::curve(sway),
        ];
        self.among(all).filter(|_| !self.one_in(4)).map(|it| it.cap(cap).ease(0.3))
    }

    fn motion(&mut self) -> Motion {
        self.of(&[Motion::Dynamic, Motion::Dynamic, Motion::Kinematic, Motion::Fixed])
    }
}

fn edit_object(universe: &mut Universe, object: ObjectHandle, dice: &mut Dice) -> Outcome {
    let mut it = universe.get_mut(object)?;
    match dice.below(20) {
        0 => it.set_pose(dice.pose())?,
        1 => it.set_position(it.read().position() + dice.vector(0.05))?,
        2 => it.set_velocity(dice.vector(1.0) * dice.of(&[0.0, 1.0, 30.0]))?,
        3 => it.set_angular_velocity(dice.vector(1.0) * dice.of(&[0.0, 1.0, 30.0]))?,
        4 => it.set_target(it.read().position() + dice.vector(0.1))?,
        5 => it.apply_force_at(dice.vector(1e3), dice.vector(1.0))?,
        6 => it.apply_impulse(dice.vector(10.0))?,
        7 => it.set_motion(dice.motion())?,
        8 => it.set_enabled(!dice.one_in(3))?,
        9 => it.set_mass(dice.between(5.0, 100.0))?,
        10 => it.set_filter(dice.filter()),
        11 => it.lock_rotation([(); 3].map(|()| dice.one_in(3))),
        12 => it.lock_translation([(); 3].map(|()| dice.one_in(5))),
        13 => it.set_self_collision(dice.one_in(2)),
        14 => it.set_continuous(dice.one_in(2)),
        15 => it.set_fixed_base(dice.one_in(3))?,
        16 => _ = it.add_shape(dice.shape().at(dice.vector(0.4)).role(dice.role()))?,
        17 => universe.switch(object, dice.of(Model::ALL))?,
        18 => {
            let dof = dice.of(&["root.x", "root.turn_y", "root.turn_z", "base.z", "elbow"]);
            it.set_prescription(dof, dice.prescription())?;
        }
        _ => universe.remove(object)?,
    }
    Ok(())
}

fn edit_shape(universe: &mut Universe, shape: ShapeHandle, dice: &mut Dice) -> Outcome {
    let mut it = universe.get_mut(shape)?;
    match dice.below(7) {
        0 => it.replace(dice.shape())?,
        1 => it.set_local_pose(dice.vector(0.4))?,
        2 => it.scale(DVec3::splat(dice.between(0.5, 1.5)))?,
        3 => it.set_role(dice.role())?,
        4 => it.set_filter(dice.filter()),
        5 => it.set_hooks(dice.one_in(2)),
        _ => universe.remove(shape)?,
    }
    Ok(())
}

fn edit_constraint(universe: &mut Universe, joint: ConstraintHandle, dice: &mut Dice) -> Outcome {
    let mut it = universe.get_mut(joint)?;
    match dice.below(7) {
        0 => it.set_limits(dice.between(-1.0, 0.0), dice.between(0.1, 2.0))?,
        1 => it.set_spring(dice.between(0.0, 1e3))?,
        2 => it.set_motor(Motor::velocity(dice.of(&[0.0, 1.0]), 50.0))?,
        3 => it.set_collide(dice.one_in(2)),
        4 => {
            it.set_softness(Softness::new().linear(dice.of(&[1e4, f64::INFINITY]), 100.0))?;
            it.set_armature(dice.of(&[0.0, 0.5]))?;
            it.set_prescription("angle", dice.prescription())?;
        }
        _ => universe.remove(joint)?,
    }
    Ok(())
}

fn join(universe: &mut Universe, [a, b]: [ObjectHandle; 2], dice: &mut Dice) -> Outcome {
    let sources = [(); 2].map(|()| dice.among(universe.constraints().map(|it| it.handle())));
    let place = universe.get(b)?.position() - universe.get(a)?.position();
    let ring = Curve::closed_spline([place, place + DVec3::X, place + DVec3::Z])?;
    let ripples =
        Shape::height_field([(); 16].map(|()| dice.between(0.0, 0.3)).to_vec(), 4, 4, [5.0; 2]);
    let [left, right] = [(); 2].map(|()| Connector::point(World, dice.pose().position));
    let constraint = match dice.below(16) {
        6 => Constraint::screw(a, b, 0.5),
        7 => Constraint::six_axis(a, b).limits(-0.2, 0.2),
        8 => Constraint::point_on_curve(Connector::curve(a, &ring), b),
        9 => Constraint::rail(Connector::curve(a, &ring), b),
        10 => Constraint::point_on_surface(Connector::surface(a, ripples), b),
        11 => Constraint::rolling_ball(Connector::plane(a, DVec3::ZERO, DVec3::Y), b, 0.3),
        12 => Constraint::pulley(a, left, right, b, 2.0).breaks_at(2e3),
        13 | 14 => {
            let [Some(first), Some(second)] = sources else { return Ok(()) };
            Constraint::coupling([(first, 1.0), (second, -0.5)], None)
        }
        0 => Constraint::ball(a, b),
        1 => Constraint::hinge(a, b),
        2 => Constraint::slider(a, b),
        3 => Constraint::fixed(a, b),
        4 => Constraint::hinge(World, b).at(dice.pose().position),
        _ => Constraint::distance(a, b),
    };
    universe.add(constraint).map(drop)
}

fn edit_settings(universe: &mut Universe, dice: &mut Dice) -> Outcome {
    let system = dice.among(universe.systems().map(|it| it.handle())).expect("there is a default");
    let solver = dice.of(&[Solver::Auto, Solver::Auto, Solver::Iterative, Solver::Direct]);
    match dice.below(14) {
        9 => universe.get_mut(system)?.set_integrator(dice.of(&[
            Integrator::Euler,
            Integrator::Verlet,
            Integrator::Implicit,
            Integrator::Rk4,
        ]))?,
        10 => universe.get_mut(system)?.set_constraint_solver(solver)?,
        11 => universe.get_mut(system)?.set_contact_solver(solver)?,
        12 => universe
            .get_mut(system)?
            .set_impacts(dice.of(&[Impacts::Simultaneous, Impacts::Propagating]))?,
        13 => universe.get_mut(system)?.set_substeps(dice.of(&[0, 2, 4, 5]))?,
        7 => universe.get_mut(system)?.set_scheme(dice.of(&[
            Scheme::Impulses,
            Scheme::Forces,
            Scheme::Positions,
        ]))?,
        8 => {
            let steps = Detection::Every(dice.of(&[0, 1, 3]));
            universe.get_mut(system)?.set_detection(dice.of(&[
                Detection::EachSubstep,
                Detection::EachStep,
                steps,
            ]))?;
        }
        6 => universe.set_length_scale(dice.of(&[0.5, 1.0, 2.0, f64::NAN]))?,
        4 => universe.set_plane(dice.of(&[None, None, Some(Plane::XY), Some(Plane::XZ)])),
        5 => {
            let fate = dice.of(&[Fate::Report, Fate::Disable, Fate::Remove, Fate::Wrap]);
            let bounds = Bounds::new(DVec3::splat(dice.between(-4.0, -1.0)), [3.0; 3]);
            universe.set_bounds(dice.of(&[None, Some(bounds.fate(fate))]))?;
        }
        0 => universe.set_gravity(DVec3::Y * -dice.between(3.0, 15.0))?,
        1 => universe.allow_sleep(!dice.one_in(4)),
        2 => universe.get_mut(system)?.set_time_step(1.0 / dice.of(&[30.0, 60.0, 240.0]))?,
        _ => universe.get_mut(system)?.set_precision(dice.of(&[Precision::F32, Precision::F64]))?,
    }
    Ok(())
}

fn edit_systems(universe: &mut Universe, dice: &mut Dice) -> Outcome {
    let systems: Vec<_> = universe.systems().map(|it| it.handle()).collect();
    let (a, b) = (dice.of(&systems), dice.of(&systems));
    let object = dice.among(universe.objects().map(|it| it.handle()).skip(1));
    match (dice.below(16), object) {
        (0..3, _) if systems.len() < 4 => {
            let system = System::new().time_step(1.0 / dice.of(&[50.0, 60.0, 144.0, 400.0]));
            universe.add_system(system.precision(dice.of(&[Precision::F32, Precision::F64])))?;
        }
        (3..6, _) => {
            let policies = [
                Interaction::Adopt,
                Interaction::Exchange,
                Interaction::Exchange,
                Interaction::OneWay(a),
                Interaction::Ignore,
            ];
            universe.set_interaction(a, b, dice.of(&policies))?;
        }
        (6, _) => universe.get_mut(a)?.set_enabled(!dice.one_in(3)),
        (7, _) if dice.one_in(2) => universe.remove(a)?,
        (8, _) => {
            let bounds = s2api::Aabb::from_center(dice.vector(1.0), DVec3::ONE);
            universe.get_mut(a)?.set_region(dice.one_in(2).then_some((bounds, 0.1)))?;
        }
        (9, _) => universe.get_mut(a)?.set_models([dice.of(Model::ALL), Model::Rigid])?,
        (10, Some(object)) => universe.transfer_group(object, a)?,
        (11, _) => {
            // It edits in mid-step, while bodies are adopted or lent.
            let mut own = Dice(dice.0);
            universe.add_system_controller(a, "meddler", move |tick: &mut Tick| {
                let objects = tick.objects().map(|it| it.handle()).skip(1);
                let Some(object) = own.one_in(100).then(|| own.among(objects)).flatten() else {
                    return Ok(());
                };
                _ = match own.below(5) {
                    0 => tick.remove(object),
                    1 => tick.switch(object, own.of(Model::ALL)),
                    2 => tick.transfer(object, b),
                    3 => tick.get_mut(object)?.set_pose(own.pose()),
                    _ => tick
                        .get_mut(b)
                        .and_then(|mut it| it.set_time_step(own.between(0.004, 0.02))),
                };
                Ok(())
            })?;
        }
        (_, Some(object)) => universe.transfer(object, a)?,
        _ => {}
    }
    Ok(())
}

fn edit(universe: &mut Universe, dice: &mut Dice) -> Outcome {
    let loose = || universe.objects().filter(|it| it.name() != "ground");
    let objects = [(); 2].map(|()| dice.among(loose().map(|it| it.handle())));
    let shape = dice.among(loose().flat_map(|it| it.root().shapes()).map(|it| it.handle()));
    let joint = dice.among(universe.constraints().map(|it| it.handle()));
    match (dice.below(26), objects, shape, joint) {
        (0..10, [Some(object), _], ..) => edit_object(universe, object, dice),
        (10..14, _, Some(shape), _) => edit_shape(universe, shape, dice),
        (14, [Some(a), Some(b)], ..) => join(universe, [a, b], dice),
        (15..17, .., Some(joint)) => edit_constraint(universe, joint, dice),
        (17 | 24 | 25, ..) => edit_settings(universe, dice),
        (18, ..) => universe.add(arm().pose(dice.pose())).map(drop),
        (19, ..) => {
            let sensor = Object::fixed(Shape::cube(1.0).role(Role::Sensor));
            universe.add(sensor.pose(dice.pose())).map(drop)
        }
        _ => {
            let object = Object::dynamic(dice.shape()).motion(dice.motion());
            universe.add(object.pose(dice.pose())).map(drop)
        }
    }
}

struct Slippery;

impl ContactHook for Slippery {
    fn adjust(&self, contact: &mut ContactEdit) {
        contact.set_friction(0.2).unwrap();
    }
}

fn live_shapes(universe: &Universe) -> Vec<ShapeRef<'_>> {
    let enabled = universe.objects().filter(|it| it.is_enabled());
    enabled.flat_map(|it| it.parts()).flat_map(|it| it.shapes()).collect()
}

fn gap(a: &ShapeRef, b: &ShapeRef) -> f64 {
    let nearest = query::nearest_points(a.geometry(), &a.pose(), b.geometry(), &b.pose(), 1.0);
    nearest.map_or(1.0, |it| it.distance)
}

/// Whether no filter, joint or common Object could keep two shapes from meeting.
fn surely_meet(universe: &Universe, a: &ShapeRef, b: &ShapeRef) -> bool {
    let objects = [a, b].map(|it| it.part().object().handle());
    let is_joined = universe.constraints().any(|joint| {
        joint
            .parts()
            .iter()
            .all(|end| end.is_some_and(|it| objects.contains(&it.object().handle())))
    });
    objects[0] != objects[1] && !is_joined && a.filter().accepts(b.filter())
}

fn check_rays(universe: &Universe, dice: &mut Dice) -> Outcome {
    let shapes = live_shapes(universe);
    for target in &shapes {
        let direction = dice.vector(1.0).normalize();
        let origin = target.pose().position + dice.vector(0.3) - direction * 2.0;
        let hit =
            |it: &&ShapeRef| query::cast_ray(it.geometry(), &it.pose(), origin, direction, 4.0);
        let expected = shapes.iter().filter(|it| hit(it).is_some()).count();
        let found = universe.query().sensors(true).cast_ray_all(origin, direction, 4.0)?;
        assert_eq!(found.len(), expected);
    }
    Ok(())
}

/// A sleeper is held up by something, and has a contact with just what it touches.
fn check_sleepers(universe: &Universe) -> Outcome {
    let shapes = live_shapes(universe);
    for shape in shapes.iter().filter(|it| it.part().is_asleep() && it.role() == Role::Solid) {
        let object = shape.part().object();
        let mut joined = universe.constraints().flat_map(|it| it.parts()).flatten();
        let is_held = object.parts().count() > 1
            || object.locked_translation()[1]
            || universe.plane() == Some(Plane::XZ)
            || joined.any(|part| part.object().handle() == object.handle());
        assert!(is_held || object.contact_force().y > 0.0, "{object:?} sleeps in the air");
        for other in
            shapes.iter().filter(|it| it.role() == Role::Solid && surely_meet(universe, shape, it))
        {
            let is_between =
                |it: s2api::Contact| it.shapes.iter().any(|it| it.shape == other.handle());
            let (touches, gap) = (shape.contacts().any(is_between), gap(shape, other));
            // What is awake may have arrived in the last step.
            let is_still = other.part().is_asleep() || other.part().motion() == Motion::Fixed;
            assert!(
                if touches { gap < 0.01 } else { gap > 0.0 || !is_still },
                "{shape:?} and {other:?}: {gap} m"
            );
        }
    }
    Ok(())
}

/// The beginnings that have had no end: two shapes, and whether the first is a sensor.
#[derive(Default)]
struct Open(HashSet<([ShapeHandle; 2], bool)>);

impl Open {
    fn follow(&mut self, universe: &Universe) {
        for event in universe.events() {
            let mut shapes = event.shapes.map(|it| it.shape);
            let senses = matches!(event.kind, EventKind::SensorEntered | EventKind::SensorExited);
            if !senses {
                shapes.sort();
            }
            let alternates = match event.kind {
                EventKind::ContactBegan | EventKind::SensorEntered => {
                    self.0.insert((shapes, senses))
                }
                _ => self.0.remove(&(shapes, senses)),
            };
            assert!(alternates, "{event:?}");
        }
    }

    /// Sensors see the poses from which a step starts.
    fn check_sensors(&self, before: &Universe) {
        let shapes = live_shapes(before);
        let is_sensed =
            |it: &&ShapeRef| it.role() == Role::Solid && it.part().motion() != Motion::Fixed;
        for sensor in shapes.iter().filter(|it| it.role() == Role::Sensor) {
            for other in
                shapes.iter().filter(is_sensed).filter(|it| surely_meet(before, sensor, it))
            {
                let is_inside = self.0.contains(&([sensor.handle(), other.handle()], true));
                assert_eq!(is_inside, gap(sensor, other) <= 0.0, "{sensor:?} and {other:?}");
            }
        }
    }
}

/// Goes some other way for a while, and comes back as it was, through memory or a file.
fn roll_back(universe: &mut Universe, buffer: &mut Snapshot, dice: &mut Dice) -> Outcome {
    universe.save_into(buffer)?;
    let partial = universe.save_objects(universe.objects().map(|it| it.handle()).step_by(2))?;
    _ = edit(universe, dice);
    _ = universe.step_n(2);
    _ = universe.restore_objects(&partial);
    _ = universe.step();
    if universe.extensions().count() == 0 && dice.one_in(2) {
        let bytes = buffer.to_bytes()?;
        universe.restore(&Snapshot::from_portable_bytes(&bytes, &UserCode::new())?)?;
        _ = universe.step();
        *buffer = Snapshot::from_bytes(&bytes, &UserCode::new())?;
    }
    universe.restore(buffer)
}

/// Several Systems have no one time at which to check sensors, and policies keep sleepers apart.
fn run(seed: u64, has_systems: bool) -> Outcome {
    let dice = &mut Dice(seed << 32);
    let mut universe = Universe::new();
    let heights = [(); 81].map(|()| dice.between(-0.1, 0.1)).to_vec();
    let ground = match seed % 2 {
        0 => Shape::half_space(DVec3::Y),
        _ => Shape::height_field(heights, 9, 9, [16.0, 16.0]),
    };
    universe.add(Object::fixed(ground).name("ground"))?;
    universe.set_thread_pool(ThreadPool::new(1)?);
    let (mut twin, mut open) = (universe.clone(), Open::default());
    let mut buffer = Snapshot::default();
    twin.set_thread_pool(ThreadPool::new(2)?);
    twin.limit_simd_width(dice.among(simd_widths()))?;

    for _ in 0..40 {
        for _ in 0..=dice.below(4) {
            let twin_outcome = edit(&mut twin, &mut Dice(dice.0));
            assert_eq!(edit(&mut universe, dice), twin_outcome);
            if has_systems {
                let twin_outcome = edit_systems(&mut twin, &mut Dice(dice.0));
                assert_eq!(edit_systems(&mut universe, dice), twin_outcome);
            }
        }
        check_rays(&universe, dice)?;
        twin = twin.clone();
        roll_back(&mut twin, &mut buffer, &mut Dice(!dice.0))?;
        for step in 0..dice.of(&[1, 2, 10, 90]) {
            // One that detects in each substep has seen later poses.
            let detection = universe.get(universe.default_system())?.detection();
            let is_checked = step < 2 && !has_systems && detection != Detection::EachSubstep;
            let before = is_checked.then(|| universe.clone());
            assert_eq!(universe.step_with(&Slippery), twin.step_with(&Slippery));
            assert!(
                universe.state_hash() == twin.state_hash() && universe.events().eq(twin.events())
            );
            open.follow(&universe);
            before.inspect(|before| open.check_sensors(before));
        }
        check_rays(&universe, dice)?;
        if !has_systems {
            check_sleepers(&universe)?;
        }
    }
    universe.remove_all(universe.objects().map(|it| it.handle()).collect::<Vec<_>>())?;
    universe.get_mut(universe.default_system())?.set_enabled(true);
    universe.step()?;
    open.follow(&universe);
    assert!(open.0.is_empty());
    Ok(())
}

#[test]
fn random_edits_keep_events_sleep_queries_and_bits_right() -> Outcome {
    (0..12).try_for_each(|seed| {
        println!("seed {seed}");
        run(seed, false)
    })
}

#[test]
fn so_they_do_among_systems() -> Outcome {
    (0..12).try_for_each(|seed| {
        println!("seed {seed}");
        run(seed, true)
    })
}

fn edit_ropes(universe: &mut Universe, dice: &mut Dice) -> Outcome {
    let ropes = universe.objects().map(|it| it.handle()).filter(|&it| universe.rope(it).is_ok());
    let rope = dice.among(ropes.collect::<Vec<_>>());
    let other = dice.among(universe.objects().map(|it| it.handle())).expect("there is a ground");
    match (dice.below(10), rope) {
        (0, _) | (_, None) => {
            let rope = Rope::between(DVec3::ZERO, dice.vector(0.5)).length(1.0).segments(4);
            _ = universe.add(Object::rope(rope.radius(0.03)).pose(dice.pose()))?;
        }
        (1, _) => {
            let rubber =
                Softness::new().linear(1e4, 100.0).angular(dice.of(&[1e3, f64::INFINITY]), 1.0);
            let part = Part::new(dice.shape()).deformable(rubber, 0.5);
            _ = universe.add(Object::dynamic(part).pose(dice.pose()))?;
        }
        (2, Some(rope)) => _ = universe.rope_mut(rope)?.cut(dice.between(0.0, 1.0))?,
        (3, Some(rope)) => {
            let knot = universe.rope(rope)?.connector(dice.of(&[0.0, 0.3, 0.6]))?;
            universe.add(Constraint::ball(knot, other))?;
            if dice.one_in(2) {
                let order = dice.of(&[[rope, other], [other, rope]]);
                universe.merge(order, dice.of(Model::ALL))?;
            }
        }
        (4, _) => {
            let joint = dice.among(universe.get(other)?.joints().map(|it| it.handle()));
            joint.into_iter().try_for_each(|joint| universe.split(joint).map(drop))?;
        }
        (5, Some(rope)) => edit_object(universe, rope, dice)?,
        (_, Some(rope)) => universe.rope_mut(rope)?.reel_to(dice.between(0.0, 2.0), 4.0, 40.0)?,
    }
    Ok(())
}

#[test]
fn ropes_and_skins_take_any_edits_and_roll_back_exactly() -> Outcome {
    for seed in 0..12 {
        let (dice, mut universe) = (&mut Dice(seed << 32), Universe::new());
        universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
        let mut buffer = Snapshot::default();
        for _ in 0..20 {
            let edits = [edit_ropes, edit_ropes, edit, edit_systems];
            edits[..3 + seed as usize % 2].iter().for_each(|edit| _ = edit(&mut universe, dice));
            let mut twin = universe.clone();
            roll_back(&mut twin, &mut buffer, dice)?;
            assert_eq!(universe.step_n(4), twin.step_n(4));
            assert_eq!(universe.state_hash(), twin.state_hash(), "seed {seed}");
            for rope in universe.objects().filter_map(|it| universe.rope(it.handle()).ok()) {
                assert!((rope.stretched_length() + rope.tension(0.0)?).is_finite(), "seed {seed}");
            }
        }
    }
    Ok(())
}
