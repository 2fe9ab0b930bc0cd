//! The ties of an Object.

use crate::error::{label, mismatch};
use crate::limits::{MAX_LENGTH, MAX_SPEED};
use crate::{Error, JointKind, Result, check};
use s2core::tree::Element;
use s2core::universe::{ChildDef, Name, Starts, Tie, TieDef, leaders_first};
use std::collections::BTreeMap;

/// Checks and orders ties, and has each follower start as its leader says.
pub(super) fn lower(
    ties: &[Tie<Name>],
    children: &mut [ChildDef],
    find: impl Fn(&str, &[ChildDef]) -> Result<(usize, usize)>,
) -> Result<Vec<TieDef>> {
    let blame = |index: usize| {
        move |error: Error| error.within(label("the tie of", Some(&ties[index].follower)))
    };
    let resolve = |name: &str| {
        let found @ (joint, _) = find(name, children)?;
        let law = &children[joint].joint.law;
        match law.elements().is_some_and(|elements| !elements.contains(&Element::Ball)) {
            true => Ok(found),
            false => Err(JointKind::lift(law).refuses("tie")),
        }
    };
    let mut indices = BTreeMap::new();
    let mut check = |index, tie: &Tie<Name>| {
        let (follower, leader) = (resolve(&tie.follower)?, resolve(&tie.leader)?);
        if indices.insert(follower, index).is_some() {
            return Err(mismatch("it follows another coordinate already"));
        }
        let offset = check::signed("the offset", tie.offset, MAX_LENGTH)?;
        Ok(Tie { follower, leader, ratio: check::ratio("the ratio", tie.ratio)?, offset })
    };
    let checked = ties.iter().enumerate().map(|(at, tie)| check(at, tie).map_err(blame(at)));
    let ordered = leaders_first(&checked.collect::<Result<Vec<_>>>()?)
        .map_err(|index| blame(index)(mismatch("its leaders go round in a circle")))?;
    let mut starts = Starts::new();
    for tie in &ordered {
        let [position, speed] = tie.start(children, &mut starts);
        check::signed("its start", position, MAX_LENGTH)
            .and(check::signed("its starting velocity", speed, MAX_SPEED))
            .and(check::pose(children[tie.follower.0].start.pose))
            .map_err(blame(indices[&tie.follower]))?;
    }
    Ok(ordered)
}
