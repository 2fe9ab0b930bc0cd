//! Robots from URDF files.
//!
//! ```
//! use s2api::urdf::{Base, Urdf};
//!
//! let text = r#"
//!     <robot name="pendulum">
//!       <link name="stand"/>
//!       <link name="arm">
//!         <inertial>
//!           <origin xyz="0.5 0 0"/>
//!           <mass value="2"/>
//!           <inertia ixx="0.01" iyy="0.17" izz="0.17"/>
//!         </inertial>
//!       </link>
//!       <joint name="pivot" type="continuous">
//!         <parent link="stand"/> <child link="arm"/> <axis xyz="0 1 0"/>
//!       </joint>
//!     </robot>"#;
//! let mut universe = Urdf::parse(text, "pendulum.urdf")?.base(Base::Fixed).build()?;
//! universe.step_n(30)?;
//! let pivot = universe.joint(universe.object("pendulum")?, "pivot")?;
//! assert!(universe.get(pivot)?.position() > 1.0);
//! # Ok::<(), s2api::Error>(())
//! ```

mod assemble;
mod element;
mod hulls;
mod joint;
mod link;
mod masses;
mod mimic;
mod robot;
mod servo;
mod stand_ins;
mod tree;
mod xml;

use crate::source::wording::{quoted, suggestion};
use crate::source::{Source, place};
use crate::{Error, ErrorKind, Material, Model, Object, Result, Shape, Universe, Warning};
use element::Element;
use glam::DVec3;
use robot::Robot;
use std::path::Path;

/// The acceleration that a robot on its own falls with, and that its servos are sized for, in m/s².
const GRAVITY: f64 = 9.81;

/// How far above the ground the lowest shape of a free robot starts, in metres.
const CLEARANCE: f64 = 0.01;
/// The resistance of the ground to rolling and spinning, in metres. With none, a limp limb on
/// frictionless joints rocks on it for ever.
const FLOOR_GIVE: f64 = 0.01;

/// A robot that has been read and checked, with options for how it becomes an [`Object`].
///
/// Each link is a part and each joint a joint, under the names in the file.
#[derive(Clone, Debug)]
#[must_use]
pub struct Urdf {
    file: String,
    robot: Robot,
    warnings: Vec<Warning>,
    base: Base,
    hold: bool,
    bones: bool,
}

/// What holds a robot's root link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Base {
    /// The world does, as it holds an arm.
    Fixed,
    /// Nothing does, as with a robot that walks.
    Free,
}

impl Urdf {
    /// Reads a file, and the collision meshes that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Source::load(path.as_ref())?)
    }

    /// Reads `text` as if it were the file `name`: errors use that name, and meshes are sought
    /// from its folder.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Source::new(text, name.as_ref())?)
    }

    fn read(source: &Source) -> Result<Self> {
        Self::interpret(source).map_err(|error| element::with_slip(error, source))
    }

    fn interpret(source: &Source) -> Result<Self> {
        let mut robot = xml::with_document(source, |document, lines| {
            tree::read_robot(Element::new(document.root_element(), lines), source)
        })?;
        let is_fixed = robot.links[0].name == "world" && !robot.floats;
        mimic::resolve(&mut robot, source)?;
        stand_ins::replace_lost_meshes(&mut robot, source);
        masses::check(&robot, source)?;
        if !is_fixed && robot.links.iter().all(|link| link.shapes.is_empty()) {
            source.warn(robot.line, "the robot has no collision shapes, so it touches nothing");
        }
        Ok(Self {
            file: source.name().to_owned(),
            robot,
            warnings: source.warnings(),
            base: if is_fixed { Base::Fixed } else { Base::Free },
            hold: false,
            bones: true,
        })
    }

    /// Sets what holds the root link. By default it is fixed if it is named `world`, else free.
    pub fn base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Sets whether servos hold the joints where they start; by default the robot is limp.
    ///
    /// Each is a position control with its joint's name, capped at the joint's `effort`.
    pub fn hold(self, hold: bool) -> Self {
        Self { hold, ..self }
    }

    /// Sets whether thin capsules span the gaps between the collision shapes, so that the robot is
    /// drawn in one piece; they do by default. They have no mass, and neither contacts nor queries
    /// find them.
    pub fn bones(self, bones: bool) -> Self {
        Self { bones, ..self }
    }

    /// Sets where a joint starts, in radians or metres, in place of zero or the nearest limit.
    /// Those that mimic it go along. Fails if no moving joint has that name, if it is planar or
    /// floating or mimics another, or if the position is not finite.
    pub fn start(mut self, joint: &str, position: f64) -> Result<Self> {
        if !position.is_finite() {
            let cause = format!("joint {} can't start at {position}", quoted(joint));
            return Err(Error::new(ErrorKind::BadNumber, cause).within(&self.file));
        }
        let links = &mut self.robot.links;
        let named =
            |link: &robot::Link| link.moving_joint().is_some_and(|moving| moving.name == joint);
        let Some(found) =
            links.iter_mut().find(|link| named(link)).and_then(|link| link.joint.as_mut())
        else {
            let names = links.iter().filter_map(|link| Some(link.moving_joint()?.name.as_str()));
            let cause =
                format!("no moving joint is named {}{}", quoted(joint), suggestion(joint, names));
            return Err(Error::new(ErrorKind::UnknownName, cause).within(&self.file));
        };
        let refusal = match (found.kind, &found.mimic) {
            (robot::JointKind::Planar, _) => "is planar, so no one number places it".to_owned(),
            (robot::JointKind::Floating, _) => "is floating, so no one number places it".to_owned(),
            (_, Some(mimic)) => format!("mimics {}, which places it", quoted(&mimic.leader)),
            _ => {
                found.start = position;
                mimic::start_followers(&mut self.robot);
                return Ok(self);
            }
        };
        let cause = format!("joint {} {refusal}", quoted(joint));
        Err(Error::new(ErrorKind::Mismatch, cause).within(&self.file))
    }

    /// What the file's author should know, such as meshes that were not found.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The robot, with its root link at the origin in the file's own axes, where Z is up. Its
    /// links don't [collide with each other](Object::self_collision).
    ///
    /// It is in the reduced Model, unless that refuses it: a point mass that can spin needs the
    /// inertia that the maximal one lends it.
    ///
    /// Fails if the base is free and has no mass.
    pub fn object(&self) -> Result<Object> {
        let root = &self.robot.links[0];
        if self.base == Base::Free && self.robot.mass_of(&self.robot.bodies()[0]).mass == 0.0 {
            let name = quoted(&root.name);
            let cause = format!(
                "link {name} has no mass, so it can't be a free base: fix the base, or give it an <inertial>"
            );
            return Err(Error::new(ErrorKind::NoMass, cause).within(place(&self.file, root.line)));
        }
        let object = assemble::object(&self.robot, self.bones).fixed_base(self.base == Base::Fixed);
        let reduced = object.clone().model(Model::Reduced);
        let object = if reduced.lower().is_ok() { reduced } else { object };
        Ok(if self.hold { servo::hold(object, &self.robot, self.base) } else { object })
    }

    /// The robot on its own, with Z up and gravity of 9.81 m/s². A fixed base sits at the origin
    /// with no ground. A free one starts 1 cm above a plane at z = 0, an Object named `ground`.
    pub fn build(&self) -> Result<Universe> {
        let mut universe = Universe::new();
        universe.set_up(DVec3::Z)?;
        universe.set_gravity([0.0, 0.0, -GRAVITY])?;
        let height = if self.base == Base::Free { CLEARANCE - self.lowest_point() } else { 0.0 };
        universe
            .add(self.object()?.at([0.0, 0.0, height]))
            .map_err(|error| error.within(place(&self.file, self.robot.line)))?;
        if self.base == Base::Free {
            let floor =
                Material::new().rolling_resistance(FLOOR_GIVE).spinning_resistance(FLOOR_GIVE);
            universe
                .add(Object::fixed(Shape::half_space(DVec3::Z).material(floor)).name("ground"))?;
        }
        Ok(universe)
    }

    /// The least Z of the collision shapes, in the root's frame.
    fn lowest_point(&self) -> f64 {
        let links = self.robot.links.iter().zip(self.robot.start_poses());
        let bottoms = links.flat_map(|(link, pose)| {
            link.shapes.iter().map(move |(offset, shape)| shape.aabb(&(pose * *offset)).min.z)
        });
        bottoms.reduce(f64::min).unwrap_or(0.0)
    }

    /// Each link's name with that of its joint, and its number of shapes; the root first.
    #[cfg(feature = "scene")]
    pub(crate) fn outline(&self) -> impl Iterator<Item = (&str, Option<&str>, usize)> {
        self.robot.links.iter().map(|link| {
            (
                link.name.as_str(),
                link.joint.as_ref().map(|joint| joint.name.as_str()),
                link.shapes.len(),
            )
        })
    }
}
