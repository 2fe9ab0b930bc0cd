//! A character on slopes, steps, ledges and walls, made of solids and as meshes.

use super::*;

/// Ground whose height along X passes through these points.
fn terrain(profile: &[[f64; 2]], is_mesh: bool) -> Object {
    if is_mesh {
        let vertices = profile.iter().flat_map(|&[x, y]| [[x, y, -9.0], [x, y, 9.0]]);
        let strips = (0..profile.len() as u32 - 1).map(|index| 2 * index);
        let triangles = strips.flat_map(|at| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]]);
        return Object::fixed(Shape::mesh(vertices, triangles.collect::<Vec<_>>()));
    }
    let mut part = Part::empty();
    for &[[x0, y0], [x1, y1]] in profile.array_windows().filter(|[a, b]| a[0] != b[0]) {
        let (from, to) = (dvec3(x0, y0, 0.0), dvec3(x1, y1, 0.0));
        let tilt = DQuat::from_rotation_z((y1 - y0).atan2(x1 - x0));
        let slab = Shape::cuboid([from.distance(to), 1.0, 18.0]);
        part = part.shape(slab.pose((from.midpoint(to) - tilt * DVec3::Y / 2.0, tilt)));
    }
    Object::fixed(part)
}

fn ramp(degrees: f64, length: f64) -> Vec<[f64; 2]> {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let [x, y] = [length * cosine, length * sine];
    vec![[-30.0, 0.0], [0.0, 0.0], [x, y], [x + 30.0, y]]
}

fn stairs(count: u32, rise: f64, tread: f64) -> Vec<[f64; 2]> {
    let each =
        |index| [0.0, rise].map(|up| [tread * f64::from(index), rise * f64::from(index) + up]);
    let (first, last) = ([-30.0, 0.0], [40.0, rise * f64::from(count)]);
    [first].into_iter().chain((0..count).flat_map(each)).chain([last]).collect()
}

#[derive(Clone)]
struct Walk {
    name: String,
    shape: Shape,
    is_mesh: bool,
    speed: f64,
    system: System,
}

/// Where its foot is after each step, and whether it is grounded.
struct Trace(Vec<(DVec3, bool)>);

impl Trace {
    fn end(&self) -> DVec3 {
        self.0[self.0.len() - 1].0
    }

    fn highest(&self) -> f64 {
        self.0.iter().map(|it| it.0.y).fold(f64::MIN, f64::max)
    }

    fn is_grounded(&self) -> bool {
        self.0.iter().all(|it| it.1)
    }
}

impl Walk {
    /// The capsule at 2 m/s and 60 Hz, and then one thing changed at a time.
    fn all() -> Vec<Self> {
        let plain = Self {
            name: "plain".into(),
            shape: capsule(),
            is_mesh: false,
            speed: 2.0,
            system: System::new(),
        };
        let named = |name: &str| Self { name: name.into(), ..plain.clone() };
        let shaped = |name, shape: Shape| Self { shape: shape.at([0.0, 0.9, 0.0]), ..named(name) };
        let solid = [
            plain.clone(),
            Self { speed: 0.7, ..named("slow") },
            Self { speed: 7.0, ..named("fast") },
            Self { system: System::new().time_step(1.0 / 30.0), ..named("30 Hz") },
            Self { system: System::new().time_step(1.0 / 240.0), ..named("240 Hz") },
            Self { system: System::new().scheme(Scheme::Positions), ..named("positions") },
            shaped("thin", Shape::capsule(DVec3::Y, 0.15, 1.5)),
            shaped("ball", Shape::sphere(0.9)),
            shaped("cylinder", Shape::cylinder(DVec3::Y, 0.3, 1.8)),
            shaped("box", Shape::cuboid([0.5, 1.8, 0.5])),
        ];
        let meshed =
            |it: &Self| Self { name: format!("{}, mesh", it.name), is_mesh: true, ..it.clone() };
        solid.iter().flat_map(|it| [it.clone(), meshed(it)]).collect()
    }

    /// It lands at `start`, and walks for as long as `way` takes.
    fn over(&self, profile: &[[f64; 2]], start: [f64; 2], way: DVec3) -> Result<Trace> {
        let mut universe = awake_with(self.system.clone())?;
        universe.add(terrain(profile, self.is_mesh))?;
        let person = Object::character(self.shape.clone(), Character::new()).mass(PERSON_MASS);
        let person = universe.add(person.at([start[0], start[1], 0.0]))?;
        universe.run(0.1)?;
        universe.get_mut(person)?.walk(way.normalize() * self.speed)?;
        let read =
            |universe: &Universe| universe.get(person).map(|it| (it.position(), it.is_grounded()));
        universe.record(way.length() / self.speed + self.speed / 40.0, read).map(Trace)
    }
}

#[test]
fn it_lands_and_stands_on_a_slope_without_sliding() -> Result<()> {
    let mut expect = Expect::default();
    for walk in Walk::all().into_iter().filter(|it| it.speed == 2.0) {
        expect.case(&walk.name);
        let mut universe = awake_with(walk.system)?;
        universe.add(terrain(&ramp(30.0, 8.0), walk.is_mesh))?;
        let person = Object::character(walk.shape, Character::new()).mass(PERSON_MASS);
        let person = universe.add(person.at([3.0, 3.0, 0.0]))?;
        expect.near("the slide on landing", universe.travel(person, 1.0)?.x, 0.0, 0.01);
        expect.at_most("the creep", universe.travel(person, 10.0)?.length(), 0.001);
        let normal = universe.get(person)?.ground().map_or(DVec3::ZERO, |it| it.normal);
        expect.vector("the normal", normal, dvec3(-0.5, 0.75_f64.sqrt(), 0.0), 1e-3);
    }
    Ok(())
}

#[test]
fn it_keeps_its_speed_and_its_ground_up_and_down_a_ramp() -> Result<()> {
    let mut expect = Expect::default();
    for walk in Walk::all() {
        for degrees in [30.0, 40.0_f64] {
            expect.case(format_args!("{}, {degrees}°", walk.name));
            let (profile, top) = (ramp(degrees, 5.0), 5.0 * degrees.to_radians().sin());
            let up = walk.over(&profile, [-1.5, 0.0], DVec3::X * 7.5)?;
            expect.vector("the end", up.end(), dvec3(6.0, top, 0.0), 0.1);
            // It finds the crest once a step, and so may keep to the slope for one too many.
            let step = Universe::with_system(walk.system.clone())?.time_step();
            let rise = walk.speed * step * degrees.to_radians().tan();
            expect.at_most("the hop at the top", up.highest() - top, rise + GIVE);
            let down = walk.over(&profile, [6.0, top], DVec3::X * -7.5)?;
            expect.vector("the end", down.end(), dvec3(-1.5, 0.0, 0.0), 0.1);
            expect.that("it is grounded going up", up.is_grounded());
            expect.that("it is grounded going down", down.is_grounded());
        }
    }
    Ok(())
}

#[test]
fn it_gains_nothing_on_a_ramp_that_is_too_steep() -> Result<()> {
    let mut expect = Expect::default();
    for walk in Walk::all() {
        expect.case(&walk.name);
        let straight = walk.over(&ramp(50.0, 5.0), [-2.0, 0.0], DVec3::X * 10.0 * walk.speed)?;
        expect.at_most("the height", straight.highest(), 0.02);
        let aslant = walk.over(&ramp(70.0, 5.0), [-2.0, 0.0], dvec3(4.0, 0.0, 4.0))?;
        expect.at_most("the height", aslant.highest(), 0.02);
        expect.percent("the way along it", aslant.end().z, 4.0, 3.0);
    }
    Ok(())
}

#[test]
fn it_slides_down_a_slope_that_is_too_steep_whatever_it_wishes() -> Result<()> {
    let mut expect = Expect::default();
    for wish in [0.0, 2.0] {
        expect.case(wish);
        let (mut universe, slope) = (awake()?, 50.0_f64.to_radians());
        universe.add(ground().rotation(DQuat::from_rotation_z(slope)))?;
        let person = universe.add(person().at([0.0, 0.3 / slope.cos() - 0.3, 0.0]))?;
        universe.get_mut(person)?.walk(DVec3::X * wish)?;
        let grounded = universe.record(1.0, |it| Ok(it.get(person)?.is_grounded()))?;
        expect.that("it is never grounded", !grounded.contains(&true));
        expect.percent(
            "the speed",
            universe.get(person)?.velocity().length(),
            GRAVITY * slope.sin(),
            1.0,
        );
    }
    Ok(())
}

#[test]
fn it_is_grounded_between_two_steep_slopes() -> Result<()> {
    let mut universe = awake()?;
    universe.add_all([-1.0, 1.0].map(|angle| ground().rotation(DQuat::from_rotation_z(angle))))?;
    let person = universe.add(person().at([0.3, 1.5, 0.0]))?;
    universe.run(2.0)?;
    let normal = universe.get(person)?.ground().map_or(DVec3::ZERO, |it| it.normal);
    Expect::default().vector("the normal", normal, DVec3::Y, 1e-6);
    Ok(())
}

#[test]
fn it_mounts_a_step_up_to_its_step_height_and_no_higher() -> Result<()> {
    let mut expect = Expect::default();
    for walk in Walk::all() {
        for way in [dvec3(3.5, 0.0, 0.0), dvec3(3.5, 0.0, 4.0)] {
            for rise in [0.05, 0.25, 0.295] {
                expect.case(format_args!("{}, {rise} m, {way}", walk.name));
                let trace = walk.over(&stairs(1, rise, 0.0), [-1.5, 0.0], way)?;
                expect.near("the height", trace.end().y, rise, GIVE);
                expect.at_most("the hop", trace.highest() - rise, 0.02);
                expect.that("it is grounded", trace.is_grounded());
            }
            for rise in [0.31, 0.35] {
                expect.case(format_args!("{}, {rise} m, {way}", walk.name));
                let trace = walk.over(&stairs(1, rise, 0.0), [-1.5, 0.0], way)?;
                expect.at_most("the height", trace.highest(), GIVE);
            }
        }
    }
    Ok(())
}

#[test]
fn it_walks_up_and_down_stairs() -> Result<()> {
    let mut expect = Expect::default();
    for walk in Walk::all() {
        expect.case(&walk.name);
        let profile = stairs(10, 0.18, 0.28);
        let up = walk.over(&profile, [-1.5, 0.0], DVec3::X * 8.0)?;
        expect.near("the height", up.end().y, 1.8, GIVE);
        expect.at_most("the hop at the top", up.highest() - 1.8, 0.02);
        let down = walk.over(&profile, [4.0, 1.8], DVec3::X * -6.0)?;
        expect.vector("the end", down.end(), dvec3(-2.0, 0.0, 0.0), 0.1);
        expect.that("it is grounded going up", up.is_grounded());
        expect.that("it is grounded going down", down.is_grounded());
    }
    Ok(())
}

#[test]
fn it_stays_where_it_stops_on_the_edge_of_a_step() -> Result<()> {
    let (mut universe, person) = on_ground(person().at([-1.0, 0.0, 0.0]))?;
    universe.add(Object::fixed(block([0.0, 0.0, -2.0], [2.0, 0.25, 2.0])))?;
    universe.allow_sleep(true);
    universe.get_mut(person)?.walk(DVec3::X * 0.5)?;
    universe.run(1.5)?;
    universe.get_mut(person)?.walk(DVec3::ZERO)?;
    universe.run(0.1)?;
    let mut expect = Expect::default();
    expect.near("the height", universe.get(person)?.position().y, 0.12, 0.1);
    expect.at_most("the creep", universe.travel(person, 2.0)?.length(), 0.001);
    expect.that("it sleeps", universe.get(person)?.is_asleep());
    Ok(())
}

#[test]
fn seams_in_a_flat_floor_are_not_felt() -> Result<()> {
    let profile: Vec<_> = (-4..24).map(|index| [0.5 * f64::from(index), 0.0]).collect();
    let mut expect = Expect::default();
    for walk in Walk::all() {
        expect.case(&walk.name);
        let trace = walk.over(&profile, [0.2, 0.0], dvec3(5.0, 0.0, 1.5))?;
        expect.at_most("the bump", trace.highest(), 0.002);
        expect.vector("the end", trace.end(), dvec3(5.2, 0.0, 1.5), 0.1);
    }
    Ok(())
}

#[test]
fn a_low_ceiling_stops_a_jump_and_bars_a_step() -> Result<()> {
    let (mut universe, person) = on_ground(person().at([-1.0, 0.0, 0.0]))?;
    universe.add(Object::fixed(block([-5.0, 1.9, -2.0], [5.0, 2.5, 2.0])))?;
    universe.add(Object::fixed(block([0.0, 0.0, -2.0], [2.0, 0.25, 2.0])))?;
    let mut expect = Expect::default();
    universe.step()?;
    universe.get_mut(person)?.jump(6.0)?;
    // It falls back from rest at the ceiling, in 0.14 s.
    let heights = universe.record(0.2, |it| Ok(it.get(person)?.position().y))?;
    expect.near("the highest", worst(heights), 0.1, GIVE);
    expect.that("it is back", universe.get(person)?.is_grounded());
    universe.get_mut(person)?.walk(DVec3::X * 2.0)?;
    let heights = universe.record(2.0, |it| Ok(it.get(person)?.position().y))?;
    expect.at_most("the highest", worst(heights), 0.1 + GIVE);
    expect.at_most("the way", universe.get(person)?.position().x, -0.2);
    universe.get_mut(person)?.walk(DVec3::X * -2.0)?;
    expect.at_most("the way back", universe.travel(person, 1.0)?.x, -1.8);
    Ok(())
}

#[test]
fn a_jump_is_a_parabola() -> Result<()> {
    let (mut universe, person) = on_ground(person())?;
    universe.get_mut(person)?.walk(DVec3::X * 3.0)?;
    universe.run(0.5)?;
    let (start, mut expect) = (universe.get(person)?.position(), Expect::default());
    universe.get_mut(person)?.jump(5.0)?;
    for step in 1..=60 {
        universe.step()?;
        let time = f64::from(step) * STEP;
        let expected = start + dvec3(3.0, 5.0 - GRAVITY * time / 2.0, 0.0) * time;
        // The scheme is ahead by g·t·h/2.
        let tolerance = GRAVITY * time * SUBSTEP / 2.0 + 0.001;
        expect.vector("the place", universe.get(person)?.position(), expected, tolerance);
        expect.that("it is in the air", !universe.get(person)?.is_grounded());
    }
    universe.step_n(2)?;
    expect.that("it has landed", universe.get(person)?.is_grounded());
    Ok(())
}

#[test]
fn it_walks_alike_with_any_up_and_at_any_scale() -> Result<()> {
    let run = |turn: DQuat, scale: f64| {
        let mut universe = awake()?;
        universe.set_gravity(turn * DVec3::NEG_Y * GRAVITY * scale)?;
        universe.set_length_scale(scale)?;
        let profile = [
            [-9.0, 0.0],
            [0.0, 0.0],
            [0.0, 0.25],
            [1.0, 0.25],
            [3.0, 1.5],
            [4.0, 1.5],
            [4.0, 0.0],
            [19.0, 0.0],
        ];
        universe
            .add(terrain(&profile.map(|point| point.map(|it| it * scale)), true).rotation(turn))?;
        let shape = Shape::capsule(DVec3::Y, 0.3 * scale, 1.2 * scale);
        let gait =
            Character::new().step_height(0.3 * scale).velocity(turn * DVec3::X * 2.0 * scale);
        let gait = gait.acceleration(20.0 * scale).air_acceleration(5.0 * scale);
        let person =
            Object::character(shape, gait).pose((turn * dvec3(-1.0, 0.9, 0.0) * scale, turn));
        let person = universe.add(person)?;
        universe.record(4.0, |it| Ok(turn.inverse() * it.get(person)?.position() / scale))
    };
    let (plain, mut expect) = (run(DQuat::IDENTITY, 1.0)?, Expect::default());
    expect.vector("the end", plain[239], dvec3(6.9, 0.9, 0.0), 0.1);
    let z_up = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
    for (turn, scale) in [
        (z_up, 1.0),
        (DQuat::from_scaled_axis(dvec3(1.0, 2.0, 0.5)), 1.0),
        (z_up, 0.01),
        (z_up, 50.0),
    ] {
        expect.case(format_args!("{turn}, {scale}"));
        let misses = run(turn, scale)?.into_iter().zip(&plain).map(|(a, b)| a.distance(*b));
        expect.at_most("the difference", worst(misses), GIVE);
    }
    Ok(())
}

#[test]
fn far_from_the_origin_it_slides_along_a_wall_as_it_does_there() -> Result<()> {
    let run = |distance: f64| {
        let (mut universe, shift) = (awake()?, dvec3(distance, 0.0, distance));
        universe.add(Object::fixed(block([-1e3, -1.0, -1e3], [1e3, 0.0, 1e3])).at(shift))?;
        universe.add(Object::fixed(block([-1e3, 0.0, 5.0], [1e3, 3.0, 6.0])).at(shift))?;
        let mut all = stack(&mut universe, shift + DVec3::NEG_Z * 5.0, 5)?;
        let slick = Material::new().friction(0.0).friction_combine(Combine::Min);
        let puck = Object::dynamic(Shape::cylinder(DVec3::Y, 0.1, 0.04)).material(slick);
        all.push(universe.add(puck.at(shift + DVec3::Y * 0.02).velocity(DVec3::X * 0.01))?);
        all.push(universe.add(person().at(shift + DVec3::Z * 4.7))?);
        universe.get_mut(all[6])?.walk(dvec3(1.0, 0.0, 1.0).normalize() * 2.0)?;
        let read = |universe: &Universe| {
            all.iter()
                .map(|&it| Ok(universe.get(it)?.position() - shift))
                .collect::<Result<Vec<_>>>()
        };
        universe.record(10.0, read)
    };
    let (near, mut expect) = (run(0.0)?, Expect::default());
    for distance in [0.0, 5e3, 1e7] {
        expect.case(distance);
        let far = run(distance)?;
        let misses = far.iter().flatten().zip(near.iter().flatten()).map(|(a, b)| a.distance(*b));
        expect.at_most("the difference", worst(misses), 0.001);
        expect.near("the puck's way", far[599][5].x, 0.1, 0.001);
        expect.percent("the speed", (far[599][6].x - far[59][6].x) / 9.0, 2.0_f64.sqrt(), 1.0);
        expect.at_most("the gap", worst(far.iter().map(|all| all[6].z - 4.7)), 0.001);
    }
    Ok(())
}
