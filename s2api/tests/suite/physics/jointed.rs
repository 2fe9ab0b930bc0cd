//! Runs a scene of jointed bodies in maximal and in reduced coordinates.

use super::fixture::*;

/// Makes two tests of the function of this name, which takes the Model.
macro_rules! in_both_models {
    ($(#[$attribute:meta])* $name:ident) => {
        mod $name {
            #[test]
            $(#[$attribute])*
            fn maximal() -> s2api::Result<()> {
                super::$name(s2api::Model::Maximal)
            }

            #[test]
            $(#[$attribute])*
            fn reduced() -> s2api::Result<()> {
                super::$name(s2api::Model::Reduced)
            }
        }
    };
}
pub(crate) use in_both_models;

/// A fixed base at the origin, which stands for the world in an Object.
pub fn post() -> Object {
    Object::dynamic(Part::empty()).fixed_base(true)
}

/// Merges some Objects, and gives the root part of each and, in the order in which they were
/// added, the joints that their Constraints have become.
pub fn assemble(
    universe: &mut Universe,
    model: Model,
    objects: &[ObjectHandle],
) -> Result<(Vec<PartHandle>, Vec<JointHandle>)> {
    let roots = objects.iter().map(|&object| Ok(universe.get(object)?.root().handle()));
    let roots = roots.collect::<Result<_>>()?;
    let joints = universe.merge(objects.iter().copied(), model)?;
    Ok((roots, joints.into_iter().map(|(_, joint)| joint).collect()))
}

/// Adds a body on a [`post`]. `join` is given the post and the body.
pub fn hang(
    universe: &mut Universe,
    model: Model,
    body: Object,
    join: impl FnOnce(ObjectHandle, ObjectHandle) -> Constraint,
) -> Result<(PartHandle, JointHandle)> {
    let objects = universe.add_all([post(), body])?;
    universe.add(join(objects[0], objects[1]))?;
    let (parts, joints) = assemble(universe, model, &objects)?;
    Ok((parts[1], joints[0]))
}

/// The gap in each joint and each Constraint.
pub fn all_gaps(universe: &Universe) -> Vec<f64> {
    let inner = universe.objects().flat_map(|object| object.joints()).map(|joint| joint.frames());
    let all = inner.chain(universe.constraints().map(|constraint| constraint.frames()));
    all.map(|[a, b]| a.position.distance(b.position)).collect()
}
