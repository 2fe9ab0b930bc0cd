//! Files without solver caches, as a later release sees them.

use super::*;
use s2api::{GeometryView, ShapeRef};

const SAMPLE: &[u8] = include_bytes!("../../samples/version-1.s2snap");
/// The [`listing`] of the Universe that it was saved from.
const SAMPLE_LISTING: &str = include_str!("../../samples/version-1.s2snap.txt");

/// To six decimals, which a rebuild's rounding doesn't reach.
fn numbers(all: impl IntoIterator<Item = f64>) -> String {
    all.into_iter().map(|it| format!(" {}", (it * 1e6).round() / 1e6 + 0.0)).collect()
}

fn pose(pose: Pose) -> String {
    let points = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|point| pose.transform_point(point));
    numbers(points.into_iter().flat_map(|point| point.to_array()))
}

fn shape(shape: ShapeRef) -> String {
    let (geometry, bounds) = (shape.geometry(), shape.bounds());
    let pieces = match geometry.view() {
        GeometryView::Compound { children } => children.len(),
        _ => geometry.triangle_count(),
    };
    let materials = [0, 1].map(|piece| shape.material_of(piece));
    let settings = (shape.role(), shape.filter(), shape.color(), shape.user_data());
    let size = [bounds.min, bounds.max].map(|it| numbers(it.to_array())).concat();
    let materials = if materials[0] == materials[1] { &materials[..1] } else { &materials };
    format!("  {:?} {pieces} {settings:?}{size} {materials:?}", shape.handle())
}

macro_rules! joint {
    ($it:ident) => {{
        let positions = numbers($it.coordinates().map(|it| it.position));
        let frames = $it.frames().map(pose).concat();
        let settings = ($it.name(), $it.kind(), $it.collides(), $it.is_active(), $it.user_data());
        format!("{:?} {settings:?}{positions};{frames}", $it.handle())
    }};
}

/// What can be read of a Universe, other than its forces and its sleep.
fn listing(universe: &Universe) -> Vec<String> {
    let (gravity, up, scale) = (universe.gravity(), universe.up(), universe.time_scale());
    let (steps, time, bounds) = (universe.steps(), universe.time(), universe.bounds().is_some());
    let mut lines = vec![format!("{steps} {time} {gravity} {up} {scale} {bounds}")];
    for it in universe.systems() {
        let with_default = universe.interaction(universe.default_system(), it.handle()).ok();
        let steps = (it.time(), it.time_step(), it.substeps(), it.precision(), it.detection());
        let solvers = (it.constraint_solver(), it.contact_solver());
        let steps = (steps, it.scheme(), it.integrator(), solvers, it.impacts());
        let rest = (it.is_enabled(), Vec::from_iter(it.models()), it.region(), with_default);
        lines.push(format!("{:?} {} {steps:?} {rest:?}", it.handle(), it.name()));
    }
    for it in universe.objects() {
        let kind = (it.motion(), it.model(), it.is_enabled(), it.dof(), it.user_data());
        let (home, policy) = (it.system().map(|it| it.handle()), it.level_of_detail().is_some());
        let laws = Model::ALL.iter().filter(|&&model| it.drive_law(model).is_some()).count();
        let rest = (home, policy, laws, it.damping(), it.gravity_scale(), it.locked_rotation());
        lines.push(format!("{:?} {} {kind:?} {rest:?}", it.handle(), it.name()));
        for it in it.parts() {
            let state = pose(it.pose()) + &numbers([it.mass()]);
            lines.push(format!(" {:?} {} {}{state}", it.handle(), it.name(), it.user_data()));
            lines.extend(it.shapes().map(shape));
        }
        lines.extend(it.joints().map(|it| joint!(it)));
        lines.extend(
            it.controls().map(|it| format!("{:?} {} {}", it.handle(), it.name(), it.value())),
        );
    }
    for it in universe.constraints() {
        let standing = (it.is_enabled(), it.is_broken(), it.breaks_at());
        lines.push(format!("{} {standing:?}", joint!(it)));
    }
    for it in universe.connectors() {
        lines.push(format!(
            "{:?} {} {}{}",
            it.handle(),
            it.name(),
            it.user_data(),
            pose(it.pose())
        ));
    }
    for it in universe.extensions() {
        let state = it.state::<busy::Kicker>().map(|it| it.calls).ok();
        let state = state.or(it.state::<busy::Drag>().map(|it| it.0).ok());
        lines.push(format!("{:?} {} {} {state:?}", it.handle(), it.name(), it.is_enabled()));
    }
    lines.extend(universe.observers().map(|it| format!("observer {:?}", it.handle())));
    lines
}

#[track_caller]
fn assert_lists(universe: &Universe, expected: &[impl AsRef<str>]) {
    let found = listing(universe);
    found.iter().zip(expected).for_each(|(found, expected)| assert_eq!(found, expected.as_ref()));
    assert_eq!(found.len(), expected.len());
}

/// The greatest distance between a part in one Universe and in the other, and the part.
fn distance(a: &Universe, b: &Universe) -> (f64, String) {
    let parts = a.objects().flat_map(|object| object.parts());
    let gaps = parts.map(|it| {
        let gap = it.position().distance(b.get(it.handle()).unwrap().position());
        (gap, format!("{:?} of `{}`", it.handle(), it.object().name()))
    });
    gaps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn a_rebuilt_universe_is_whole_and_goes_on_closely() -> Outcome {
    let mut universe = busy::scene()?;
    for steps in [0, 45, 30, 30] {
        (0..steps).try_for_each(|_| busy::step(&mut universe))?;
        let bytes = universe.save()?.to_portable_bytes()?;
        let snapshot = Snapshot::from_bytes(&bytes, &busy::code())?;
        let (mut rebuilt, mut original) = (restored(&snapshot)?, universe.clone());
        assert!(!snapshot.is_exact());
        assert_lists(&rebuilt, &listing(&original));

        for _ in 0..10 {
            busy::step(&mut rebuilt)?;
            busy::step(&mut original)?;
        }
        // Contacts and joints start from no force, and give a little. A lost drive or Constraint
        // would show as a fall of 5 cm.
        let (gap, part) = distance(&original, &rebuilt);
        println!("after {steps} more steps: {gap:.1e} m, {part}");
        assert!(gap < 0.005, "{part} is {gap} m off");
        let cube = Object::dynamic(Shape::cube(1.0));
        assert_eq!(rebuilt.add(&cube)?, original.add(&cube)?);
    }
    Ok(())
}

#[test]
fn a_rebuilt_stack_stays_put() -> Outcome {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    let cube = |level| Object::dynamic(Shape::cube(1.0)).at([0.0, 0.5 + f64::from(level), 0.0]);
    universe.add_all((0..5).map(cube))?;
    universe.step_n(120)?;
    let bytes = universe.save()?.to_bytes()?;
    let mut rebuilt = restored(&Snapshot::from_portable_bytes(&bytes, &UserCode::new())?)?;
    for _ in 0..120 {
        rebuilt.step()?;
        // A fall for one whole step would be 1.4 mm.
        assert!(distance(&universe, &rebuilt).0 < 0.001, "{:?}", distance(&universe, &rebuilt));
    }
    Ok(())
}

/// Each snapshot was saved two steps into the scene beside it, by release 0.1. So the two files
/// hold each other to their meaning, and neither may be changed.
#[test]
fn the_samples_of_version_1_go_on_as_their_scenes_do() -> Outcome {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/version-1");
    let folder = folder("samples");
    for name in ["animations", "cloths", "forces", "joints", "movers", "ropes", "solids", "systems"]
    {
        let scene = s2api::scene::Scene::load(samples.join(name).with_extension("ron"))?;
        assert_eq!(scene.warnings(), []);
        let (mut today, file) = (scene.build()?, format!("{name}.s2snap"));
        today.step_n(2)?;
        std::fs::write(folder.join(&file), today.save()?.to_portable_bytes()?).unwrap();
        let mut old = restored(&Snapshot::read(samples.join(file), &UserCode::new())?)?;
        old.step_n(10)?;
        today.step_n(10)?;
        assert_eq!(old.object_count(), today.object_count());
        let [old, today] = [&old, &today].map(|it| it.objects().flat_map(|it| it.parts()));
        for (old, today) in old.zip(today) {
            let gap = old.position().distance(today.position());
            assert!(gap < 0.001, "{name}: `{}` is {gap} m off", old.object().name());
        }
    }
    Ok(())
}

/// Every release must pass this with the sample as it is. A new version adds a sample of its own,
/// such as the one that this leaves among the build's files for tests.
#[test]
fn the_sample_of_version_1_opens_whole() -> Outcome {
    let (mut today, folder) = (busy::scene()?, folder("sample"));
    (0..45).try_for_each(|_| busy::step(&mut today))?;
    today.save()?.write(folder.join("today.s2snap"))?;
    std::fs::write(folder.join("today.s2snap.txt"), listing(&today).join("\n") + "\n").unwrap();

    for read in [Snapshot::from_bytes, Snapshot::from_portable_bytes] {
        let mut universe = restored(&read(SAMPLE, &busy::code())?)?;
        assert_lists(&universe, &SAMPLE_LISTING.lines().collect::<Vec<_>>());
        // It is of another process, and has an identity of its own.
        let stranger = universe.object("top")?;
        assert_eq!(today.get(stranger).unwrap_err().kind(), ErrorKind::ForeignHandle);
        (0..30).try_for_each(|_| busy::step(&mut universe))?;
    }
    Ok(())
}
