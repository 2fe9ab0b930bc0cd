//! Memory stays flat in a Universe where things are made, switched and removed without end.
//!
//! `S2_TEST_STEPS` sets the length of the run.

mod counting;

use s2api::Result;
use s2api::prelude::*;
use std::sync::atomic::Ordering::Relaxed;

/// Each round makes the same calls, and takes this many steps.
const ROUND: usize = 40;

fn arm() -> Object {
    let link = Part::new(Shape::cuboid([0.4, 0.1, 0.1]).contact_events(true)).mass(1.0);
    let hinge = |parent| Joint::hinge(parent, DVec3::X / 4.0, DVec3::Z).on_child(DVec3::X / -4.0);
    Object::dynamic(&link)
        .part("upper", &link, hinge("root"))
        .part("lower", &link, hinge("upper"))
        .connector("tip", Connector::point("lower", DVec3::X / 4.0))
}

fn cube() -> Object {
    Object::dynamic(Shape::cube(0.4).contact_events(true)).mass(2.0)
}

/// What stays for the whole run, and so could hoard.
struct Yard {
    universe: Universe,
    resident: ObjectHandle,
    anvil: ObjectHandle,
    snapshot: Snapshot,
}

impl Yard {
    fn new() -> Result<Self> {
        let mut universe = Universe::new();
        universe.set_thread_pool(ThreadPool::new(1)?);
        universe.set_bounds(Bounds::new([-20.0; 3], [20.0; 3]).fate(Fate::Remove))?;
        universe.add(Object::fixed(Shape::height_field([0.0; 25], 5, 5, [40.0; 2])))?;
        universe.add(Object::fixed(Shape::cube(2.0).role(Role::Sensor)))?;
        let resident = universe.add(arm())?;
        let anvil = universe.add(cube())?;
        Ok(Self { universe, resident, anvil, snapshot: Snapshot::default() })
    }

    /// Takes a tenth of a round, as frames or as plain steps, and switches the resident.
    fn step(&mut self, model: Model) -> Result<()> {
        self.universe.switch(self.resident, model)?;
        let end = self.universe.steps() + ROUND as u64 / 10;
        self.universe.advance(self.universe.time_step())?;
        self.universe.step_n((end - self.universe.steps()) as usize)
    }

    fn bodies_and_joints(&mut self) -> Result<()> {
        let (universe, anvil) = (&mut self.universe, self.anvil);
        let policy = LevelOfDetail::by_distance(Model::Reduced).beyond(1.0, Model::Rigid);
        let guest = arm().control("bend", Control::position(["upper"], 10.0, 1.0));
        let guest = universe.add(guest.level_of_detail(policy).at([0.0, 0.45, 0.0]))?;
        let eye = universe.add(Connector::point(anvil, DVec3::X * 5.0))?;
        universe.add_observer(eye)?;
        universe.add(Constraint::distance(eye, guest).breaks_at(1.0))?;
        let gear = [universe.joint(guest, "lower")?, universe.joint(self.resident, "lower")?];
        universe.add(Constraint::gear(gear[0], gear[1], 2.0))?;
        let bump = universe.get_mut(anvil)?.add_shape(Shape::sphere(0.1))?;
        // It leaves the bounds.
        universe.add(cube().at([19.9, 5.0, 0.0]).velocity(DVec3::X * 9.0))?;
        self.step(Model::Reduced)?;

        let universe = &mut self.universe;
        let load = universe.add(cube().at([0.0, 0.2, 1.4]))?;
        universe.add(Constraint::hinge(self.resident, load).axis(DVec3::Z))?;
        let joints = universe.merge([self.resident, load], Model::Maximal)?;
        self.step(Model::Maximal)?;

        let load = self.universe.split(joints[0].1)?;
        self.universe.remove_all([load, guest])?;
        self.universe.remove(eye)?;
        self.universe.remove(bump)?;
        self.step(Model::Rigid)
    }

    fn systems(&mut self, interaction: Interaction) -> Result<()> {
        let universe = &mut self.universe;
        let fine = universe.add_system(System::new().time_step(0.01).models([Model::Rigid]))?;
        universe.set_interaction(universe.default_system(), fine, interaction)?;
        universe.add_system_controller(fine, "idle", |_: &mut Tick| Ok(()))?;
        universe.add(arm().system(fine).at([0.0, 0.45, 0.0]))?;
        universe.transfer(self.resident, fine)?;
        self.step(Model::Maximal)?;
        self.universe.transfer(self.resident, self.universe.default_system())?;
        self.universe.remove(fine)
    }

    fn movers(&mut self) -> Result<()> {
        let universe = &mut self.universe;
        let wheel = Wheel::new(Part::new(Shape::cylinder(DVec3::X, 0.2, 0.1)).mass(5.0)).driven();
        let cart = Vehicle::new(Part::new(Shape::cube(0.3)).mass(50.0)).axle(
            "axle",
            [0.4, 0.0, 0.0],
            wheel,
        );
        let cart = universe.add(cart.cruise(10.0).build()?.at([4.0, 0.2, 0.0]))?;
        let walker = Object::character(Shape::sphere(0.3), Character::new().velocity(DVec3::X));
        let walker = universe.add(walker.at([-0.5, 0.3, 0.0]))?;
        let wind = universe.add(Fluid::wind(DVec3::X))?;
        let mut resident = universe.get_mut(self.resident)?;
        resident.play(&Clip::new().dof("upper", Keyframes::linear([(0.0, 0.0), (1.0, 0.5)])))?;
        resident.set_prescription("root.z", Prescription::velocity(0.1).cap(10.0))?;
        self.step(Model::Reduced)?;
        self.universe.switch(cart, Model::Rigid)?;
        self.universe.get_mut(self.resident)?.stop_animation();
        self.universe.get_mut(self.resident)?.set_prescription("root.z", None)?;
        self.step(Model::Particle)?;
        self.universe.remove(wind)?;
        self.universe.remove_all([cart, walker])
    }

    fn ropes_and_cloth(&mut self) -> Result<()> {
        let universe = &mut self.universe;
        let rope = Rope::between([3.0, 0.05, 3.0], [4.0, 0.05, 3.0]).segments(4).radius(0.05);
        let rope = universe.add(Object::rope(rope))?;
        universe.rope_mut(rope)?.reel_to(0.5, 4.0, 40.0)?;
        let cloth = Object::dynamic(Cloth::grid([0.3; 2], [1; 2])).at([-4.0, 0.02, 0.0]);
        let cloth = universe.add(cloth)?;
        universe.add(Constraint::ball(World, cloth).at([-4.15, 0.02, 0.15]))?;
        self.step(Model::Deformable)?;
        self.universe.switch(cloth, Model::Rigid)?;
        let end = self.universe.rope_mut(rope)?.cut(0.4)?;
        self.step(Model::Reduced)?;
        self.universe.remove_all([rope, end, cloth])
    }

    /// It starts from the same poses each time, so that it needs the same room.
    fn round(&mut self) -> Result<()> {
        self.universe.switch(self.resident, Model::Maximal)?;
        for (object, place) in [(self.anvil, [0.0, 0.2, 0.0]), (self.resident, [0.0, 0.05, 1.0])] {
            let mut it = self.universe.get_mut(object)?;
            it.set_pose(place)?;
            it.set_speeds(&vec![0.0; it.read().speeds()?.len()])?;
        }
        for joint in ["upper", "lower"] {
            self.universe.get_mut(self.resident)?.set_coordinate(joint, 0.0)?;
        }
        self.bodies_and_joints()?;
        self.systems(Interaction::Adopt)?;
        self.systems(Interaction::Exchange)?;
        self.movers()?;
        self.ropes_and_cloth()?;
        self.universe.save_into(&mut self.snapshot)?;
        self.universe.remove(self.anvil)?;
        self.universe.restore(&self.snapshot)?;
        self.step(Model::Maximal)
    }
}

#[test]
fn memory_stays_flat_while_things_come_switch_and_go() -> Result<()> {
    let steps = std::env::var("S2_TEST_STEPS").map_or(Ok(12_000), |it| it.parse());
    let rounds = steps.expect("it is a whole number") / ROUND / 10;
    let (mut yard, mut held) = (Yard::new()?, [0; 10]);
    for bytes in &mut held {
        (0..rounds).try_for_each(|_| yard.round())?;
        *bytes = counting::BYTES.load(Relaxed);
    }
    let (steps, allocations) = (yard.universe.steps(), counting::ALLOCATIONS.load(Relaxed));
    println!("{steps} steps, {allocations} allocations; bytes held after each tenth: {held:?}");
    assert_eq!((steps as usize, yard.universe.object_count()), (10 * rounds * ROUND, 4));
    // Buffers may take a few rounds to find their size. One key lost in each round would show.
    assert!(held[9] <= held[2] + 1024, "{held:?}");
    Ok(())
}
