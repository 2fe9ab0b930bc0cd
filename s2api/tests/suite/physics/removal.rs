//! Removing bodies from a running Universe, and using their handles afterwards.

use super::fixture::*;

/// Five links of 1 kg hang from a fixed block, on which a loose cube rests.
struct Chain {
    universe: Universe,
    cube: ObjectHandle,
    links: Vec<ObjectHandle>,
    joints: Vec<ConstraintHandle>,
}

impl Chain {
    fn after_a_second() -> Result<Self> {
        let mut universe = awake()?;
        let mut above = universe.add(Object::fixed(Shape::cube(1.0)).at([0.0, 0.5, 0.0]))?;
        let cube = universe.add(cube().at([0.0, 1.25, 0.0]))?;
        let (mut links, mut joints) = (Vec::new(), Vec::new());
        for top in (0..5).map(|index| DVec3::NEG_Y * 0.5 * f64::from(index)) {
            let link = Object::dynamic(Shape::cuboid([0.05, 0.5, 0.05])).mass(1.0);
            let link = universe.add(link.at(top - 0.25 * DVec3::Y))?;
            joints.push(universe.add(Constraint::ball(above, link).at(top))?);
            links.push(link);
            above = link;
        }
        universe.run(1.0)?;
        Ok(Self { universe, cube, links, joints })
    }

    /// Every use of this chain's links and joints in `universe` must be refused as `kind`.
    fn expect_refusals(&self, universe: &mut Universe, kind: ErrorKind) {
        let before = (universe.state_hash(), universe.object_count());
        for (&link, &joint) in self.links.iter().zip(&self.joints) {
            let errors = [
                universe.get(link).err(),
                universe.get_mut(link).and_then(|mut link| link.set_velocity(DVec3::X)).err(),
                universe.part(link, "root").err(),
                universe.switch(link, Model::Particle).err(),
                universe.add(Connector::point(link, DVec3::ZERO)).err(),
                universe.add(Constraint::ball(World, link)).err(),
                universe.remove(link).err(),
                universe.get(joint).err(),
                universe.get_mut(joint).and_then(|mut joint| joint.set_limits(0.0, 1.0)).err(),
                universe.remove(joint).err(),
            ];
            assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(kind); 10]);
            assert!(!universe.contains(link) && !universe.contains(joint));
        }
        assert_eq!((universe.state_hash(), universe.object_count()), before);
    }
}

#[test]
fn removing_a_link_unloads_the_chain_above_and_frees_the_rest() -> Result<()> {
    let Chain { mut universe, cube, links, joints } = Chain::after_a_second()?;
    let mut expect = Expect::default();
    expect.percent("the first load", universe.get(joints[0])?.force().y, 5.0 * GRAVITY, 1.0);
    universe.remove(links[2])?;
    expect.at_most("the cube's travel", universe.travel(cube, 0.5)?.length(), 1e-4);
    expect.percent("the load left", universe.get(joints[0])?.force().y, 2.0 * GRAVITY, 1.0);
    for &link in &links[3..] {
        let fall = DVec3::NEG_Y * 0.5 * GRAVITY;
        expect.vector_percent("the fall", universe.get(link)?.velocity(), fall, 1.0);
    }
    Ok(())
}

#[test]
fn handles_stay_stale_after_removal_in_any_order_and_reuse_of_their_slots() -> Result<()> {
    let mut chain = Chain::after_a_second()?;
    chain.universe.remove(chain.links[2])?;
    chain.universe.run(0.5)?;
    let mut expect = Expect::default();
    for order in 0..24 {
        expect.case(format!("order {order}"));
        let mut universe = chain.universe.clone();
        let start = universe.get(chain.cube)?.position();
        // The digits of `order` in the factorial base pick each of the 24 permutations once.
        let (mut left, mut digits) = ([0, 1, 3, 4].map(|index| chain.links[index]).to_vec(), order);
        for count in (1..=4).rev() {
            universe.remove(left.remove(digits % count))?;
            digits /= count;
            universe.step()?;
        }
        for index in 0..100 {
            let body = universe.add(ball(0.2).at([5.0 + f64::from(index), 0.0, 0.0]))?;
            universe.add(Constraint::ball(World, body))?;
        }
        chain.expect_refusals(&mut universe, ErrorKind::StaleHandle);
        universe.step()?;
        expect.vector("the cube", universe.get(chain.cube)?.position(), start, 1e-4);
    }
    Ok(())
}

/// The two were built alike, so that their handles differ in nothing but their Universe.
#[test]
fn handles_of_an_unrelated_universe_are_refused() -> Result<()> {
    let mut other = Chain::after_a_second()?.universe;
    Chain::after_a_second()?.expect_refusals(&mut other, ErrorKind::ForeignHandle);
    Ok(())
}
