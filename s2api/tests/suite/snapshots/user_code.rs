//! How the users' own code takes part.

use super::busy::{Drag, Kicker, flicker, level, thrust};
use super::*;

#[test]
fn a_file_names_each_piece_of_code_that_it_lacks() -> Outcome {
    let bytes = busy::scene()?.save()?.to_bytes()?;
    type Addition = fn(UserCode) -> UserCode;
    let steps: [(&str, Addition); 5] = [
        ("custom Constraint `level`", |code| code.constraint("level", level)),
        ("Object `cart`: no file holds its level-of-detail rule", |code| code.rule("*", flicker)),
        ("Object `cart`: no file holds its drive law for the rigid Model", |code| {
            code.drive_law("cart", Model::Rigid, thrust())
        }),
        ("controller `kicker`", |code| code.controller("kicker", Kicker::default())),
        ("force field `drag`", |code| code.field("drag", Drag(0))),
    ];
    let mut code = UserCode::new().field("kicker", Drag(0));
    for (words, give) in steps {
        let error = Snapshot::from_bytes(&bytes, &code).unwrap_err();
        assert!(
            error.kind() == ErrorKind::UnknownName && error.to_string().contains(words),
            "{error}"
        );
        code = give(code);
    }
    Snapshot::from_bytes(&bytes, &code).map(drop)
}

#[test]
fn code_that_does_not_fit_is_refused() -> Outcome {
    let mut universe = busy::scene()?;
    let refusal = |universe: &Universe, code| {
        s2api::Result::<_>::Ok(
            Snapshot::from_bytes(&universe.save()?.to_bytes()?, &code).unwrap_err(),
        )
    };
    let too_many = busy::code().constraint("level", |_: &[Pose]| [0.0; 2]);
    let no_rule = busy::code().drive_law("cart", Model::Rigid, DriveLaw::custom(|_, _| Ok(())));
    for code in [too_many, no_rule] {
        assert_eq!(refusal(&universe, code)?.kind(), ErrorKind::Mismatch);
    }
    universe.add_controller("kicker", Kicker { calls: 200 });
    assert_eq!(refusal(&universe, busy::code())?.to_string(), "controller `kicker`: no count");
    Ok(())
}

#[test]
fn a_closure_goes_back_in_memory_and_starts_afresh_from_a_file() -> Outcome {
    let mut universe = Universe::new();
    let marker = universe.add(Connector::point(World, DVec3::ZERO))?;
    let mut calls = 0;
    let counter = move |tick: &mut Tick| {
        calls += 1;
        tick.get_mut(marker)?.set_user_data(calls);
        Ok(())
    };
    universe.add_controller("counter", counter);
    universe.step_n(3)?;
    let in_memory = universe.save()?;
    let code = UserCode::new().controller("counter", counter);
    for (snapshot, calls) in
        [(Snapshot::from_bytes(&in_memory.to_bytes()?, &code)?, 1), (in_memory, 4)]
    {
        universe.step_n(5)?;
        universe.restore(&snapshot)?;
        universe.step()?;
        assert_eq!(universe.get(marker)?.user_data(), calls);
    }
    Ok(())
}

#[test]
fn a_clone_that_panics_leaves_the_snapshot_as_it_was() -> Outcome {
    struct Unique;

    impl Clone for Unique {
        fn clone(&self) -> Self {
            panic!("there is only one")
        }
    }

    impl ForceField for Unique {
        fn force(&self, _: &Probe) -> DVec3 {
            DVec3::ZERO
        }
    }

    let mut universe = Universe::new();
    let mut snapshot = universe.save()?;
    universe.add_field("unique", Unique);
    universe.step()?;
    assert_eq!(universe.save_into(&mut snapshot).unwrap_err().kind(), ErrorKind::Panicked);
    universe.restore(&snapshot)?;
    assert_eq!((universe.steps(), universe.extensions().count()), (0, 0));
    Ok(())
}
