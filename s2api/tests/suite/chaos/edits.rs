//! Random calls that change a Universe. Each edit makes one at most, so that one which is refused
//! must have changed nothing.

use super::dice::Dice;
use super::things;
use s2api::prelude::*;
use s2api::{Anchor, JointCoordinate, Result};

/// `None` if there was nothing to make the call on.
type Call = Option<Result<()>>;
pub type Edit = (&'static str, fn(&mut Universe, &mut Dice) -> Call);

macro_rules! edits {
    ($($edit:ident),+) => { &[$((stringify!($edit), $edit)),+] };
}

/// Those that are listed more often are made more often.
pub const RIGID: &[Edit] = edits![
    add,
    add,
    add,
    remove,
    object,
    object,
    object,
    switch,
    part,
    shape,
    shape,
    join,
    join,
    constraint,
    joint,
    regroup,
    coordinates,
    settings,
    method
];
pub const SYSTEMS: &[Edit] = edits![systems, systems, systems, transfer, transfer, transfer];
pub const ROPES: &[Edit] = edits![ropes, ropes, ropes, regroup];
pub const SOFT: &[Edit] = edits![soft_bodies, join];
pub const MOVERS: &[Edit] = edits![characters, characters, vehicles, control];
pub const DRIVES: &[Edit] = edits![animation, animation, control, detail, fields];

/// With more, nothing is added, so that steps stay quick.
const CROWD: usize = 14;

fn place(universe: &mut Universe, dice: &mut Dice, object: Object) -> Call {
    if universe.object_count() >= CROWD {
        return remove(universe, dice);
    }
    Some(universe.add(object.pose(dice.pose())).map(drop))
}

/// Makes a call on the view of a handle, unless that is refused.
macro_rules! on {
    ($universe:expr, $handle:expr, |$it:ident| $call:expr) => {{
        let handle = $handle?;
        Some($universe.get_mut(handle).and_then(|mut $it| {
            $call;
            Ok(())
        }))
    }};
}

fn add(universe: &mut Universe, dice: &mut Dice) -> Call {
    let object = match dice.below(9) {
        0 | 1 => dice.arm(),
        2 => Object::fixed(Shape::cube(1.0).role(Role::Sensor)),
        3 if universe.object_count() < CROWD => {
            let batch = [(); 2].map(|()| Object::dynamic(dice.shape()).pose(dice.pose()));
            return Some(universe.add_all(batch).map(drop));
        }
        _ => Object::dynamic(dice.shape()).motion(dice.motion()),
    };
    place(universe, dice, object)
}

fn remove(universe: &mut Universe, dice: &mut Dice) -> Call {
    let [first, second] = [(); 2].map(|()| dice.object(universe, |_| true));
    Some(if dice.one_in(4) {
        universe.remove_all([first?, second?])
    } else {
        universe.remove(first?)
    })
}

fn switch(universe: &mut Universe, dice: &mut Dice) -> Call {
    let object = dice.object(universe, |it| it.motion() == Motion::Dynamic)?;
    Some(universe.switch(object, dice.model()))
}

fn object(universe: &mut Universe, dice: &mut Dice) -> Call {
    on!(universe, dice.object(universe, |_| true), |it| match dice.below(20) {
        0 => it.set_pose(dice.pose())?,
        1 => it.set_position(it.read().position() + dice.vector(0.05))?,
        2 => it.set_velocity(dice.vector(1.0) * dice.of(&[0.0, 1.0, 30.0]))?,
        3 => it.set_angular_velocity(dice.vector(1.0) * dice.of(&[0.0, 1.0, 30.0]))?,
        4 => it.set_target(it.read().position() + dice.vector(0.1))?,
        5 => it.apply_force_at(dice.vector(1e3), dice.vector(1.0))?,
        6 => it.apply_impulse(dice.vector(10.0))?,
        7 => it.set_motion(dice.motion())?,
        8 => it.set_enabled(!dice.one_in(3))?,
        9 => it.set_mass(dice.number(5.0, 100.0))?,
        10 => it.set_filter(dice.filter()),
        11 => it.lock_rotation([(); 3].map(|()| dice.one_in(3))),
        12 => it.lock_translation([(); 3].map(|()| dice.one_in(5))),
        13 => it.set_self_collision(dice.one_in(2)),
        14 => it.set_continuous(dice.one_in(2)),
        15 => it.set_fixed_base(dice.one_in(3))?,
        16 => it.set_damping(dice.number(0.0, 1.0), dice.number(0.0, 1.0))?,
        17 => it.set_gravity_scale(dice.number(0.5, 2.0))?,
        18 => it.set_can_sleep(!dice.one_in(3)),
        _ => {
            let dof = dice.of(&["root.x", "root.turn_y", "root.turn_z", "base.z", "elbow"]);
            it.set_prescription(dof, dice.prescription())?;
        }
    })
}

fn part(universe: &mut Universe, dice: &mut Dice) -> Call {
    on!(universe, dice.part(universe), |it| match dice.below(8) {
        0 => it.set_position(it.read().position() + dice.vector(0.1))?,
        1 => it.set_angular_velocity(dice.vector(3.0))?,
        2 => it.apply_impulse_at(dice.vector(3.0), it.read().position())?,
        3 => it.apply_torque(dice.vector(10.0))?,
        4 => it.set_mass(dice.of(&[0.0, 1.0, 20.0]))?,
        5 => it.set_mass_from_shapes()?,
        _ => _ = it.add_shape(dice.shape().at(dice.vector(0.4)).role(dice.role()))?,
    })
}

fn shape(universe: &mut Universe, dice: &mut Dice) -> Call {
    let shapes = universe.get(dice.part(universe)?).into_iter().flat_map(|it| it.shapes());
    let shape = dice.handle(shapes.map(|it| it.handle()));
    if dice.one_in(7) {
        return Some(universe.remove(shape?));
    }
    on!(universe, shape, |it| match dice.below(8) {
        0 => it.replace(dice.shape())?,
        1 => it.set_local_pose(dice.vector(0.4))?,
        2 => it.scale(DVec3::splat(dice.number(0.5, 1.5)))?,
        3 => it.set_role(dice.role())?,
        4 => it.set_filter(dice.filter()),
        5 => it.set_density(dice.number(100.0, 2000.0))?,
        6 => it.set_contact_events(dice.one_in(2)),
        _ => it.set_hooks(dice.one_in(2)),
    })
}

fn join(universe: &mut Universe, dice: &mut Dice) -> Call {
    if universe.constraints().count() >= CROWD / 2 {
        let constraint = dice.constraint(universe)?;
        return Some(universe.remove(constraint));
    }
    let (a, b) = (dice.object(universe, |_| true)?, dice.part(universe)?);
    let [from, to] =
        [universe.get(a).map(|it| it.position()), universe.get(b).map(|it| it.position())];
    let place = to.unwrap_or_default() - from.unwrap_or_default();
    let ring = Curve::closed_spline([place, place + DVec3::X, place + DVec3::Z]).ok()?;
    let [left, right] = [(); 2].map(|()| Connector::point(World, dice.pose().position));
    let kind = dice.below(24);
    let constraint = match kind {
        0..3 => Constraint::ball(a, b),
        3..6 => Constraint::hinge(a, b),
        6 => Constraint::slider(a, b),
        7 => Constraint::fixed(a, b),
        8 => Constraint::hinge(World, b).at(dice.pose().position),
        9 => Constraint::distance(a, b),
        10 => Constraint::rope(a, b, dice.number(1.0, 3.0)),
        11 => Constraint::screw(a, b, dice.number(0.2, 1.0)),
        12 => Constraint::six_axis(a, b).limits(-0.2, 0.2),
        13 => Constraint::point_on_curve(Connector::curve(a, &ring), b),
        14 => Constraint::rail(Connector::curve(a, &ring), b),
        15 => {
            let heights = [(); 16].map(|()| dice.between(0.0, 0.3));
            let ripples = Shape::height_field(heights, 4, 4, [5.0; 2]);
            Constraint::point_on_surface(Connector::surface(a, ripples), b)
        }
        16 => Constraint::rolling_ball(Connector::plane(a, DVec3::ZERO, DVec3::Y), b, 0.3),
        17 => Constraint::pulley(a, left, right, b, dice.number(1.0, 2.0)).breaks_at(2e3),
        18 => Constraint::custom(
            [Anchor::from(a), b.into()].map(|it| Connector::point(it, DVec3::ZERO)),
            things::level,
        ),
        19 => Constraint::ball(dice.handle(universe.connectors().map(|it| it.handle()))?, b),
        20 => dice.of(&[
            Constraint::universal,
            Constraint::planar,
            Constraint::cylindrical,
            Constraint::wheel,
        ])(a, b),
        _ => {
            let mut source = || match dice.one_in(2) {
                true => dice.joint(universe).map(JointCoordinate::from),
                false => dice.constraint(universe).map(JointCoordinate::from),
            };
            let (first, second) = (source()?, source()?);
            match dice.one_in(2) {
                true => Constraint::gear(first, second, dice.number(0.5, 2.0)),
                false => Constraint::coupling([(first, 1.0), (second, -0.5)], None),
            }
        }
    };
    // Some kinds need an axis, and others refuse one.
    let is_aimed = matches!(kind, 3..=8 | 11 | 20) != dice.one_in(20);
    let axis = dice.of(&[DVec3::X, DVec3::Y, DVec3::Z]);
    Some(universe.add(if is_aimed { constraint.axis(axis) } else { constraint }).map(drop))
}

/// What inner joints and Constraints have in common.
macro_rules! tune {
    ($it:ident, $dice:ident) => {
        match $dice.below(6) {
            0 => $it.set_limits($dice.number(-1.0, 0.0), $dice.number(0.1, 2.0))?,
            1 => $it.set_spring($dice.number(0.0, 1e3))?,
            2 => $it.set_motor(Motor::velocity($dice.of(&[0.0, 1.0]), $dice.number(9.0, 90.0)))?,
            3 => $it.set_collide($dice.one_in(2)),
            4 => $it.set_friction($dice.number(0.0, 5.0))?,
            _ => $it.set_armature($dice.of(&[0.0, 0.5]))?,
        }
    };
}

fn joint(universe: &mut Universe, dice: &mut Dice) -> Call {
    on!(universe, dice.joint(universe), |it| tune!(it, dice))
}

fn constraint(universe: &mut Universe, dice: &mut Dice) -> Call {
    let constraint = dice.constraint(universe);
    if dice.one_in(5) {
        return Some(universe.remove(constraint?));
    }
    on!(universe, constraint, |it| match dice.below(8) {
        0 => it.set_softness(dice.softness())?,
        1 => it.set_prescription("angle", dice.prescription())?,
        2 => it.set_enabled(dice.one_in(2)),
        3 => it.set_breaks_at(dice.number(10.0, 1e4))?,
        _ => tune!(it, dice),
    })
}

fn regroup(universe: &mut Universe, dice: &mut Dice) -> Call {
    if dice.one_in(3) {
        let joint = dice.joint(universe)?;
        return Some(universe.split(joint).map(drop));
    }
    let ends = universe.get(dice.constraint(universe)?).ok()?.parts();
    let mut objects: Vec<_> = ends.iter().flatten().map(|it| it.object().handle()).collect();
    match dice.below(6) {
        0 => objects.extend(dice.object(universe, |_| true)),
        1 | 2 => objects.reverse(),
        _ => {}
    }
    Some(universe.merge(objects, dice.model()).map(drop))
}

fn coordinates(universe: &mut Universe, dice: &mut Dice) -> Call {
    let object = dice.object(universe, |it| it.parts().count() > 1);
    let (fit, shift) = (dice.of(&[Fit::Exact, Fit::Nearest]), dice.vector(0.3));
    if dice.one_in(6) {
        return Some(universe.mobility([object?, dice.object(universe, |_| true)?]).map(drop));
    }
    on!(universe, object, |it| match dice.below(5) {
        0 => it.set_coordinate("elbow", shift.y)?,
        1 => it.set_speed("shoulder", shift.y)?,
        2 => it.set_speeds(&vec![shift.y; it.read().speeds()?.len()])?,
        3 => it.set_part_velocities(&vec![(shift, shift); it.read().parts().count()], fit)?,
        _ => {
            let poses = it
                .read()
                .parts()
                .map(|it| it.pose() * Pose::from_position(shift))
                .collect::<Vec<_>>();
            it.set_part_poses(&poses, fit)?;
        }
    })
}

fn settings(universe: &mut Universe, dice: &mut Dice) -> Call {
    match dice.below(5) {
        0 => return Some(universe.set_gravity(DVec3::Y * -dice.number(3.0, 15.0))),
        1 => return Some(universe.set_length_scale(dice.of(&[0.5, 1.0, 2.0, f64::NAN]))),
        2 => {
            let fate = dice.of(&[Fate::Report, Fate::Disable, Fate::Remove, Fate::Wrap]);
            let bounds = Bounds::new(DVec3::splat(dice.number(-4.0, -1.0)), [3.0; 3]);
            return Some(universe.set_bounds(dice.of(&[None, Some(bounds.fate(fate))])));
        }
        3 => universe.set_plane(dice.of(&[None, None, Some(Plane::XY), Some(Plane::XZ)])),
        _ => universe.allow_sleep(!dice.one_in(4)),
    }
    Some(Ok(()))
}

fn method(universe: &mut Universe, dice: &mut Dice) -> Call {
    use Integrator::{Euler, Implicit, Rk4, Verlet};
    let solver = dice.of(&[Solver::Auto, Solver::Auto, Solver::Iterative, Solver::Direct]);
    let seldom = Detection::Every(dice.of(&[0, 1, 3]));
    on!(universe, dice.system(universe), |it| match dice.below(10) {
        0 => it.set_integrator(dice.of(&[Euler, Verlet, Implicit, Rk4]))?,
        1 => it.set_constraint_solver(solver)?,
        2 => it.set_contact_solver(solver)?,
        3 => it.set_impacts(dice.of(&[Impacts::Simultaneous, Impacts::Propagating]))?,
        4 => it.set_substeps(dice.of(&[0, 2, 4, 5]))?,
        5 | 6 => it.set_scheme(dice.of(&[Scheme::Impulses, Scheme::Forces, Scheme::Positions]))?,
        7 => it.set_detection(dice.of(&[Detection::EachSubstep, Detection::EachStep, seldom]))?,
        8 => it.set_time_step(1.0 / dice.of(&[-1.0, 30.0, 60.0, 240.0]))?,
        _ => it.set_precision(dice.of(&[Precision::F32, Precision::F64]))?,
    })
}

fn systems(universe: &mut Universe, dice: &mut Dice) -> Call {
    use Interaction::{Adopt, Exchange, Ignore, OneWay};
    let (a, b) = (dice.system(universe)?, dice.system(universe)?);
    let room = Aabb::from_center(dice.point(1.0), DVec3::ONE);
    Some(match dice.below(12) {
        0..3 if universe.systems().count() < 4 => {
            let system = System::new().time_step(1.0 / dice.of(&[0.0, 50.0, 60.0, 144.0, 400.0]));
            let system = system.precision(dice.of(&[Precision::F32, Precision::F64]));
            universe.add_system(system).map(drop)
        }
        0..6 => {
            universe.set_interaction(a, b, dice.of(&[Adopt, Exchange, Exchange, OneWay(a), Ignore]))
        }
        6 => universe.get_mut(a).map(|mut it| it.set_enabled(!dice.one_in(3))),
        7 => universe.remove(a),
        8 => universe
            .get_mut(a)
            .and_then(|mut it| it.set_region(dice.one_in(2).then_some((room, 0.1)))),
        9 => universe.get_mut(a).and_then(|mut it| it.set_models([dice.model(), Model::Rigid])),
        _ if universe.extensions().count() >= 3 => return None,
        _ => universe.add_system_controller(a, "meddler", things::meddle).map(drop),
    })
}

fn transfer(universe: &mut Universe, dice: &mut Dice) -> Call {
    let (object, system) = (dice.object(universe, |_| true)?, dice.system(universe)?);
    Some(dice.of(&[Universe::transfer, Universe::transfer, Universe::transfer_group])(
        universe, object, system,
    ))
}

fn ropes(universe: &mut Universe, dice: &mut Dice) -> Call {
    let is_rope = |it: &s2api::ObjectRef| universe.rope(it.handle()).is_ok();
    let Some(rope) = dice.object(universe, is_rope).filter(|_| !dice.one_in(4)) else {
        let object = if dice.one_in(3) { dice.skin() } else { dice.rope() };
        return place(universe, dice, object);
    };
    Some(match dice.below(4) {
        0 => universe.rope_mut(rope).and_then(|mut it| it.cut(dice.number(0.0, 1.0))).map(drop),
        1 => {
            let knot = universe.rope(rope).and_then(|it| it.connector(dice.of(&[0.0, 0.3, 0.6])));
            let other = dice.part(universe)?;
            knot.and_then(|knot| universe.add(Constraint::ball(knot, other))).map(drop)
        }
        _ => {
            let length = dice.number(0.0, 2.0).clamp(-1.0, 2.0);
            universe.rope_mut(rope).and_then(|mut it| it.reel_to(length, 4.0, 40.0))
        }
    })
}

fn soft_bodies(universe: &mut Universe, dice: &mut Dice) -> Call {
    // They take a hundred times as long to step as the rest.
    if universe.objects().filter(|it| it.vertices().next().is_some()).count() >= 2 {
        return switch(universe, dice);
    }
    let object = dice.soft_body();
    place(universe, dice, object)
}

fn characters(universe: &mut Universe, dice: &mut Dice) -> Call {
    let walker = dice.object(universe, |it| it.character().is_some());
    if walker.is_none() || dice.one_in(5) {
        let object = Object::character(Shape::capsule(DVec3::Y, 0.2, 0.6), dice.character());
        return place(universe, dice, object);
    }
    on!(universe, walker, |it| match dice.below(4) {
        0 => it.jump(dice.number(1.0, 4.0))?,
        1 => it.set_character(Some(dice.character()).filter(|_| !dice.one_in(3)))?,
        _ => it.walk(dice.vector(2.0))?,
    })
}

fn vehicles(universe: &mut Universe, dice: &mut Dice) -> Call {
    if dice.one_in(2) {
        return dice
            .vehicle()
            .map_or_else(|error| Some(Err(error)), |it| place(universe, dice, it));
    }
    let law = dice.of(&[None, Some(things::thrust()), Some(DriveLaw::wheels())]);
    let object = dice.object(universe, |it| it.parts().count() > 1);
    on!(universe, object, |it| it.set_drive_law(dice.model(), law)?)
}

fn control(universe: &mut Universe, dice: &mut Dice) -> Call {
    let control =
        dice.handle(universe.objects().flat_map(|it| it.controls()).map(|it| it.handle()));
    on!(universe, control, |it| match dice.below(5) {
        0 => it.set_gains(dice.number(0.0, 200.0), dice.number(0.0, 20.0))?,
        1 => it.set_cap(dice.number(0.0, 100.0))?,
        _ => it.set_value(dice.number(-1.0, 3.0))?,
    })
}

fn animation(universe: &mut Universe, dice: &mut Dice) -> Call {
    let anchor = dice.part(universe).filter(|_| dice.one_in(2)).map_or(World.into(), Anchor::from);
    let stance = dice.of(&[Stance::kinematic(), Stance::servo(100.0, 10.0), Stance::limp()]);
    on!(universe, dice.object(universe, |it| it.parts().count() > 1), |it| match dice.below(7) {
        0 | 1 => it.play(&Clip::new().dof("elbow", dice.sway()).fade(dice.number(0.0, 0.3)))?,
        2 => it.set_stance(dice.of(&["*", "elbow"]), stance, dice.number(0.0, 0.3))?,
        3 =>
            it.reach("tool", Goal::position(dice.pose().position).relative_to(anchor).fade(0.3))?,
        4 => it.stop_reaching("tool", dice.number(0.0, 0.3))?,
        5 => it.set_clip_speed(dice.number(-1.0, 2.0))?,
        _ => it.stop_animation(),
    })
}

fn detail(universe: &mut Universe, dice: &mut Dice) -> Call {
    let connector = dice.handle(universe.connectors().map(|it| it.handle()));
    match dice.below(7) {
        0 => {
            let connector = Connector::point(dice.part(universe)?, dice.vector(0.3));
            Some(universe.add(connector).map(drop))
        }
        1 | 2 => Some(universe.add_observer(connector?)),
        3 => Some(universe.remove(connector?)),
        4 => on!(universe, connector, |it| it.set_local_pose(dice.vector(0.3))?),
        _ => on!(universe, dice.object(universe, |_| true), |it| it
            .set_level_of_detail(dice.policy())?),
    }
}

fn fields(universe: &mut Universe, dice: &mut Dice) -> Call {
    let extension = dice.handle(universe.extensions().map(|it| it.handle()));
    match dice.below(4) {
        0 if universe.extensions().count() < 3 => Some(universe.add(dice.fluid()).map(drop)),
        1 if universe.extensions().count() < 3 => {
            let pull = PointGravity::new(dice.number(1.0, 9.0), 0.5);
            let pull = pull.on(dice.object(universe, |_| true)?);
            Some(universe.add(pull).map(drop))
        }
        2 => on!(universe, extension, |it| it.set_enabled(dice.one_in(2))),
        _ => Some(universe.remove(extension?)),
    }
}
