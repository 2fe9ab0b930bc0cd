//! A scene with every kind of thing in it.

use super::*;
use s2api::{ObjectMut, ObjectRef, scene::Scene};

/// Kicks an Object at each seventh call, so its count matters. Events change the kick a little: enough
/// to change the bits, but not the path of a rebuilt Universe, which reports its contacts again.
#[derive(Clone, Default)]
pub struct Kicker {
    pub calls: u8,
}

impl Controller for Kicker {
    fn control(&mut self, tick: &mut Tick) -> Outcome {
        self.calls = (self.calls + 1) % 7;
        let size = if self.calls == 0 { 1.0 + 1e-3 * tick.events().len() as f64 } else { 0.0 };
        tick.get_mut(tick.object("top")?)?.apply_impulse(DVec3::X * 0.1 * size)
    }

    fn save_state(&self) -> Vec<u8> {
        vec![self.calls]
    }

    fn load_state(&mut self, state: &[u8]) -> Outcome {
        let &[calls @ 0..7] = state else { return Err(s2api::Error::custom("no count")) };
        self.calls = calls;
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Drag(pub u8);

impl ForceField for Drag {
    fn force(&self, probe: &Probe) -> DVec3 {
        -0.01 * f64::from(self.0) * probe.mass * probe.velocity
    }

    fn save_state(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn load_state(&mut self, state: &[u8]) -> Outcome {
        self.0 = state.first().copied().unwrap_or_default();
        Ok(())
    }
}

pub fn level(ends: &[Pose]) -> [f64; 1] {
    [ends[0].position.y - ends[1].position.y]
}

pub fn flicker(_: ObjectRef, universe: &Universe) -> Model {
    Model::ALL[(universe.steps() / 30) as usize % Model::ALL.len()]
}

pub fn thrust() -> DriveLaw {
    let law = DriveLaw::custom(|it: &mut ObjectMut, _| it.apply_force([50.0, 0.0, 0.0]));
    law.resume(|it| it.apply_impulse(DVec3::Y))
}

pub fn code() -> UserCode {
    (UserCode::new().controller("kicker", Kicker::default()).field("drag", Drag::default()))
        .constraint("level", level)
        .rule("cart", flicker)
        .drive_law("cart", Model::Rigid, thrust())
}

fn add_relations(universe: &mut Universe) -> Outcome {
    let at = |place: f64| DVec3::new(3.0 * place, 5.0, 40.0);
    let ball = |place| Object::dynamic(Shape::sphere(0.25)).at(at(place)).velocity([0.0, 0.0, 0.5]);
    let balls = universe.add_all((0..20).map(f64::from).map(ball))?;
    let around = |place, offsets: &[[f64; 3]]| -> Vec<_> {
        offsets.iter().map(|&offset| at(place) + DVec3::from(offset)).collect()
    };
    let wire = Curve::polyline(around(0.0, &[[0.0, 0.3, -1.0], [0.0; 3], [0.1, -0.7, 3.3]]))?;
    let ring = Curve::closed_spline(around(1.0, &[[0.0; 3], [1.0, -1.0, 1.0], [-1.0, 0.0, 2.0]]))?;
    let sheet = around(2.0, &[[-1.0, 0.0, -1.0], [0.0, 0.0, 9.0], [1.0, 0.0, -1.0]]);
    let surface = |shape: Shape| Connector::surface(World, shape);
    let floor = Shape::half_space(DVec3::Y).at([0.0, 4.75, 0.0]);
    let dome = Shape::sphere(1.0).at(at(4.0) - 1.25 * DVec3::Y);
    let hook = |place| Connector::point(World, at(place) + DVec3::Y);
    let spin = |index: usize| Constraint::hinge(World, balls[index]).axis(DVec3::Z);
    let driver = universe.add(spin(9).motor(Motor::velocity(30.0, 100.0)))?;
    let (driven, rack) = (universe.add(spin(10))?, Constraint::slider(World, balls[11]));
    let rack = universe.add(rack.axis(DVec3::Z))?;
    let camera = universe.add(Connector::point(World, at(0.0)).user_data(3))?;
    universe.add_observer(camera)?;
    universe.add_all([
        Constraint::point_on_curve(Connector::curve(World, &wire), balls[0]),
        Constraint::rail(Connector::curve(World, &ring), balls[1]),
        Constraint::point_on_surface(surface(Shape::mesh(sheet, [[0, 1, 2]])), balls[2]),
        Constraint::rolling_wheel(surface(floor), balls[3], 0.25),
        Constraint::rolling_ball(surface(dome), balls[4], 0.25),
        Constraint::pulley(balls[5], hook(5.0), hook(6.0), balls[6], 2.0),
        Constraint::custom([balls[7], balls[8]], level).name("level"),
        Constraint::gear(driver, driven, -2.0),
        Constraint::rack_and_pinion(driven, rack, 0.01),
        Constraint::screw(World, balls[12], 0.3).axis(DVec3::Y),
        Constraint::six_axis(World, balls[13]).limits(-0.1, 0.1),
        Constraint::universal(balls[14], balls[15]).axis(DVec3::Y).enabled(false),
        Constraint::planar(World, balls[14]).axis(DVec3::X),
        Constraint::cylindrical(World, balls[15]).axis(DVec3::Z),
        Constraint::point_on_line(World, balls[16]).axis(DVec3::Z),
        Constraint::point_on_plane(World, balls[17]).axis(DVec3::Y),
        Constraint::ball(World, balls[18]).breaks_at(1.0).name("thread"),
        Constraint::ball(balls[19], camera).breaks_at(1e9).enabled(false),
    ])?;
    let policy = LevelOfDetail::by_distance(Model::Rigid).beyond(57.1, Model::Particle);
    universe.get_mut(balls[19])?.set_level_of_detail(policy.hysteresis(0.0).hold(0.1))
}

fn add_systems(universe: &mut Universe) -> Outcome {
    for (z, interaction) in [(60.0, Interaction::Adopt), (70.0, Interaction::Exchange)] {
        let fine = System::new().time_step(0.003).models([Model::Rigid, Model::Maximal]);
        let fine = universe.add_system(fine)?;
        universe.set_interaction(universe.default_system(), fine, interaction)?;
        let cube = |y| Object::dynamic(Shape::cube(1.0).contact_events(true)).at([0.0, y, z]);
        universe.add_all([cube(0.5), cube(1.7).system(fine), cube(3.0).model(Model::Reduced)])?;
        universe.add_system_controller(fine, "kicker", Kicker { calls: 2 })?;
    }
    Ok(())
}

/// It is being reeled in, with a deformable ball on it.
fn add_rope(universe: &mut Universe) -> Outcome {
    let rope = Rope::between([0.0, 9.0, 120.0], [0.3, 7.0, 120.0]).segments(5);
    let rope = universe.add(Object::rope(rope))?;
    let ball = Part::new(Shape::sphere(0.1)).deformable(Softness::new().linear(1e3, 9.0), 0.5);
    let ball = universe.add(Object::dynamic(ball).at([0.3, 6.8, 120.0]))?;
    universe.add(Constraint::ball(World, universe.connector(rope, "start")?))?;
    universe.add(Constraint::ball(universe.connector(rope, "end")?, ball))?;
    universe.rope_mut(rope)?.reel_to(1.0, 0.5, 2.0)
}

/// The sample scene file, and what no scene file has.
pub fn scene() -> s2api::Result<Universe> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/version-1.ron");
    let mut universe = Scene::load(path)?.build()?;
    universe.get_mut(universe.default_system())?.set_solver(Solver::Auto)?;
    universe.allow_sleep(true);
    add_relations(&mut universe)?;
    add_systems(&mut universe)?;
    add_rope(&mut universe)?;
    let flag =
        Object::dynamic(Cloth::grid([1.0; 2], [2; 2]).pin([0])).name("flag").at([40.0, 9.0, 40.0]);
    let flag = universe.add(flag)?;
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|it| it * 0.1);
    let tassel = Object::dynamic(Solid::tetrahedra(corners, [[0, 1, 2, 3]])).at([40.5, 9.0, 40.5]);
    let tassel = universe.add(tassel.name("tassel"))?;
    universe.add(Constraint::ball(flag, tassel).at([40.5, 9.0, 40.5]))?;
    let wheel = |x, z| Joint::wheel("root", [x, -0.2, z]).spring(1e5).damper(1e4);
    let cart = (Object::dynamic(Shape::cuboid([1.0, 0.2, 2.0])).name("cart").at([0.0, 0.6, 90.0]))
        .part("left", Shape::sphere(0.3), wheel(0.8, 1.0).steered())
        .part("right", Shape::sphere(0.3), wheel(-0.8, 1.0).steered())
        .part("back", Shape::sphere(0.3), wheel(0.0, -1.4))
        .tie("right.steer", "left.steer")
        .control("drive", Control::velocity(["back.spin"]).cap(200.0).value(3.0))
        .drive_law(Model::Rigid, thrust())
        .drive_law(Model::Particle, DriveLaw::wheels());
    universe.add(cart.level_of_detail(LevelOfDetail::rule(flicker)))?;
    universe.add(Object::dynamic(Shape::sphere(0.1)).at([999.9, 9.0, 0.0]).velocity(DVec3::X))?;
    universe.add_field("drag", Drag(5));
    universe.add_controller("kicker", Kicker { calls: 4 });
    // Each allocator gets a free slot of a later generation.
    let spare = universe.add(Object::dynamic(Shape::cube(1.0)))?;
    universe.remove(spare)?;
    let spare = universe.add_field("spare", Drag(0));
    universe.remove(spare)?;
    Ok(universe)
}

/// Takes a step, and gives the inputs for the next.
pub fn step(universe: &mut Universe) -> Outcome {
    universe.advance(universe.time_step() * 1.01 / universe.time_scale())?;
    let (top, paddle) = (universe.object("top")?, universe.object("paddle")?);
    let target = universe.get(paddle)?.position() + DVec3::X * 0.01;
    universe.get_mut(top)?.apply_force([0.5, 0.0, 0.0])?;
    universe.get_mut(paddle)?.set_target(target)
}
