//! The users' own code, which no file can hold.

use crate::describe::Code;
use crate::error::label;
use crate::extend::Routine;
use crate::{
    Controller, CustomConstraint, DriveLaw, Error, ErrorKind, ForceField, LevelOfDetail, Model,
    ObjectRef, Result, Universe,
};
use std::fmt;
use std::sync::Arc;

/// The name of an entry for all that have none of their own.
const ANY: &str = "*";

/// The code that a snapshot file needs: it has only the names.
///
/// Things of one kind that share a name get the same code. What has no name is found under `""`,
/// and an entry named `"*"` serves all that have none of their own. Entries that a file doesn't
/// need are ignored, and a later one replaces an earlier one.
#[derive(Default)]
#[must_use]
pub struct UserCode {
    fields: Vec<(String, Routine)>,
    controllers: Vec<(String, Routine)>,
    constraints: Vec<(String, Code)>,
    rules: Vec<(String, LevelOfDetail)>,
    drive_laws: Vec<(String, (Model, DriveLaw))>,
}

impl fmt::Debug for UserCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("UserCode").finish_non_exhaustive()
    }
}

impl UserCode {
    /// No code, which is enough for a Universe that has none.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the force field of a name. A clone of it [loads](ForceField::load_state) its state.
    pub fn field(mut self, name: impl AsRef<str>, field: impl ForceField + Clone) -> Self {
        self.fields.push((name.as_ref().into(), Routine::field(field)));
        self
    }

    /// Gives the controller of a name. A clone of it [loads](Controller::load_state) its state.
    pub fn controller(mut self, name: impl AsRef<str>, code: impl Controller + Clone) -> Self {
        self.controllers.push((name.as_ref().into(), Routine::controller(code)));
        self
    }

    /// Gives the rule of the [custom Constraint](crate::Constraint::custom) of a name.
    pub fn constraint(mut self, name: impl AsRef<str>, rule: impl CustomConstraint) -> Self {
        self.constraints.push((name.as_ref().into(), Code(Arc::new(rule))));
        self
    }

    /// Gives the [level-of-detail rule](LevelOfDetail::rule) of the Object of a name.
    pub fn rule(
        mut self,
        object: impl AsRef<str>,
        rule: impl Fn(ObjectRef<'_>, &Universe) -> Model + Send + Sync + 'static,
    ) -> Self {
        self.rules.push((object.as_ref().into(), LevelOfDetail::rule(rule)));
        self
    }

    /// Gives a drive law of the Object of a name. [`DriveLaw::wheels`] needs no entry, unless it
    /// has a rule to [resume](DriveLaw::resume) by.
    pub fn drive_law(mut self, object: impl AsRef<str>, model: Model, law: DriveLaw) -> Self {
        self.drive_laws.push((object.as_ref().into(), (model, law)));
        self
    }

    pub(super) fn find_routine(&self, is_field: bool, name: &str) -> Result<&Routine> {
        match is_field {
            true => find(self.fields.iter(), "force field", Some(name), "code"),
            false => find(self.controllers.iter(), "controller", Some(name), "code"),
        }
    }

    pub(super) fn find_constraint(&self, name: Option<&str>) -> Result<&Code> {
        find(self.constraints.iter(), "custom Constraint", name, "code")
    }

    pub(super) fn find_rule(&self, object: Option<&str>) -> Result<&LevelOfDetail> {
        find(self.rules.iter(), "Object", object, "level-of-detail rule")
    }

    pub(super) fn find_drive_law(&self, object: Option<&str>, model: Model) -> Result<&DriveLaw> {
        let laws = self.drive_laws.iter().filter(|(_, (own, _))| *own == model);
        Ok(&find(laws, "Object", object, &format!("drive law for the {model} Model"))?.1)
    }
}

fn find<'a, T: 'a>(
    entries: impl Iterator<Item = &'a (String, T)> + Clone,
    noun: &str,
    name: Option<&str>,
    what: &str,
) -> Result<&'a T> {
    let named = |name| entries.clone().filter(|(own, _)| own == name).last();
    let found = named(name.unwrap_or_default()).or_else(|| named(ANY));
    found.map(|(_, code)| code).ok_or_else(|| {
        let cause = format_args!("no file holds its {what}: a program must give it as `UserCode`");
        Error::new(ErrorKind::UnknownName, cause).within(label(noun, name))
    })
}
