//! Finds where two recordings first differ.

use super::format::{Activity, Figure, Link, READING_HEAD, Table};
use super::world::{Patch, World};
use super::{Detail, Recording};
use crate::Result;
use crate::text::{label, printable};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug};
use std::io::Read;

/// The first thing in which two recordings differ. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The name under which the Universe was recorded, which may be empty.
    pub universe: String,
    /// How many steps that had taken; in the first recording, if that goes so far.
    pub step: u64,
    /// Its time then, in seconds.
    pub time: f64,
    /// The Object's name, or `#N` for one without, if the difference is in one.
    pub object: Option<String>,
    /// The name of the part, if the difference is in one.
    pub part: Option<String>,
    /// Such as `position.y` or `Model`.
    pub quantity: String,
    /// What each recording has for it. Numbers have digits enough to tell any two apart.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { universe, step, time, object, part, quantity, values: [first, second] } = self;
        let mut text = format!("step {step} ({time:.6} s)");
        let universe = Some(universe).filter(|name| !name.is_empty());
        for (noun, name) in
            [("Universe", universe), ("Object", object.as_ref()), ("part", part.as_ref())]
        {
            text.extend(name.map(|name| format!(", {noun} `{name}`")));
        }
        text += &format!(": {quantity} is {first} in the first and {second} in the second");
        formatter.write_str(&printable(&text))
    }
}

/// Reads two recordings up to their first difference, or to their ends if there is none.
///
/// Numbers are the same if they have the same bits, or if `tolerance` is above zero and they are no
/// further apart than that. A [`Detail`] that one lacks is left out, and so are titles, timings,
/// islands, drawings and the settings of Systems.
pub fn diff(
    first: &mut Recording<impl Read>,
    second: &mut Recording<impl Read>,
    tolerance: f64,
) -> Result<Option<Difference>> {
    loop {
        let (world, finding) = match (first.next_frame()?, second.next_frame()?) {
            (None, None) => return Ok(None),
            (Some(a), Some(b)) => {
                match (Pair { worlds: [a.world, b.world], tolerance }).compare() {
                    Ok(()) => continue,
                    Err(finding) => (a.world, finding),
                }
            }
            (Some(frame), None) => (frame.world, Finding::presence("this frame", true)),
            (None, Some(frame)) => (frame.world, Finding::presence("this frame", false)),
        };
        let Finding { object, part, quantity, values } = *finding;
        let (universe, step, time) =
            (world.head.universe.clone(), world.head.step, world.head.time);
        return Ok(Some(Difference { universe, step, time, object, part, quantity, values }));
    }
}

struct Finding {
    object: Option<String>,
    part: Option<String>,
    quantity: String,
    values: [String; 2],
}

type Verdict = std::result::Result<(), Box<Finding>>;

impl Finding {
    fn new(quantity: impl fmt::Display, values: [String; 2]) -> Box<Self> {
        Box::new(Self { object: None, part: None, quantity: quantity.to_string(), values })
    }

    fn presence(quantity: impl fmt::Display, is_in_first: bool) -> Box<Self> {
        let word = |is_there| if is_there { "present" } else { "absent" }.to_owned();
        Self::new(quantity, [is_in_first, !is_in_first].map(word))
    }
}

fn same<T: PartialEq + Debug>(quantity: impl fmt::Display, [a, b]: [T; 2]) -> Verdict {
    // The texts settle it, as a NaN is not equal to itself.
    match (a != b).then(|| [a, b].map(|it| format!("{it:?}"))) {
        Some(texts) if texts[0] != texts[1] => Err(Finding::new(quantity, texts)),
        _ => Ok(()),
    }
}

/// Goes through the slots that either has, in order.
fn each<T>(
    maps: [&BTreeMap<u32, T>; 2],
    mut visit: impl FnMut(u32, [Option<&T>; 2]) -> Verdict,
) -> Verdict {
    if maps[0].keys().eq(maps[1].keys()) {
        let mut pairs = maps[0].iter().zip(maps[1].values());
        return pairs.try_for_each(|((&slot, a), b)| visit(slot, [Some(a), Some(b)]));
    }
    let slots: BTreeSet<u32> = maps.iter().flat_map(|map| map.keys().copied()).collect();
    slots.into_iter().try_for_each(|slot| visit(slot, maps.map(|map| map.get(&slot))))
}

fn both<'a, T>(
    noun: &str,
    pair: [Option<&'a T>; 2],
) -> std::result::Result<[&'a T; 2], Box<Finding>> {
    match pair {
        [Some(a), Some(b)] => Ok([a, b]),
        _ => Err(Finding::presence(noun, pair[0].is_some())),
    }
}

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Names the words of a row that is two vectors, or a vector and a quaternion.
fn component([first, second]: [&str; 2], index: usize) -> String {
    let (name, axis) = if index < 3 { (first, index) } else { (second, index - 3) };
    format!("{name}.{}", AXES[axis % 4])
}

struct Pair<'a> {
    worlds: [&'a World; 2],
    tolerance: f64,
}

impl Pair<'_> {
    /// Causes come before their effects, where that can be known.
    fn compare(&self) -> Verdict {
        let heads = self.worlds.map(|world| &world.head);
        same("the Universe", heads.map(|it| &it.universe))?;
        same("the frame's step", heads.map(|it| it.step))?;
        self.objects()?;
        self.parts(Self::make_up)?;
        self.links(Self::link_make_up)?;
        self.parts(Self::motion)?;
        self.numbers(heads.map(|it| it.time), || "the time".into())?;
        if self.have(Detail::Joints) {
            self.links(Self::readings)?;
        }
        if self.have(Detail::Contacts) {
            self.parts(Self::contacts)?;
        }
        self.entries()
    }

    fn have(&self, detail: Detail) -> bool {
        self.worlds.iter().all(|world| detail.is_in(world.head.details))
    }

    fn numbers(&self, [a, b]: [f64; 2], quantity: impl FnOnce() -> String) -> Verdict {
        if a.to_bits() == b.to_bits() || (self.tolerance > 0.0 && (a - b).abs() <= self.tolerance) {
            return Ok(());
        }
        Err(Finding::new(quantity(), [a, b].map(|it| format!("{it:?}"))))
    }

    fn row(&self, table: Table, slot: u32, quantity: impl Fn(usize) -> String) -> Verdict {
        let [a, b] = self.worlds.map(|world| world.row(table, slot));
        a.iter().zip(b).enumerate().try_for_each(|(index, (&a, &b))| {
            self.numbers([a, b].map(f64::from_bits), || quantity(index))
        })
    }

    fn blame_object(&self, slot: u32, mut finding: Box<Finding>) -> Box<Finding> {
        let object = self.worlds.iter().find_map(|world| world.objects.get(&slot));
        let name = object.map(|it| it.name.clone()).filter(|name| !name.is_empty());
        finding.object = Some(name.unwrap_or_else(|| format!("#{slot}")));
        finding
    }

    fn blame_part(&self, slot: Option<u32>, mut finding: Box<Finding>) -> Box<Finding> {
        let Some(part) = self.worlds.iter().find_map(|world| world.parts.get(&slot?)) else {
            return finding;
        };
        finding.part = Some(part.name.clone());
        self.blame_object(part.object, finding)
    }

    fn objects(&self) -> Verdict {
        each(self.worlds.map(|world| &world.objects), |slot, objects| {
            let compare = || {
                let objects = both("the Object", objects)?;
                same("the name", objects.map(|it| &it.name))?;
                same("enabled", objects.map(|it| it.enabled))?;
                same("the motion", objects.map(|it| it.motion))?;
                let [Some(a), Some(b)] = objects.map(|it| it.standing.as_ref()) else {
                    return Ok(());
                };
                same("the Model", [&a.model, &b.model])?;
                let names = [0, 1].map(|side| {
                    let system = self.worlds[side].systems.get(&[a, b][side].system?)?;
                    Some(system.name.as_str())
                });
                same("the System", names.map(Option::unwrap_or_default))?;
                same("the System's number", [a.system, b.system].map(Option::unwrap_or_default))
            };
            compare().map_err(|finding| self.blame_object(slot, finding))
        })
    }

    fn parts(&self, compare: fn(&Self, u32) -> Verdict) -> Verdict {
        each(self.worlds.map(|world| &world.parts), |slot, _| {
            compare(self, slot).map_err(|finding| self.blame_part(Some(slot), finding))
        })
    }

    fn make_up(&self, slot: u32) -> Verdict {
        let parts = both("the part", self.worlds.map(|world| world.parts.get(&slot)))?;
        same("the name", parts.map(|it| &it.name))?;
        same("the number of its Object", parts.map(|it| it.object))?;
        same("the number of shapes", parts.map(|it| it.shapes.len()))?;
        for (index, (a, b)) in parts[0].shapes.iter().zip(&parts[1].shapes).enumerate() {
            same(format_args!("shape {index}"), [a.figure, b.figure])?;
            same(format_args!("whether shape {index} is a sensor"), [a.is_sensor, b.is_sensor])?;
            (0..7).try_for_each(|at| {
                let quantity =
                    || format!("shape {index}'s {}", component(["position", "rotation"], at));
                self.numbers([a.pose[at], b.pose[at]], quantity)
            })?;
        }
        Ok(())
    }

    fn motion(&self, slot: u32) -> Verdict {
        self.row(Table::Poses, slot, |index| component(["position", "rotation"], index))?;
        self.row(Table::Velocities, slot, |it| component(["velocity", "angular_velocity"], it))?;
        for shape in self.worlds[0].parts.get(&slot).iter().flat_map(|part| &part.shapes) {
            if let Figure::Deformable { row, .. } = shape.figure {
                self.row(Table::Vertices, row, |it| {
                    format!("vertex[{}].{}", it / 3, AXES[it % 3])
                })?;
            }
        }
        if !self.have(Detail::States) {
            return Ok(());
        }
        self.row(Table::Masses, slot, |index| match index.checked_sub(1) {
            Some(axis) => format!("center_of_mass.{}", AXES[axis % 4]),
            None => "mass".into(),
        })?;
        let activities = self.worlds.map(|world| world.row(Table::Activities, slot).first());
        let sleep = activities.map(|it| it == Some(&(Activity::Asleep as u64)));
        if self.tolerance > 0.0 { Ok(()) } else { same("asleep", sleep) }
    }

    fn links(&self, compare: fn(&Self, u32) -> Verdict) -> Verdict {
        each(self.worlds.map(|world| &world.links), |slot, links| {
            let Some(link) = links[0].or(links[1]) else { return Ok(()) };
            compare(self, slot).map_err(|mut finding| {
                let noun = if link.is_constraint { "Constraint" } else { "joint" };
                finding.quantity.insert_str(0, &label(noun, &link.name, slot));
                self.blame_part(
                    link.ends.iter().take(2).filter_map(|it| it.part).next_back(),
                    finding,
                )
            })
        })
    }

    fn link_make_up(&self, slot: u32) -> Verdict {
        let links = both("", self.worlds.map(|world| world.links.get(&slot)))?;
        same("'s kind", links.map(|it| &it.kind))?;
        same("'s state of being broken", links.map(|it| it.broken))?;
        same("'s state of being enabled", links.map(|it| it.enabled))?;
        let mut coordinates = links[0].coordinates.iter().zip(&links[1].coordinates);
        coordinates.try_for_each(|(a, b)| {
            same(format_args!("'s limit on {}", a.name), [a.limits, b.limits])
        })
    }

    fn readings(&self, slot: u32) -> Verdict {
        let [link, _] = both("", self.worlds.map(|world| world.links.get(&slot)))?;
        self.row(Table::Readings, slot, |index| reading(link, index))
    }

    /// Contacts come and go with the last bit, so a tolerance leaves them out.
    fn contacts(&self, slot: u32) -> Verdict {
        let rows = self.worlds.map(|world| world.row(Table::Contacts, slot));
        if self.tolerance > 0.0 || rows[0] == rows[1] {
            return Ok(());
        }
        same("the number of contacts", rows.map(|row| Patch::all(row).count()))?;
        Patch::all(rows[0]).zip(Patch::all(rows[1])).try_for_each(|(a, b)| {
            same("the number of the part that it touches", [a.other, b.other])?;
            same("a contact's normal", [a.normal, b.normal])?;
            same("a contact's force", [a.force, b.force])?;
            same("the list of a contact's points", [a, b].map(|it| it.points().collect::<Vec<_>>()))
        })
    }

    /// Threads may write in any order, so entries are compared channel by channel.
    fn entries(&self) -> Verdict {
        let [a, b] = self.worlds.map(|world| {
            let mut leaves = Vec::new();
            for entry in &world.entries {
                entry.value.visit_leaves(&entry.channel, &mut |path, leaf| {
                    leaves.push((path.to_owned(), leaf.clone()));
                });
            }
            leaves.sort_by(|a, b| a.0.cmp(&b.0));
            leaves
        });
        for index in 0..a.len().max(b.len()) {
            match [a.get(index), b.get(index)] {
                [Some(a), Some(b)] if a.0 == b.0 => match (&a.1, &b.1) {
                    (&crate::Value::Number(x), &crate::Value::Number(y)) => {
                        self.numbers([x, y], || format!("channel `{}`", a.0))?;
                    }
                    (x, y) if x != y => {
                        let values = [x, y].map(ToString::to_string);
                        return Err(Finding::new(format_args!("channel `{}`", a.0), values));
                    }
                    _ => {}
                },
                [a, b] => {
                    let is_in_first = b.is_none_or(|b| a.is_some_and(|a| a.0 < b.0));
                    let path = if is_in_first { a } else { b }.map_or("", |it| &it.0);
                    return Err(Finding::presence(format_args!("channel `{path}`"), is_in_first));
                }
            }
        }
        Ok(())
    }
}

fn reading(link: &Link, index: usize) -> String {
    let quantity = match index.checked_sub(READING_HEAD) {
        None if index < 6 => component(["force", "torque"], index),
        None => ["gap", "angle error"][index - 6].to_owned(),
        Some(index) => {
            let name = link.coordinates.get(index / 3).map_or("", |it| &it.name);
            format!("{name}.{}", ["position", "velocity", "effort"][index % 3])
        }
    };
    format!("'s {quantity}")
}
