//! Clips, stances and goals.

mod clips;
mod goals;
mod handling;
mod ragdoll;
mod stances;

use crate::physics::fixture::*;
use s2api::DofStatus;

const JOINTED: [Model; 2] = [Model::Maximal, Model::Reduced];

fn angle_between(a: DQuat, b: DQuat) -> f64 {
    let turn = a * b.conjugate();
    2.0 * turn.xyz().length().atan2(turn.w.abs())
}

/// A ball and a hinge on a post. Each link is 0.5 m long along its X, and of 2 kg.
fn arm(model: Model) -> Object {
    let link = Part::new(Shape::capsule(DVec3::X, 0.04, 0.5).at([0.25, 0.0, 0.0])).mass(2.0);
    let elbow = Joint::hinge("upper", [0.5, 0.0, 0.0], DVec3::Z).limits(0.0, 2.5).start(0.5);
    Object::new("post", Shape::cube(0.1))
        .part("upper", &link, Joint::ball("post", DVec3::ZERO).name("shoulder"))
        .part("lower", &link, elbow.name("elbow"))
        .fixed_base(true)
        .self_collision(false)
        .model(model)
}

fn circling() -> PoseKeyframes {
    let turns = [[0.0; 3], [0.5, 0.8, 0.0], [0.0, 0.6, 0.9], [-0.4, 0.0, 0.5], [0.0; 3]];
    let keys = (0..5).map(|it| (0.5 * it as f64, DQuat::from_scaled_axis(turns[it].into())));
    PoseKeyframes::cubic(keys).looping()
}

fn bending() -> Keyframes {
    Keyframes::cubic([(0.0, 0.5), (0.6, 1.5), (1.2, 0.5)]).looping()
}

fn waving() -> Clip {
    Clip::new().rotation("shoulder", circling()).dof("elbow", bending())
}

/// How far an [`arm`] is from [`waving`], in radians.
fn off_the_wave(universe: &Universe, arm: ObjectHandle) -> Result<f64> {
    let (object, upper) = (universe.get(arm)?, universe.part(arm, "upper")?);
    let time = object.clip_time().expect("it plays");
    let shoulder = angle_between(universe.get(upper)?.rotation(), circling().pose(time)?.rotation);
    Ok(worst([shoulder, object.coordinate("elbow")? - bending().value(time)?]))
}

/// The largest change of a series from one step to the next.
fn worst_jump(series: &[DVec3]) -> f64 {
    worst(series.windows(2).map(|pair| pair[0].distance(pair[1])))
}
