use crate::workshop;
use s2api::prelude::*;
use s2debug::{DebugStream, Detail, Difference, Recorder, Recording};

/// The workshop, with `meddle` called after each step.
fn record(
    details: &[Detail],
    meddle: impl Fn(&mut Universe, &DebugStream) -> s2api::Result<()>,
) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new(), "").unwrap();
    recorder.set_details(details);
    let mut universe = workshop::build().unwrap();
    for _ in 0..workshop::STEPS {
        workshop::step(&mut universe).unwrap();
        meddle(&mut universe, recorder.stream()).unwrap();
        recorder.record(&universe).unwrap();
    }
    recorder.finish().unwrap()
}

fn diff(first: &[u8], second: &[u8], tolerance: f64) -> Option<Difference> {
    let [mut first, mut second] = [first, second].map(|it| Recording::new(it).unwrap());
    s2debug::diff(&mut first, &mut second, tolerance).unwrap()
}

fn at_step_3(change: impl Fn(&mut Universe) -> s2api::Result<()>) -> Vec<u8> {
    record(Detail::ALL, |universe, _| if universe.steps() == 3 { change(universe) } else { Ok(()) })
}

#[test]
fn threads_and_details_make_no_difference() {
    let threaded = record(&[Detail::Joints], |universe, _| {
        universe.set_thread_pool(ThreadPool::new(1 + universe.steps() as usize % 3)?);
        Ok(())
    });
    assert_eq!(diff(&at_step_3(|_| Ok(())), &threaded, 0.0), None);
}

#[test]
fn one_last_bit_is_found_where_it_changed() {
    let nudged = at_step_3(|universe| {
        let mut stone = universe.get_mut(universe.object("stone")?)?;
        let velocity = stone.read().velocity();
        stone.set_velocity(velocity.with_y(velocity.y.next_up()))
    });
    let plain = at_step_3(|_| Ok(()));
    let found = diff(&plain, &nudged, 0.0).unwrap();
    let [first, second] = found.values.each_ref().map(|it| it.parse::<f64>().unwrap());
    assert_eq!((found.step, first.next_up()), (3, second));
    let start = "step 3 (0.050000 s), Object `stone`, part `root`: velocity.y is -0.49";
    assert!(found.to_string().starts_with(start), "{found}");
    assert_eq!(diff(&plain, &nudged, 1e-6), None);
}

#[test]
fn each_kind_of_change_is_named() {
    type Change = fn(&mut Universe, ObjectHandle) -> s2api::Result<()>;
    let plain = at_step_3(|_| Ok(()));
    let cases: [(&str, &str, Change); 9] = [
        ("crate", "position.x", |it, object| it.get_mut(object)?.set_position([6.0, 0.5, 0.0])),
        ("stone", "angular_velocity.z", |it, object| {
            it.get_mut(object)?.set_angular_velocity(DVec3::Z)
        }),
        ("stone", "mass", |it, object| it.get_mut(object)?.set_mass(1.0)),
        ("crate", "the Object", |it, object| it.remove(object)),
        ("crate", "enabled", |it, object| it.get_mut(object)?.set_enabled(false)),
        ("crate", "the Model", |it, object| it.switch(object, Model::Particle)),
        ("crate", "the System", |it, object| it.transfer(object, it.system("fine")?)),
        ("crate", "the number of shapes", |it, object| {
            it.get_mut(object)?.add_shape(Shape::cube(0.1)).map(drop)
        }),
        ("arm", "joint `elbow`'s limit on angle", |it, object| {
            it.get_mut(it.joint(object, "elbow")?)?.set_limits(-2.0, 2.0)
        }),
    ];
    for (name, quantity, change) in cases {
        let changed = at_step_3(|universe| change(universe, universe.object(name)?));
        for found in [diff(&plain, &changed, 0.0).unwrap(), diff(&changed, &plain, 0.0).unwrap()] {
            assert_eq!(
                (found.step, found.object.as_deref(), &*found.quantity),
                (3, Some(name), quantity)
            );
        }
    }
}

#[test]
fn channels_and_lengths_are_compared_too() {
    let streaming = |odd: u64| {
        record(&[], move |universe, stream| {
            stream.write("aim", &DVec3::new(1.0, f64::from(universe.steps() == odd), f64::NAN));
            Ok(())
        })
    };
    let (whole, silent) = (streaming(0), record(&[], |_, _| Ok(())));
    assert_eq!(diff(&whole, &whole, 0.0), None);
    for (other, step, quantity, values) in [
        (&streaming(5)[..], 5, "channel `aim.y`", ["0.0", "1.0"]),
        (&silent, 1, "channel `aim.x`", ["present", "absent"]),
        (&whole[..whole.len() - 20], 12, "this frame", ["present", "absent"]),
    ] {
        let found = diff(&whole, other, 0.0).unwrap();
        assert_eq!(
            (found.step, &*found.quantity, found.values),
            (step, quantity, values.map(String::from))
        );
    }
}
