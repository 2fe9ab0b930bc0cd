//! Joints that follow others.

use super::element::Element;
use super::robot::{Joint, JointKind, Robot};
use crate::source::Source;
use crate::source::wording::{quoted, suggestion};
use crate::{ErrorKind, Result};
use std::collections::BTreeMap;

/// The most joints that follow each other in a row.
const LONGEST_CHAIN: usize = 16;

/// A joint's position is `multiplier · leader + offset`.
#[derive(Clone, Debug)]
pub(super) struct Mimic {
    pub leader: String,
    pub multiplier: f64,
    pub offset: f64,
}

pub(super) fn read(element: Element) -> Result<Mimic> {
    element.warn_of_slips(&["joint", "multiplier", "offset"]);
    let [multiplier] = element.numbers("multiplier")?.unwrap_or([1.0]);
    let [offset] = element.numbers("offset")?.unwrap_or_default();
    Ok(Mimic { leader: element.required_text("joint")?.to_owned(), multiplier, offset })
}

/// The joints that have one coordinate, by name.
fn leaders(robot: &Robot) -> BTreeMap<&str, &Joint> {
    let joints = robot.links.iter().filter_map(|link| link.joint.as_ref());
    let single = joints.filter(|joint| matches!(joint.kind, JointKind::Hinge | JointKind::Slider));
    single.map(|joint| (joint.name.as_str(), joint)).collect()
}

/// Has each follower name the head of its chain. One with no leader moves on its own.
pub(super) fn resolve(robot: &mut Robot, source: &Source) -> Result<()> {
    let leaders = leaders(robot);
    let own = |joint: &Joint| {
        let has_ends = |it: &Mimic| {
            [&joint.name, &it.leader].iter().all(|it| leaders.contains_key(it.as_str()))
        };
        joint.mimic.clone().filter(has_ends)
    };
    let head = |joint: &Joint| {
        let name = quoted(&joint.name);
        let Some(mut mimic) = own(joint) else {
            if let Some(Mimic { leader, .. }) = &joint.mimic {
                let (hint, leader) = (suggestion(leader, leaders.keys().copied()), quoted(leader));
                source.warn(joint.line, format_args!(
                    "joint {name} moves on its own, as it and {leader} are not both revolute, continuous or prismatic joints{hint}"
                ));
            }
            return Ok(None);
        };
        for _ in 0..LONGEST_CHAIN {
            let Some(next) = own(leaders[mimic.leader.as_str()]) else { return Ok(Some(mimic)) };
            mimic.offset += mimic.multiplier * next.offset;
            (mimic.leader, mimic.multiplier) = (next.leader, mimic.multiplier * next.multiplier);
        }
        let cause = format!(
            "joint {name}: its <mimic> leads round in a circle, or through over {LONGEST_CHAIN} joints"
        );
        Err(source.error(ErrorKind::Mismatch, joint.line, cause))
    };
    let joints = robot.links.iter().filter_map(|link| link.joint.as_ref());
    let heads = joints.map(head).collect::<Result<Vec<_>>>()?;
    let joints = robot.links.iter_mut().filter_map(|link| link.joint.as_mut());
    joints.zip(heads).for_each(|(joint, head)| joint.mimic = head);
    start_followers(robot);
    Ok(())
}

/// Has each follower start where its leader says.
pub(super) fn start_followers(robot: &mut Robot) {
    let leaders = leaders(robot);
    let start = |it: &Mimic| it.multiplier * leaders[it.leader.as_str()].start + it.offset;
    let mimics = robot.links.iter().map(|link| link.joint.as_ref()?.mimic.as_ref().map(start));
    for (index, start) in mimics.collect::<Vec<_>>().into_iter().enumerate() {
        if let Some((joint, start)) = robot.links[index].joint.as_mut().zip(start) {
            joint.start = start;
        }
    }
}
