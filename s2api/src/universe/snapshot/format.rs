//! Version 1 of the portable section: the core's image, and what this crate keeps on top of it.
//!
//! The rules of [`s2core::universe::portable::format`] hold for these types too.

use super::UserCode;
use super::built_in::Kind;
use super::envelope::damaged;
use super::system::{Model, System};
use super::vet::vet;
use crate::describe::Basis;
use crate::error::{guarded, label, mismatch};
use crate::extend::{Adapter, Extension, Extensions};
use crate::handle::Lineage;
use crate::limits::{MAX_LENGTH_SCALE, MAX_SPEED, MIN_LENGTH_SCALE};
use crate::universe::driving::DriveLaws;
use crate::universe::{frames, switching};
use crate::{DriveLaw, Error, ErrorKind, LevelOfDetail, Result, Universe, check};
use s2core::mirror_structs;
use s2core::universe::portable::format::{self, Allocator, Amount, Handle, SystemSlot, Vector};
use s2core::universe::portable::{Image, Plain, Tables, plain};
use s2core::universe::{Universe as Core, system_id};
use s2utils::codec::{Flaw, require};
use s2utils::{Codec, Key};
use std::sync::Arc;

#[derive(Codec)]
pub(super) struct Portable {
    lineage: u64,
    image: Image,
    /// In the order of the image's.
    systems: Vec<System>,
    frames: Frames,
    up: Vector,
    has_bounce_threshold: bool,
    policies: Vec<Policy>,
    observers: Vec<Handle>,
    drive_laws: Vec<Law>,
    /// In the order of the image's foreign laws.
    constraints: Vec<Custom>,
    /// Those again, in the order of adding.
    constraint_order: Vec<Handle>,
    allocator: Allocator,
    /// In the order of adding.
    routines: Vec<Routine>,
}

mirror_structs! {
    Frames: frames::Frames { owed: Amount, catch_up: f64, time_scale: f64, steps: Option<u64> }
}

#[derive(Codec)]
struct Policy {
    object: Handle,
    /// None for a rule.
    nearest: Option<Model>,
    levels: Vec<(f64, Model)>,
    hysteresis: Option<f64>,
    hold: f64,
    held_until: f64,
}

#[derive(Codec)]
struct Law {
    object: Handle,
    model: Model,
    is_custom: bool,
    resumes: bool,
}

#[derive(Codec)]
struct Custom {
    name: Option<String>,
    /// Of equalities and of inequalities.
    counts: [usize; 2],
    length_scale: f64,
}

/// A force field or a controller.
#[derive(Codec)]
struct Routine {
    handle: Handle,
    name: String,
    kind: Kind,
    is_enabled: bool,
    /// Its System, and how many events it has seen.
    pace: Option<(SystemSlot, u64)>,
    state: Vec<u8>,
}

pub(super) fn flawed(Flaw(cause): Flaw) -> Error {
    damaged(cause)
}

fn built<T>(value: &impl Plain<T>) -> Result<T> {
    value.build().map_err(flawed)
}

impl Portable {
    pub(super) fn of(universe: &Universe) -> Result<(Self, Tables)> {
        let Universe {
            core,
            lineage,
            systems,
            frames,
            up,
            has_bounce_threshold,
            detail: switching::Detail { policies, observers, drive_laws, viewpoints: _, wishes: _ },
            extensions: Extensions { all, order, constraints, loads: _, objects: _ },
            faults: _,
        } = universe;
        let (image, tables) = core.image();
        let is_foreign =
            |it: &&format::Joint| matches!(image.library.laws[it.law], format::Law::Foreign);
        let customs = image.joints.iter().filter(is_foreign);
        let policies = policies.iter().filter(|&(&object, _)| core.objects().contains(object));
        let DriveLaws { all: laws, faults: _ } = drive_laws;
        let laws = laws.iter().filter(|&(&object, _)| core.objects().contains(object));
        let routines = order.iter().filter_map(|&key| Some(Routine::of(key, all.get(key)?)));
        let portable = Self {
            lineage: lineage.to_bits(),
            systems: systems.values().map(|it| plain(&**it)).collect(),
            frames: plain(frames),
            up: plain(up),
            has_bounce_threshold: *has_bounce_threshold,
            policies: policies.map(|(object, policy)| Policy::of(object, policy)).collect(),
            observers: plain(observers),
            drive_laws: (laws.flat_map(|(object, all)| all.iter().map(|it| Law::of(object, it))))
                .collect(),
            constraints: customs.map(|joint| Custom::of(core, joint)).collect::<Result<_>>()?,
            constraint_order: plain(constraints),
            allocator: Allocator::of(all),
            routines: routines.collect::<Result<_>>()?,
            image,
        };
        Ok((portable, tables))
    }

    /// The Universe, from caches of this release if there are any.
    pub(super) fn build(&self, caches: Option<&[u8]>, code: &UserCode) -> Result<Universe> {
        vet(&self.image)?;
        let systems: Vec<crate::System> = built(&self.systems)?;
        let keys = self.image.systems.iter().map(|system| system.handle.key());
        let mut universe = Universe {
            core: self.build_core(&systems, caches, code)?,
            lineage: Lineage::from_bits(self.lineage).ok_or(damaged("it has no identity"))?,
            systems: keys.zip(systems.into_iter().map(Box::new)).collect(),
            frames: built(&self.frames)?,
            up: built(&self.up)?,
            has_bounce_threshold: self.has_bounce_threshold,
            ..Universe::new()
        };
        universe.set_catch_up_limit(self.frames.catch_up)?;
        universe.set_time_scale(self.frames.time_scale)?;
        check::direction("the up direction", universe.up)?;
        universe.detail.observers = built(&self.observers)?;
        self.policies.iter().try_for_each(|policy| policy.add_to(&mut universe, code))?;
        self.drive_laws.iter().try_for_each(|law| law.add_to(&mut universe, code))?;

        let (joints, extensions) = (universe.core.joints(), &mut universe.extensions);
        let is_custom =
            |&key: &Key| joints.get(key).is_some_and(|it| it.law.relation::<Adapter>().is_some());
        extensions.constraints =
            self.constraint_order.iter().map(Handle::key).filter(is_custom).collect();
        let handles = self.routines.iter().map(|routine| &routine.handle);
        extensions.all = self.allocator.awaiting(handles).map_err(flawed)?;
        self.routines.iter().try_for_each(|routine| routine.add_to(&mut universe, code))?;
        universe.list_forces();
        Ok(universe)
    }

    fn build_core(
        &self,
        systems: &[crate::System],
        caches: Option<&[u8]>,
        code: &UserCode,
    ) -> Result<Core> {
        let laws = self.constraints.iter().map(|custom| Ok(custom.build(code)?.into()));
        let laws = laws.collect::<Result<Vec<_>>>()?;
        let tables = Tables::new(&self.image.library, laws.into_iter()).map_err(flawed)?;
        if let Some(caches) = caches {
            return Core::from_caches(caches, &tables).map_err(flawed);
        }
        let settings = self.image.settings().map_err(flawed)?;
        check::vector("gravity", settings.gravity, MAX_SPEED)?;
        check::range(
            "the length scale",
            settings.length_scale,
            MIN_LENGTH_SCALE,
            MAX_LENGTH_SCALE,
        )?;
        let systems = systems.iter().map(|system| system.lower(settings));
        self.image.rebuild(&tables, systems.collect::<Result<_>>()?).map_err(flawed)
    }
}

impl Policy {
    fn of(object: &Key, switching::Policy { description, held_until }: &switching::Policy) -> Self {
        let LevelOfDetail { basis, levels, hysteresis, hold } = description;
        Self {
            object: plain(object),
            nearest: match basis {
                Basis::Distance { nearest } => Some(plain(nearest)),
                Basis::Rule(_) => None,
            },
            levels: plain(&**levels),
            hysteresis: *hysteresis,
            hold: *hold,
            held_until: *held_until,
        }
    }

    fn add_to(&self, universe: &mut Universe, code: &UserCode) -> Result<()> {
        let object = self.object.live_in(universe.core.objects()).map_err(flawed)?;
        let basis = match built(&self.nearest)? {
            Some(nearest) => Basis::Distance { nearest },
            None => code.find_rule(universe.core.objects()[object].name.as_deref())?.basis.clone(),
        };
        let (levels, hysteresis) = (Arc::new(built(&self.levels)?), self.hysteresis);
        let description = LevelOfDetail { basis, levels, hysteresis, hold: self.hold };
        description.check(|_| Ok(()))?;
        let policy = switching::Policy { description, held_until: built(&self.held_until)? };
        universe.detail.policies.insert(object, policy);
        Ok(())
    }
}

impl Law {
    fn of(object: &Key, (model, DriveLaw { code, resume }): &(crate::Model, DriveLaw)) -> Self {
        let (is_custom, resumes) = (code.is_some(), resume.is_some());
        Self { object: plain(object), model: plain(model), is_custom, resumes }
    }

    fn add_to(&self, universe: &mut Universe, code: &UserCode) -> Result<()> {
        let object = self.object.live_in(universe.core.objects()).map_err(flawed)?;
        let (name, model) = (universe.core.objects()[object].name.as_deref(), built(&self.model)?);
        let law = match self.is_custom || self.resumes {
            true => code.find_drive_law(name, model)?.clone(),
            false => DriveLaw::wheels(),
        };
        if (law.code.is_some(), law.resume.is_some()) != (self.is_custom, self.resumes) {
            let kind = if self.is_custom { "a custom one" } else { "that of wheels" };
            let rule = if self.resumes { "a" } else { "no" };
            let cause = format_args!(
                "its drive law for the {model} Model must be {kind}, with {rule} rule to resume by"
            );
            return Err(mismatch(cause).within(label("Object", name)));
        }
        universe.detail.drive_laws.all.entry(object).or_default().push((model, law));
        Ok(())
    }
}

impl Custom {
    fn of(core: &Core, joint: &format::Joint) -> Result<Self> {
        let adapter = core.joints()[joint.handle.key()].law.relation::<Adapter>();
        let unknown =
            || Error::new(ErrorKind::Unsupported, "no file can hold a kind of Constraint");
        let (counts, length_scale) = adapter.ok_or_else(unknown)?.outline();
        Ok(Self { name: joint.name.clone(), counts, length_scale })
    }

    fn build(&self, code: &UserCode) -> Result<Adapter> {
        let name = self.name.as_deref();
        let adapter = Adapter::untried(code.find_constraint(name)?.clone(), self.length_scale);
        let checked = adapter.and_then(|adapter| match self.counts {
            counts if counts == adapter.outline().0 => Ok(adapter),
            [equalities, inequalities] => Err(mismatch(format_args!(
                "its code must have {equalities} equalities and {inequalities} inequalities"
            ))),
        });
        checked.map_err(|error| error.within(label("custom Constraint", name)))
    }
}

impl Routine {
    fn of(key: Key, extension: &Extension) -> Result<Self> {
        let Extension { name, enabled, pace, code } = extension;
        let state = guarded(|| Ok(code.save_state()));
        Ok(Self {
            handle: plain(&key),
            name: plain(name),
            kind: Kind::of(code),
            is_enabled: *enabled,
            pace: plain(pace),
            state: state.map_err(|error| error.within(extension.label()))?,
        })
    }

    fn add_to(&self, universe: &mut Universe, code: &UserCode) -> Result<()> {
        let mut pace: Option<(_, u64)> = built(&self.pace)?;
        if let Some((system, seen)) = &mut pace {
            let is_there = universe.systems.keys().any(|&key| system_id(key) == *system);
            require(is_there, "a controller has no System").map_err(flawed)?;
            // A rebuilt Universe counts its events from zero.
            *seen = universe.core.event_count().min(*seen);
        }
        let code = match self.kind.build(universe)? {
            Some(built_in) => built_in,
            None => {
                let blank = code.find_routine(matches!(self.kind, Kind::Field), &self.name)?;
                guarded(|| blank.with_state(&self.state))
                    .map_err(|error| error.within(label(blank.noun(), Some(&self.name))))?
            }
        };
        let extension =
            Extension { name: built(&self.name)?, enabled: self.is_enabled, pace, code };
        let key = universe.extensions.all.insert(extension);
        universe.extensions.order.push(key);
        Ok(())
    }
}
