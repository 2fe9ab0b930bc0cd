//! Tests of the step that `s2api` can't reach. As unit tests they would compile every Solver again.

use cold::{Filter, Geometry};
use glam::{DQuat, DVec3};
use s2core::sim::*;
use s2math::Pose;
use s2utils::Key;

fn add(simulation: &mut Simulation, motion: Motion, geometry: Geometry, pose: Pose) -> BodyId {
    let mass = geometry.mass_properties(1000.0);
    let properties = BodyProperties {
        motion,
        mass: mass.mass,
        moments: mass.principal_axes().moments,
        locks: Locks::default(),
        linear_damping: 0.0,
        angular_damping: 0.0,
        gravity_scale: 1.0,
        can_sleep: true,
        continuous: true,
        owner: Key::NONE,
        self_collision: true,
        home: SystemId::DEFAULT,
    };
    let body = simulation.add_body(properties, pose, Twist::ZERO);
    let collider = ColliderDef {
        flesh: None,
        geometry,
        pose: Pose::IDENTITY,
        material: Material::default(),
        piece_materials: None,
        glides: false,
        is_strand: false,
        drag: None,
        tread: None,
        filter: Filter::default(),
        role: Role::Solid,
        contact_events: true,
        hooks: false,
        owner: Owner {
            object: Key::NONE,
            part: Key::NONE,
            shape: Key::NONE,
            user_data: body.0.into(),
        },
    };
    simulation.add_collider(body, collider);
    body
}

/// Cubes in hinged pairs, dropped on the ground.
fn heap() -> Simulation {
    let mut simulation = Simulation::new(Settings::default());
    add(&mut simulation, Motion::Static, Geometry::half_space(DVec3::Y).unwrap(), Pose::IDENTITY);
    for layer in 0..6 {
        let turn = DQuat::from_rotation_y(f64::from(layer) * 0.3);
        let ends = [-0.6, 0.6].map(|x| {
            let pose = Pose::new(turn * DVec3::new(x, 0.7 + 1.2 * f64::from(layer), 0.0), turn);
            let body =
                add(&mut simulation, Motion::Dynamic, Geometry::cuboid(DVec3::ONE).unwrap(), pose);
            JointEnd { body: Some(body), frame: Pose::from_position(DVec3::X * -x) }
        });
        simulation.add_joint(JointDef {
            collide: false,
            ..JointDef::new(Law::Joint(JointKind::Hinge), ends)
        });
    }
    simulation
}

#[test]
fn any_valid_order_of_the_blocks_gives_the_same_bits() {
    let history = |seed: Option<u64>| {
        let mut simulation = heap();
        let step = |_| {
            match seed {
                Some(seed) => simulation.step_shuffled(SystemId::DEFAULT, seed),
                None => simulation.step_system(SystemId::DEFAULT, None),
            }
            (simulation.state_hash(), simulation.events().to_vec())
        };
        (0..240).map(step).collect::<Vec<_>>()
    };
    let expected = history(None);
    assert!(expected.iter().any(|(_, events)| !events.is_empty()));
    assert!((0..8).all(|seed| history(Some(seed)) == expected));
}

#[test]
fn a_copy_goes_on_with_the_same_bits_though_its_solver_starts_empty() {
    let mut original = heap();
    let step = |simulation: &mut Simulation| {
        simulation.step_system(SystemId::DEFAULT, None);
        simulation.end_step();
    };
    (0..50).for_each(|_| step(&mut original));
    let mut copy = original.clone();
    for _ in 0..300 {
        step(&mut original);
        step(&mut copy);
        assert_eq!(original.state_hash(), copy.state_hash());
    }
    assert!(original.is_asleep(BodyId(1)));
}

#[test]
fn the_outline_nests_the_substeps_in_the_solve() {
    let outline = heap().graph();
    let depth =
        |name| outline.blocks.iter().find(|block| block.name == name).map(|block| block.depth);
    assert_eq!(["solve", "substeps", "relax"].map(depth), [Some(0), Some(1), Some(2)]);
    assert!(
        outline
            .edges
            .iter()
            .all(|&(from, to)| outline.blocks[from].depth == outline.blocks[to].depth)
    );
}

#[test]
fn a_wish_for_the_direct_solver_runs_out_in_any_solver_and_goes_with_its_body() {
    let mut simulation = heap();
    let add_ball = |simulation: &mut Simulation| {
        let pose = Pose::from_position(DVec3::Y * 100.0);
        add(simulation, Motion::Dynamic, Geometry::sphere(0.5).unwrap(), pose)
    };
    let (hinged, loose) = (BodyId(1), add_ball(&mut simulation));
    simulation.keep_exact(hinged, 1.0);
    simulation.keep_exact(loose, 0.04);
    for _ in 0..3 {
        simulation.step_system(SystemId::DEFAULT, None);
        simulation.end_step();
    }
    let ends = [None, Some(loose)].map(|body| JointEnd { body, frame: Pose::IDENTITY });
    simulation.add_joint(JointDef::new(Law::Joint(JointKind::Ball), ends));
    simulation.step_system(SystemId::DEFAULT, None);
    simulation.end_step();
    assert_eq!(simulation.solver_of(loose), Some(Solver::Iterative));
    assert!(simulation.was_solved_directly(hinged));
    simulation.remove_body(hinged);
    assert_eq!(add_ball(&mut simulation), hinged);
    assert!(!simulation.was_solved_directly(hinged));
}
