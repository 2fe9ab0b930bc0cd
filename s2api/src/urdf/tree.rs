//! Checks that the links and joints of a file form one tree, and puts them in order.

use super::element::Element;
use super::joint::read_joint;
use super::link::LinkReader;
use super::robot::{JointKind, Link, Robot};
use crate::source::Source;
use crate::source::wording::{quoted, some_of, suggestion};
use crate::{Error, ErrorKind, Result};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The most links in one robot.
const MAX_LINKS: usize = 10_000;

/// The most collision shapes in one robot.
const MAX_SHAPES: usize = 50_000;

pub(super) fn read_robot(root: Element, source: &Source) -> Result<Robot> {
    if root.tag() != "robot" {
        let cause = format!("a URDF starts with <robot>, not {}", quoted(root.tag()));
        return Err(root.error(ErrorKind::Syntax, cause));
    }
    check_version(root)?;
    root.check_expanded()?;
    root.warn_of_slips(&["name", "version", "link", "joint", "material"]);
    let link_indices = index_by_name(root, "link")?;
    index_by_name(root, "joint")?;
    let mut collisions = root.children("link").flat_map(|link| link.children("collision"));
    if let Some(excess) = collisions.nth(MAX_SHAPES) {
        let cause = format!("there are more collision shapes than the limit of {MAX_SHAPES}");
        return Err(excess.error(ErrorKind::TooLarge, cause));
    }

    let mut reader = LinkReader::new(root, source);
    let mut links: Vec<Link> =
        root.children("link").map(|link| reader.read(link)).collect::<Result<_>>()?;
    reader.finish();
    for (rank, element) in root.children("joint").enumerate() {
        let [parent, child] = ["parent", "child"].map(|end| find_link(element, end, &link_indices));
        let child = &mut links[child?];
        if let Some(other) = child.joint.replace(read_joint(element, rank, parent?)?) {
            let (child, joint) = (quoted(&child.name), quoted(&other.name));
            let cause = format!(
                "link {child} is the child of joint {joint} (line {}) already, and a URDF can't close a loop",
                other.line
            );
            return Err(element.error(ErrorKind::Mismatch, cause));
        }
    }
    let mut links = root_first(links, root, source)?;
    let floats = drop_floating_world(&mut links);
    let name = root.text("name").filter(|name| !name.trim().is_empty()).unwrap_or("robot");
    Ok(Robot { name: name.to_owned(), line: root.line(), links, floats })
}

/// The minor versions of URDF only add to it.
fn check_version(root: Element) -> Result<()> {
    let major = root.text("version").and_then(|it| it.trim().split('.').next()?.parse().ok());
    if major.is_some_and(|major: u64| major > 1) {
        let cause = "is newer than the version 1 of URDF that this release reads";
        return Err(root.attribute_error(ErrorKind::Unsupported, "version", cause));
    }
    Ok(())
}

fn index_by_name<'a>(root: Element<'a>, tag: &'static str) -> Result<BTreeMap<&'a str, usize>> {
    let mut indices = BTreeMap::new();
    for (index, element) in root.children(tag).enumerate() {
        if index == MAX_LINKS {
            let cause = format!("there are more {tag}s than the limit of {MAX_LINKS}");
            return Err(element.error(ErrorKind::TooLarge, cause));
        }
        let earlier = indices.insert(element.required_text("name")?, index);
        if let Some(first) = earlier.and_then(|earlier| root.children(tag).nth(earlier)) {
            let cause = format!("the name is used already, on line {}", first.line());
            return Err(element.error(ErrorKind::DuplicateName, cause));
        }
    }
    Ok(indices)
}

fn find_link(joint: Element, end: &'static str, indices: &BTreeMap<&str, usize>) -> Result<usize> {
    let element = joint.required_child(end)?;
    let name = element.required_text("link")?;
    indices.get(name).copied().ok_or_else(|| {
        let hint = suggestion(name, indices.keys().copied());
        element.error(
            ErrorKind::UnknownName,
            format!("its {end} {} is not a link{hint}", quoted(name)),
        )
    })
}

/// Puts each link after its parent, and otherwise in the order of the file's joints.
fn root_first(links: Vec<Link>, robot: Element, source: &Source) -> Result<Vec<Link>> {
    let mut children = vec![Vec::new(); links.len()];
    let mut roots = Vec::new();
    for (index, link) in links.iter().enumerate() {
        match &link.joint {
            Some(joint) => children[joint.parent].push(Reverse((joint.rank, index))),
            None => roots.push(index),
        }
    }
    if links.is_empty() {
        return Err(robot.error(ErrorKind::Mismatch, "the robot has no links"));
    }
    if let [_, second, ..] = roots[..] {
        let names = some_of(roots.iter().map(|&root| links[root].name.as_str()));
        let cause =
            format!("a robot has one root, but no joint has these links as its child: {names}");
        return Err(source.error(ErrorKind::Mismatch, links[second].line, cause));
    }

    let mut places = vec![None; links.len()];
    let mut ready: BinaryHeap<_> = roots.iter().map(|&root| Reverse((0, root))).collect();
    let mut ordered = Vec::with_capacity(links.len());
    while let Some(Reverse((_, index))) = ready.pop() {
        places[index] = Some(ordered.len());
        let mut link = links[index].clone();
        if let Some(joint) = &mut link.joint {
            joint.parent = places[joint.parent].unwrap_or_default();
        }
        ordered.push(link);
        ready.extend(&children[index]);
    }
    match places.iter().position(Option::is_none) {
        Some(unreached) => Err(cycle_error(&links, unreached, source)),
        None => Ok(ordered),
    }
}

/// A link that the root doesn't reach is in a cycle, or hangs on one.
fn cycle_error(links: &[Link], unreached: usize, source: &Source) -> Error {
    let parent = |link: usize| links[link].joint.as_ref().map_or(link, |joint| joint.parent);
    let inside = (0..links.len()).fold(unreached, |link, _| parent(link));
    let cycle = std::iter::successors(Some(inside), |&link| {
        Some(parent(link)).filter(|&next| next != inside)
    });
    let names = some_of(cycle.map(|link| links[link].name.as_str()));
    let line = links[inside].joint.as_ref().map_or(links[inside].line, |joint| joint.line);
    source.error(
        ErrorKind::Mismatch,
        line,
        format!("the joints form a cycle through the links {names}"),
    )
}

/// A floating joint from a bare root to the rest only says that the base is free: the root goes.
fn drop_floating_world(links: &mut Vec<Link>) -> bool {
    let joints = links.iter().filter_map(|link| link.joint.as_ref());
    let on_root = joints.filter(|joint| joint.parent == 0).map(|joint| joint.kind);
    let floats = links[0].mass.mass == 0.0
        && links[0].shapes.is_empty()
        && on_root.eq([JointKind::Floating]);

    if floats {
        links.remove(0);
        links[0].joint = None;
        links.iter_mut().filter_map(|link| link.joint.as_mut()).for_each(|joint| joint.parent -= 1);
    }
    floats
}
