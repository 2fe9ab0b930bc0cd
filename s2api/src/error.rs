//! What a call that fails reports.

use crate::{ConstraintHandle, ExtensionHandle, GeometryError, ObjectHandle};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed, and where: ``Object `car`: part `wheel`: mass is NaN, but must be ...``.
///
/// Unless it is a [fault](crate::Universe::faults) of a step, the call changed nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    place: String,
    cause: String,
    objects: Vec<ObjectHandle>,
    extension: Option<ExtensionHandle>,
    constraint: Option<ConstraintHandle>,
}

/// The class of an [`Error`], for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A number is NaN, infinite or outside its [limits](crate::limits).
    BadNumber,
    /// A geometry can't be built, or can't be used in this way.
    BadGeometry,
    /// The handle names something that has been removed.
    StaleHandle,
    /// The handle comes from an unrelated Universe or Multiverse.
    ForeignHandle,
    /// Nothing has this name.
    UnknownName,
    /// Two things have a name that must be unique.
    DuplicateName,
    /// A body that must move has no mass.
    NoMass,
    /// The request doesn't fit what it is made of, like a velocity for a fixed Object.
    Mismatch,
    /// A count or a size is past its stated limit.
    TooLarge,
    /// The step was taken, but [some Objects](Error::objects) blew up in it and are now disabled.
    Diverged,
    /// The user's code panicked: a force field, a controller, a contact hook or another closure.
    Panicked,
    /// A controller gave up, with an error of [its own](Error::custom).
    Custom,
    /// A file can't be read or written.
    Io,
    /// A file isn't in the format that it should be, or is damaged.
    Syntax,
    /// A file or a call asks for what this release can't do, or a file is of a later version.
    Unsupported,
}

impl Error {
    /// An error for a [`Controller`](crate::Controller) to return, when it can't go on.
    pub fn custom(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Custom, cause)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string();
        Self(Box::new(Details {
            kind,
            place: String::new(),
            cause,
            objects: Vec::new(),
            extension: None,
            constraint: None,
        }))
    }

    /// Puts a wider place in front of the one named so far.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.place = match self.0.place.as_str() {
            "" => place.to_string(),
            inner => format!("{place}: {inner}"),
        };
        self
    }

    pub(crate) fn blaming(mut self, objects: impl IntoIterator<Item = ObjectHandle>) -> Self {
        self.0.objects.extend(objects);
        self
    }

    pub(crate) fn raised_by(mut self, extension: ExtensionHandle) -> Self {
        self.0.extension = Some(extension);
        self
    }

    pub(crate) fn raised_in(mut self, constraint: ConstraintHandle) -> Self {
        self.0.constraint = Some(constraint);
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault lies, from the outside in: file and line, Object, part. May be empty.
    pub fn place(&self) -> &str {
        &self.0.place
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The Objects of the Universe that the error is about, if any.
    pub fn objects(&self) -> &[ObjectHandle] {
        &self.0.objects
    }

    /// The force field or controller that caused it, if one did.
    pub fn extension(&self) -> Option<ExtensionHandle> {
        self.0.extension
    }

    /// The [custom Constraint](crate::CustomConstraint) that caused it, if one did.
    pub fn constraint(&self) -> Option<ConstraintHandle> {
        self.0.constraint
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            "" => formatter.write_str(self.cause()),
            place => write!(formatter, "{place}: {}", self.cause()),
        }
    }
}

/// As readable as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<GeometryError> for Error {
    fn from(cause: GeometryError) -> Self {
        Self::new(ErrorKind::BadGeometry, cause)
    }
}

#[cold]
pub(crate) fn mismatch(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Mismatch, cause)
}

#[cold]
pub(crate) fn unknown_name(noun: &str, name: &str) -> Error {
    Error::new(ErrorKind::UnknownName, format_args!("no {noun} is named `{name}`"))
}

/// Runs a user's code, and makes an error of a panic in it. That code reaches a Universe only
/// through calls that leave it whole.
pub(crate) fn guarded<T>(code: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::new(ErrorKind::Panicked, format_args!("it panicked: {message}")))
    })
}

/// A place in an error: a noun, with its name if it has one.
pub(crate) fn label(noun: &str, name: Option<&str>) -> String {
    name.map_or_else(|| noun.to_owned(), |name| format!("{noun} `{name}`"))
}
