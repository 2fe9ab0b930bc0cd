//! What blows up is named and set aside, in every Model and by every method, and the rest goes on.

use super::fixture::*;

fn methods() -> [(&'static str, System); 8] {
    [
        ("default", System::new()),
        ("iterative, f64", System::new().solver(Solver::Iterative).precision(Precision::F64)),
        ("direct", System::new().solver(Solver::Direct).impacts(Impacts::Propagating)),
        ("Verlet", System::new().integrator(Integrator::Verlet)),
        ("implicit", System::new().integrator(Integrator::Implicit)),
        ("forces", System::new().scheme(Scheme::Forces)),
        ("positions", System::new().scheme(Scheme::Positions)),
        ("each substep", System::new().detection(Detection::EachSubstep)),
    ]
}

/// Two links of 1 g on a hinge.
fn flail() -> Object {
    let link = Part::new(Shape::cuboid([0.4, 0.1, 0.1])).mass(0.001);
    let hinge = Joint::hinge("root", DVec3::X * 0.25, DVec3::Y).on_child(DVec3::X * -0.25);
    Object::dynamic(&link).part("flap", &link, hinge)
}

fn victims() -> Vec<(String, Object)> {
    let others = [
        ("rope", Object::rope(Rope::between(DVec3::ZERO, DVec3::X).segments(3).radius(0.05))),
        ("cloth", Object::dynamic(Cloth::grid([0.5; 2], [2; 2]))),
        ("solid", Object::dynamic(Solid::cuboid([0.1; 3], [1; 3]))),
        ("character", Object::character(Shape::sphere(0.05), Character::new())),
        ("fixed base", flail().fixed_base(true).model(Model::Reduced)),
    ];
    let flails = Model::ALL.iter().map(|&model| (model.to_string(), flail().model(model)));
    flails.chain(others.map(|(name, it)| (name.to_owned(), it))).collect()
}

fn last_part(universe: &Universe, object: ObjectHandle) -> Result<PartHandle> {
    Ok(universe.get(object)?.parts().last().expect("it has a root").handle())
}

/// Whether it did anything: not every Object can take every blow.
type Blow = fn(&mut Universe, ObjectHandle) -> Result<bool>;

/// The first two are caught before the step, and the others only in it.
const BLOWS: [(&str, Blow); 4] = [
    ("the largest force", |universe, victim| {
        let part = last_part(universe, victim)?;
        universe.get_mut(part)?.apply_force(DVec3::Z * f64::MAX).map(|()| true)
    }),
    ("the largest impulse", |universe, victim| {
        let part = last_part(universe, victim)?;
        universe.get_mut(part)?.apply_impulse(DVec3::Z * 1e18).map(|()| true)
    }),
    ("a runaway motor", |universe, victim| {
        let Ok(hinge) = universe.joint(victim, "flap") else { return Ok(false) };
        universe.get_mut(hinge)?.set_motor(Motor::effort(1e18))?;
        Ok(universe.get(hinge)?.is_active())
    }),
    ("a runaway rail", |universe, victim| {
        let rail = Constraint::point_on_line(World, last_part(universe, victim)?).axis(DVec3::Z);
        let rail = rail.at(universe.get(last_part(universe, victim)?)?.position());
        universe.add(rail.motor(Motor::effort(1e18)))?;
        Ok(!universe.get(victim)?.has_fixed_base())
    }),
];

/// A stack and a pendulum, which are solved in the same packs as the victim, go on to a micrometre.
#[test]
fn an_object_that_diverges_is_set_aside_and_spoils_no_other() -> Result<()> {
    let mut expect = Expect::default();
    for ((method, system), (name, victim)) in each(methods(), victims()) {
        let mut calm = Universe::with_system(system)?;
        calm.add(ground())?;
        let victim = calm.add(victim.name("victim").at([9.0, 0.05, 0.0]))?;
        let mut others = stack(&mut calm, DVec3::ZERO, 2)?;
        others.push(calm.add(ball(0.1).at([-4.0, 3.0, 0.0]))?);
        calm.add(Constraint::hinge(World, others[2]).axis(DVec3::Z).at([-5.0, 3.0, 0.0]))?;
        calm.step_n(3)?;
        let start = calm.clone();
        calm.step_n(6)?;
        for (how, blow) in BLOWS {
            expect.case(format!("{method}, {name}, {how}"));
            let mut universe = start.clone();
            if !blow(&mut universe, victim)? {
                continue;
            }
            let errors: Vec<_> = (0..6).filter_map(|_| universe.step().err()).collect();
            let blames = |it: &Error| {
                (it.kind(), it.place(), it.objects())
                    == (ErrorKind::Diverged, "Object `victim`", &[victim])
            };
            expect.that(
                &format!("{errors:?} names it once"),
                matches!(&errors[..], [it] if blames(it)),
            );
            let it = universe.get(victim)?;
            expect.that("it is set aside, at rest", !it.is_enabled() && it.kinetic_energy() == 0.0);
            // Its last good pose is that of a substep, if each is a step of its own.
            let shift = it.center_of_mass().distance(start.get(victim)?.center_of_mass());
            expect.at_most(
                "its shift",
                shift,
                if method == "each substep" { f64::MAX } else { 0.05 },
            );
            for &other in &others {
                expect.vector(
                    "another's place",
                    universe.get(other)?.position(),
                    calm.get(other)?.position(),
                    1e-6,
                );
            }
            expect.that("the invariants hold", s2api::inspect::audit(&universe).is_empty());

            universe.remove_all(
                universe.constraints().skip(1).map(|it| it.handle()).collect::<Vec<_>>(),
            )?;
            if let Ok(hinge) = universe.joint(victim, "flap") {
                universe.get_mut(hinge)?.set_motor(None)?;
            }
            universe.get_mut(victim)?.set_enabled(true)?;
            expect.that("it can come back", universe.step_n(3).is_ok());
        }
    }
    Ok(())
}

/// What is caught before the step never reaches the cube that the victim lies on. What blows up in
/// a step may throw the cube, or take it along, and then that is named too.
#[test]
fn what_touches_it_is_named_with_it_or_stays_sane() -> Result<()> {
    let interactions = [None, Some(Interaction::Adopt), Some(Interaction::Exchange)];
    let mut expect = Expect::default();
    for (((method, system), model), (interaction, (how, blow))) in each(
        each(methods(), [Model::Maximal, Model::Reduced]),
        Vec::from_iter(each(interactions, BLOWS)),
    ) {
        expect.case(format!("{method}, {model}, {interaction:?}, {how}"));
        let mut universe = Universe::with_system(system)?;
        universe.add(ground())?;
        let victim = universe.add(flail().model(model).at([-0.25, 1.05, 0.0]))?;
        let plinth =
            universe.add(Object::dynamic(Shape::cube(1.0)).mass(0.01).at(DVec3::Y / 2.0))?;
        if let Some(interaction) = interaction {
            let fine = universe.add_system(System::new().time_step(0.007))?;
            universe.set_interaction(universe.default_system(), fine, interaction)?;
            universe.transfer(plinth, fine)?;
        }
        universe.step_n(3)?;
        blow(&mut universe, victim)?;
        let named = universe.step_n(6).err().map_or(Vec::new(), |it| it.objects().to_vec());
        let plinth = universe.get(plinth)?;
        expect.that("the victim is named", named.contains(&victim));
        expect.that(
            "the cube is named just if disabled",
            named.contains(&plinth.handle()) != plinth.is_enabled(),
        );
        let reach = if how.contains("runaway") { f64::MAX } else { GIVE };
        expect.vector("the cube", plinth.position(), DVec3::Y / 2.0, reach);
        expect.that("its load is finite", plinth.contact_force().is_finite());
        expect.that("the invariants hold", s2api::inspect::audit(&universe).is_empty());
    }
    Ok(())
}
