//! Removing bodies from a running Universe, and using their handles afterwards.

use super::fixture::*;

/// Five links of 1 kg hang from a fixed block, on which a loose cube rests.
struct Chain {
    universe: Universe,
    cube: ObjectHandle,
    links: Vec<ObjectHandle>,
    joints: Vec<ConstraintHandle>,
    /// Those of the links, which outlast a merge.
    parts: Vec<PartHandle>,
    /// What the Constraints have become, if the chain is one Object.
    inner: Vec<JointHandle>,
}

const MODELS: [Option<Model>; 3] = [None, Some(Model::Maximal), Some(Model::Reduced)];

/// Cuts a link's inner joints, if it has any, and removes it.
fn remove_link(universe: &mut Universe, link: PartHandle) -> Result<()> {
    let joints = universe.get(link)?.object().joints();
    let own = joints.filter(|joint| joint.parts().iter().flatten().any(|it| it.handle() == link));
    for joint in own.map(|joint| joint.handle()).collect::<Vec<_>>() {
        universe.split(joint)?;
    }
    universe.remove(universe.get(link)?.object().handle())
}

impl Chain {
    /// With no Model, each link is an Object.
    fn after_a_second(model: Option<Model>) -> Result<Self> {
        let mut universe = awake()?;
        let block = Object::fixed(Shape::cube(1.0)).at([0.0, 0.5, 0.0]);
        let base = block.clone().motion(Motion::Dynamic).fixed_base(true);
        let block = universe.add(if model.is_some() { base } else { block })?;
        let mut above = block;
        let cube = universe.add(cube().at([0.0, 1.25, 0.0]))?;
        let (mut links, mut joints) = (Vec::new(), Vec::new());
        for top in (0..5).map(|index| DVec3::NEG_Y * 0.5 * f64::from(index)) {
            let link = Object::dynamic(Shape::cuboid([0.05, 0.5, 0.05])).mass(1.0);
            let link = universe.add(link.at(top - 0.25 * DVec3::Y))?;
            joints.push(universe.add(Constraint::ball(above, link).at(top))?);
            links.push(link);
            above = link;
        }
        let parts = links.iter().map(|&link| Ok(universe.get(link)?.root().handle()));
        let (parts, mut inner) = (parts.collect::<Result<_>>()?, Vec::new());
        if let Some(model) = model {
            inner = assemble(&mut universe, model, &[&[block], &links[..]].concat())?.1;
        }
        universe.run(1.0)?;
        Ok(Self { universe, cube, links, joints, parts, inner })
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
        for &part in &self.parts {
            assert_eq!(universe.get_mut(part).err().map(|error| error.kind()), Some(kind));
        }
        for &joint in &self.inner {
            assert_eq!(universe.split(joint).err().map(|error| error.kind()), Some(kind));
        }
        assert_eq!((universe.state_hash(), universe.object_count()), before);
    }
}

#[test]
fn removing_a_link_unloads_the_chain_above_and_frees_the_rest() -> Result<()> {
    MODELS.into_iter().try_for_each(remove_the_third)
}

fn remove_the_third(model: Option<Model>) -> Result<()> {
    let Chain { mut universe, cube, parts: links, joints, inner, .. } =
        Chain::after_a_second(model)?;
    let load = |universe: &Universe| match inner.first() {
        Some(&top) => universe.get(top).map(|top| top.force().y),
        None => universe.get(joints[0]).map(|top| top.force().y),
    };
    let mut expect = Expect::default();
    expect.case(format!("{model:?}"));
    expect.percent("the first load", load(&universe)?, 5.0 * GRAVITY, 1.0);
    remove_link(&mut universe, links[2])?;
    expect.at_most("the cube's travel", universe.travel(cube, 0.5)?.length(), 1e-4);
    expect.percent("the load left", load(&universe)?, 2.0 * GRAVITY, 1.0);
    for &link in &links[3..] {
        let fall = DVec3::NEG_Y * 0.5 * GRAVITY;
        expect.vector_percent("the fall", universe.get(link)?.velocity(), fall, 1.0);
    }
    Ok(())
}

#[test]
fn handles_stay_stale_after_removal_in_any_order_and_reuse_of_their_slots() -> Result<()> {
    MODELS.into_iter().try_for_each(remove_the_rest)
}

fn remove_the_rest(model: Option<Model>) -> Result<()> {
    let mut chain = Chain::after_a_second(model)?;
    remove_link(&mut chain.universe, chain.parts[2])?;
    chain.universe.run(0.5)?;
    let mut expect = Expect::default();
    for order in 0..24 {
        expect.case(format!("{model:?}, order {order}"));
        let mut universe = chain.universe.clone();
        let start = universe.get(chain.cube)?.position();
        // The digits of `order` in the factorial base pick each of the 24 permutations once.
        let (mut left, mut digits) = ([0, 1, 3, 4].map(|index| chain.parts[index]).to_vec(), order);
        for count in (1..=4).rev() {
            remove_link(&mut universe, left.remove(digits % count))?;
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
    for model in MODELS {
        let mut other = Chain::after_a_second(model)?.universe;
        Chain::after_a_second(model)?.expect_refusals(&mut other, ErrorKind::ForeignHandle);
    }
    Ok(())
}
