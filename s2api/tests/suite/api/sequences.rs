//! Random calls, of which many are refused, in random order.

use super::*;
use proptest::prelude::*;

/// Handles are kept after their removal, so that stale ones are used too.
#[derive(Default)]
struct Known {
    objects: Vec<ObjectHandle>,
    shapes: Vec<ShapeHandle>,
    constraints: Vec<ConstraintHandle>,
    saved: Option<s2api::PartialSnapshot>,
}

fn level(ends: &[Pose]) -> [f64; 1] {
    [ends[0].position.y - ends[1].position.y]
}

fn call(universe: &mut Universe, known: &mut Known, [action, first, second]: [u8; 3]) -> Outcome {
    let pick = |number: u8, count: usize| usize::from(number) % count;
    let [object, other] = [first, second].map(|it| known.objects[pick(it, known.objects.len())]);
    let shape = known.shapes[pick(first, known.shapes.len())];
    let place = DVec3::new(f64::from(first % 4), f64::from(second % 4), 0.1 * f64::from(first % 7));
    let system = universe.systems().nth(pick(second, universe.systems().count())).unwrap().handle();
    let last_part = |universe: &Universe, object| {
        universe.get(object).map(|it: s2api::ObjectRef| it.parts().last().unwrap().handle())
    };
    match action % 32 {
        0 => {
            let policy = LevelOfDetail::by_distance(Model::Maximal).beyond(2.0, Model::Rigid);
            let arm = if second % 2 == 0 { arm() } else { arm().tie("elbow", "shoulder") };
            known.objects.push(universe.add(arm.at(place).level_of_detail(policy))?);
        }
        1 => known.objects.push(universe.add(Object::dynamic(Shape::cube(0.2)).at(place))?),
        2 => universe.remove(object)?,
        3 => universe.switch(object, Model::ALL[pick(second, Model::ALL.len())])?,
        4 => universe.get_mut(object)?.set_enabled(second % 3 > 0)?,
        5 => {
            let motions = [Motion::Dynamic, Motion::Dynamic, Motion::Kinematic, Motion::Fixed];
            universe.get_mut(object)?.set_motion(motions[pick(second, 4)])?;
        }
        6 if first % 3 == 1 => {
            let (end, size) = (last_part(universe, other)?, place.y - 1.0);
            let curve = Curve::closed_spline([DVec3::X, place, DVec3::Z * 3.0])?;
            let bowl = Connector::surface(object, Shape::sphere(3.0));
            known.constraints.push(universe.add(match second / 4 % 6 {
                0 => Constraint::screw(object, end, size).axis(place),
                1 => Constraint::rail(Connector::curve(object, &curve), end),
                2 => Constraint::rolling_ball(bowl, end, size),
                3 => Constraint::pulley(object, World, other, end, size),
                4 => Constraint::custom([object, other], level),
                _ => Constraint::six_axis(object, end).limits(0.0, size),
            })?);
        }
        6 if first % 3 == 2 => {
            let (elbow, ratio) = (universe.joint(object, "elbow")?, place.x - 1.0);
            let gear = match known.constraints.last().filter(|_| second % 2 == 0) {
                Some(&last) => Constraint::rack_and_pinion(elbow, last, ratio),
                None => Constraint::gear(elbow, universe.joint(other, "shoulder")?, ratio),
            };
            known.constraints.push(universe.add(gear)?);
        }
        6 => {
            let rope = Constraint::distance(object, last_part(universe, other)?).limits(0.0, 20.0);
            known.constraints.push(universe.add(rope)?);
        }
        7 if !known.constraints.is_empty() => {
            universe.remove(known.constraints[pick(first, known.constraints.len())])?;
        }
        8 => {
            let role = [Role::Solid, Role::Sensor][pick(second, 2)];
            let extra = Shape::sphere(0.1).at(place / 9.0).role(role).contact_events(true);
            known.shapes.push(universe.get_mut(last_part(universe, object)?)?.add_shape(extra)?);
        }
        9 => universe.remove(shape)?,
        10 => universe.get_mut(shape)?.set_local_pose(place / 9.0)?,
        11 => universe.get_mut(object)?.set_mass(f64::from(second % 3))?,
        12 => universe.get_mut(object)?.set_position(place)?,
        13 => universe.get_mut(object)?.apply_force_at(place, place)?,
        14 => universe.get_mut(object)?.set_fixed_base(second % 3 == 0)?,
        15 | 16 => {
            let pin = universe.add(Constraint::ball(object, last_part(universe, other)?))?;
            let order = if first < second { [object, other] } else { [other, object] };
            if universe.merge(order, Model::ALL[pick(second, Model::ALL.len())]).is_err() {
                universe.remove(pin)?;
            }
        }
        17 => {
            let joint = universe.get(object)?.joints().nth(pick(second, 3)).map(|it| it.handle());
            known.objects.extend(joint.map(|joint| universe.split(joint)).transpose()?);
        }
        18 => universe.get_mut(object)?.set_coordinate("elbow", place.x)?,
        19 => universe.get_mut(object)?.set_speed("shoulder", place.y)?,
        20 => {
            let dof = ["elbow", "base.x", "root.turn_y", "root.turn_x"][pick(second, 4)];
            let motion = [Prescription::position(place.z), Prescription::velocity(place.z)];
            let motion = motion.get(pick(first, 3)).map(|it| it.clone().cap(20.0));
            universe.get_mut(object)?.set_prescription(dof, motion)?;
        }
        21 => {
            let law = DriveLaw::custom(move |it, _| it.apply_force(place))
                .resume(|it| it.apply_impulse(DVec3::Y));
            let law = [law, DriveLaw::wheels()].get(pick(first, 3)).cloned();
            universe
                .get_mut(object)?
                .set_drive_law(Model::ALL[pick(second, Model::ALL.len())], law)?;
        }
        22 if second % 2 == 0 => {
            let fit = [Fit::Exact, Fit::Nearest][pick(first, 2)];
            let parts = universe.get(object)?.parts();
            let poses: Vec<_> = parts.map(|it| it.pose() * Pose::from_position(place)).collect();
            universe.get_mut(object)?.set_part_poses(&poses, fit)?;
        }
        22 => {
            let count = universe.get(object)?.parts().count();
            let fit = [Fit::Exact, Fit::Nearest][pick(first, 2)];
            universe.mobility([object, other])?;
            universe.get_mut(object)?.set_part_velocities(&vec![(place, place); count], fit)?;
        }
        23 => _ = universe.add_system(System::new().time_step(f64::from(second % 4) / 200.0))?,
        24 => universe.transfer(object, system)?,
        25 => universe.set_interaction(universe.default_system(), system, Interaction::Exchange)?,
        28 => known.saved = Some(universe.save_objects([object, other])?),
        29 => known.saved.iter().try_for_each(|saved| universe.restore_objects(saved))?,
        30 => {
            let bytes = universe.save()?.to_bytes().unwrap();
            let read = [Snapshot::from_bytes, Snapshot::from_portable_bytes][pick(first, 2)];
            match read(&bytes, &UserCode::new().constraint("*", level)) {
                Ok(snapshot) => universe.restore(&snapshot)?,
                Err(error) => assert!(error.cause().contains("drive law"), "{error}"),
            }
        }
        31 => {
            let mut it = universe.get_mut(system)?;
            let solver = [Solver::Auto, Solver::Iterative, Solver::Direct][pick(first / 6, 3)];
            match first % 6 {
                0 => it.set_scheme(
                    [Scheme::Impulses, Scheme::Forces, Scheme::Positions][pick(first / 6, 3)],
                )?,
                1 => it.set_integrator(
                    [Integrator::Euler, Integrator::Verlet, Integrator::Implicit, Integrator::Rk4]
                        [pick(first / 6, 4)],
                )?,
                2 => it.set_constraint_solver(solver)?,
                3 => it.set_contact_solver(solver)?,
                4 => it.set_impacts(
                    [Impacts::Simultaneous, Impacts::Propagating][pick(first / 6, 2)],
                )?,
                _ => it.set_detection(
                    [Detection::EachSubstep, Detection::Every(u32::from(second % 4))]
                        [pick(first / 6, 2)],
                )?,
            }
        }
        // A policy may ask for a Model that has lost its mass since.
        _ => assert!(
            universe.step_n(3).is_ok()
                || universe.faults().iter().all(|it| it.kind() == ErrorKind::NoMass)
        ),
    }
    Ok(())
}

/// Every enabled shape is found where its part says it is, and no other.
fn check_queries(universe: &Universe) -> Outcome {
    let query = universe.query().sensors(true);
    let mut count = 0;
    for object in universe.objects().filter(|object| object.is_enabled()) {
        for shape in object.parts().flat_map(|part| part.shapes()) {
            let found = query.overlapping(&Shape::sphere(0.01).at(shape.pose().position))?;
            assert!(
                found.iter().any(|it| it.shape == shape.handle() && it.object == object.handle())
            );
            count += 1;
        }
    }
    assert_eq!(query.overlapping(&Shape::sphere(1000.0))?.len(), count);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn refused_calls_leave_no_trace_and_the_rest_stay_consistent(
        calls in prop::collection::vec(any::<[u8; 3]>(), 20..120),
    ) {
        let mut universe = Universe::new();
        let floor = universe.add(Object::fixed(Shape::cuboid([30.0, 1.0, 30.0])).at(-DVec3::Y))?;
        let first = universe.add(arm())?;
        universe.add_observer(universe.connector(first, "tip")?)?;
        let start = || Known {
            objects: vec![first],
            shapes: vec![first_shape(&universe, first), first_shape(&universe, floor)],
            ..Known::default()
        };
        let (mut known, mut known_to_twin) = (start(), start());
        let mut twin = universe.clone();
        for numbers in calls {
            if call(&mut universe, &mut known, numbers).is_ok() {
                call(&mut twin, &mut known_to_twin, numbers)?;
            }
            prop_assert_eq!(universe.state_hash(), twin.state_hash());
            check_queries(&universe)?;
        }
    }
}
