//! The way between an engine type and the plain one that stands for it in a file.

use super::format::{Allocator, Amount, Frame, Handle, Model, SystemSlot, Vector};
use crate::model::ModelId;
use crate::sim::SystemId;
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use s2utils::codec::{Decoded, Flaw, require};
use s2utils::{Arena, Key};
use std::sync::Arc;

/// A type of the file format that stands for a `T`.
pub trait Plain<T> {
    /// Its form in a file.
    fn of(value: &T) -> Self;

    /// The value again, unless no such value is valid.
    fn build(&self) -> Decoded<T>;
}

/// Short for [`Plain::of`].
pub fn plain<P: Plain<T>, T>(value: &T) -> P {
    P::of(value)
}

/// Declares plain structs with the fields of the engine's. Any after a `;` are not stored.
#[macro_export]
macro_rules! mirror_structs {
    ($($name:ident: $engine:ty {
        $($field:ident: $type:ty),+ $(,)? $(; $left:ident = $value:expr)*
    })+) => {$(
        #[derive(::s2utils::Codec)]
        #[allow(missing_docs)]
        pub struct $name { $(pub $field: $type),+ }

        impl $crate::universe::portable::Plain<$engine> for $name {
            fn of(value: &$engine) -> Self {
                type Engine = $engine;
                let Engine { $($field,)+ $($left: _,)* } = value;
                Self { $($field: $crate::universe::portable::plain($field)),+ }
            }

            fn build(&self) -> ::s2utils::codec::Decoded<$engine> {
                type Engine = $engine;
                Ok(Engine {
                    $($field: $crate::universe::portable::Plain::build(&self.$field)?,)+
                    $($left: $value,)*
                })
            }
        }
    )+};
}

/// Declares plain enums with the variants of the engine's, each of which may hold one value.
#[macro_export]
macro_rules! mirror_enums {
    ($($name:ident: $engine:ty { $($variant:ident $(($value:ident: $type:ty))?),+ $(,)? })+) => {$(
        #[derive(::s2utils::Codec)]
        #[allow(missing_docs)]
        pub enum $name { $($variant $(($type))?),+ }

        impl $crate::universe::portable::Plain<$engine> for $name {
            fn of(value: &$engine) -> Self {
                type Engine = $engine;
                match value {
                    $(Engine::$variant $(($value))? =>
                        Self::$variant $(($crate::universe::portable::plain($value)))?),+
                }
            }

            fn build(&self) -> ::s2utils::codec::Decoded<$engine> {
                type Engine = $engine;
                Ok(match self {
                    $(Self::$variant $(($value))? => Engine::$variant
                        $(($crate::universe::portable::Plain::build($value)?))?),+
                })
            }
        }
    )+};
}

/// Each line is a plain type, the engine's, and the way there and back.
macro_rules! conversions {
    ($($plain:ty: $engine:ty, $of:expr, $build:expr;)+) => {$(
        impl Plain<$engine> for $plain {
            fn of(value: &$engine) -> Self {
                let of: fn(&$engine) -> Self = $of;
                of(value)
            }

            fn build(&self) -> Decoded<$engine> {
                let build: fn(&Self) -> Decoded<$engine> = $build;
                build(self)
            }
        }
    )+};
}

conversions! {
    bool: bool, |&it| it, |&it| Ok(it);
    usize: usize, |&it| it, |&it| Ok(it);
    u32: u32, |&it| it, |&it| Ok(it);
    u64: u64, |&it| it, |&it| Ok(it);
    f64: f64, |&it| it, |&it| require(!it.is_nan(), "a number is NaN").map(|()| it);
    Amount: f64, |&it| Amount(it),
        |&Amount(it)| require(it >= 0.0, "an amount is negative").map(|()| it);
    String: Arc<str>, |it| it.to_string(), |it| Ok(it.as_str().into());
    Handle: Key, |it| Handle(it.to_bits()), |it| Ok(it.key());
    Vector: DVec3, |it| Vector(it.to_array()), |it| it.0.build().map(DVec3::from_array);
    [Vector; 3]: DMat3, |it| plain(&[it.x_axis, it.y_axis, it.z_axis]),
        |[x, y, z]| Ok(DMat3::from_cols(x.build()?, y.build()?, z.build()?));
    Model: ModelId, |it| Model(it.get().name().into()),
        |it| ModelId::find(&it.0).ok_or(Flaw("it names an unknown Model"));
    SystemSlot: SystemId, |it| SystemSlot(it.slot()), |&SystemSlot(slot)| {
        require(slot < SystemId::LIMIT, "it has too many Systems").map(|()| SystemId::nth(slot))
    };
    Frame: Pose, |it| Frame { position: it.position.into(), rotation: it.rotation.to_array() },
        |it| {
            let pose = Pose::new(it.position.into(), DQuat::from_array(it.rotation));
            require(pose.is_finite() && pose.rotation.is_normalized(), "a pose is not valid")?;
            Ok(pose)
        };
}

impl<P: Plain<T>, T> Plain<Option<T>> for Option<P> {
    fn of(value: &Option<T>) -> Self {
        value.as_ref().map(P::of)
    }

    fn build(&self) -> Decoded<Option<T>> {
        self.as_ref().map(P::build).transpose()
    }
}

impl<P: Plain<T>, T> Plain<Box<T>> for Box<P> {
    fn of(value: &Box<T>) -> Self {
        Self::new(P::of(value))
    }

    fn build(&self) -> Decoded<Box<T>> {
        P::build(self).map(Box::new)
    }
}

impl<P: Plain<T>, T> Plain<Vec<T>> for Vec<P> {
    fn of(values: &Vec<T>) -> Self {
        values.iter().map(P::of).collect()
    }

    fn build(&self) -> Decoded<Vec<T>> {
        self.iter().map(P::build).collect()
    }
}

impl<P: Plain<T>, T, const N: usize> Plain<[T; N]> for [P; N] {
    fn of(values: &[T; N]) -> Self {
        values.each_ref().map(P::of)
    }

    fn build(&self) -> Decoded<[T; N]> {
        let values: Vec<T> = self.iter().map(P::build).collect::<Decoded<_>>()?;
        values.try_into().map_err(|_| Flaw("an array is of the wrong length"))
    }
}

impl<P: Plain<T>, T, Q: Plain<U>, U> Plain<(T, U)> for (P, Q) {
    fn of((first, second): &(T, U)) -> Self {
        (P::of(first), Q::of(second))
    }

    fn build(&self) -> Decoded<(T, U)> {
        Ok((self.0.build()?, self.1.build()?))
    }
}

impl Handle {
    /// The key, which may be stale.
    pub fn key(&self) -> Key {
        Key::from_bits(self.0)
    }

    /// The key, if an arena has it.
    pub fn live_in<T>(&self, arena: &Arena<T>) -> Decoded<Key> {
        require(arena.contains(self.key()), "it refers to something that it doesn't have")?;
        Ok(self.key())
    }
}

impl Allocator {
    /// That of an arena.
    pub fn of<T>(arena: &Arena<T>) -> Self {
        Self { generations: arena.generations().collect(), free: arena.free_slots().to_vec() }
    }

    /// An empty arena that gives out these handles in order, and is then as the one that was saved.
    pub fn awaiting<'a, T>(&self, handles: impl Iterator<Item = &'a Handle>) -> Decoded<Arena<T>> {
        let keys: Vec<_> = handles.map(Handle::key).collect();
        Arena::awaiting(&self.generations, &self.free, &keys).ok_or(Flaw("its handles clash"))
    }
}
