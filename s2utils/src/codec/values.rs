//! The encodings of types that can't derive theirs.

use super::{Codec, Decoded, Flaw, Reader, Writer, layout, require};
use glam::{DMat3, DQuat, DVec3, Vec3A, Vec4};
use s2math::curve::Curve;
use s2math::keyframes::Sample;
use s2math::lanes::Precision;
use s2math::{MassProperties, Pose};
use smallvec::{Array, SmallVec};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const OUT_OF_RANGE: Flaw = Flaw("a whole number is out of range");

impl Codec for u64 {
    const LAYOUT: u64 = layout("u64", &[]);

    fn encode(&self, out: &mut Writer<'_>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.bytes.push(rest as u8);
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = input.array()?;
            let bits = u64::from(byte & 0x7f);
            if bits.leading_zeros() < shift {
                break;
            }
            value |= bits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(OUT_OF_RANGE)
    }
}

macro_rules! by_bytes {
    ($($type:ty),+) => {$(
        impl Codec for $type {
            const LAYOUT: u64 = layout(stringify!($type), &[]);

            fn encode(&self, out: &mut Writer<'_>) {
                out.bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
                input.array().map(Self::from_le_bytes)
            }
        }
    )+};
}

by_bytes!(u8, i64, f32, f64);

/// Each line is a type, the one that it is written as, and the way there and back.
macro_rules! by_proxy {
    ($($type:ty: $proxy:ty, $there:expr, $back:expr;)+) => {$(
        impl Codec for $type {
            const LAYOUT: u64 = layout(stringify!($type), &[size_of::<Self>() as u64]);

            fn encode(&self, out: &mut Writer<'_>) {
                let there: fn(&Self) -> $proxy = $there;
                there(self).encode(out);
            }

            fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
                let back: fn($proxy) -> Option<Self> = $back;
                back(Codec::decode(input)?).ok_or(OUT_OF_RANGE)
            }
        }
    )+};
}

by_proxy! {
    bool: u8, |&it| it.into(), |it| (it < 2).then_some(it == 1);
    u16: u64, |&it| it.into(), |it| it.try_into().ok();
    u32: u64, |&it| it.into(), |it| it.try_into().ok();
    usize: u64, |&it| it as u64, |it| it.try_into().ok();
    NonZeroU32: u32, |it| it.get(), NonZeroU32::new;
    AtomicU64: u64, |it| it.load(Ordering::Relaxed), |it| Some(it.into());
    Arc<str>: String, |it| it.to_string(), |it| Some(it.into());
    Vec3A: [f32; 3], Vec3A::to_array, |it| Some(it.into());
    Vec4: [f32; 4], Vec4::to_array, |it| Some(it.into());
    DVec3: [f64; 3], DVec3::to_array, |it| Some(it.into());
    DQuat: [f64; 4], |it| it.to_array(), |it| Some(DQuat::from_array(it));
    DMat3: [f64; 9], DMat3::to_cols_array, |it| Some(DMat3::from_cols_array(&it));
    Pose: (DVec3, DQuat), |it| (it.position, it.rotation),
        |(position, rotation)| Some(Pose { position, rotation });
    MassProperties: (f64, DVec3, DMat3), |it| (it.mass, it.center, it.inertia),
        |(mass, center, inertia)| Some(MassProperties { mass, center, inertia });
    Sample: [f64; 2], |it| [it.value, it.rate], |[value, rate]| Some(Sample { value, rate });
    Precision: u8, |&it| it as u8,
        |it| [Precision::F32, Precision::F64].get(usize::from(it)).copied();
}

impl Codec for String {
    const LAYOUT: u64 = layout("String", &[]);

    fn encode(&self, out: &mut Writer<'_>) {
        self.len().encode(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        let length = usize::decode(input)?;
        str::from_utf8(input.take(length)?).map(Self::from).map_err(|_| Flaw("a name isn't UTF-8"))
    }
}

/// Memory grows with the items that are really there, whatever length is claimed.
fn decode_list<T: Codec, List: FromIterator<T>>(input: &mut Reader<'_>) -> Decoded<List> {
    let length = usize::decode(input)?;
    require(length <= input.bytes.len(), "a list is longer than its section")?;
    (0..length).map(|_| T::decode(input)).collect()
}

macro_rules! lists {
    ($([$($generics:tt)+] $list:ty;)+) => {$(
        impl<$($generics)+> Codec for $list {
            const LAYOUT: u64 = layout("list", &[T::LAYOUT]);

            fn encode(&self, out: &mut Writer<'_>) {
                self.len().encode(out);
                self.iter().for_each(|item| item.encode(out));
            }

            fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
                decode_list::<T, _>(input)
            }
        }
    )+};
}

lists! {
    [T: Codec] Vec<T>;
    [T: Codec] Box<[T]>;
    [T: Codec + Ord] BTreeSet<T>;
    [T: Codec, A: Array<Item = T>] SmallVec<A>;
}

impl<K: Codec + Ord, V: Codec> Codec for BTreeMap<K, V> {
    const LAYOUT: u64 = Vec::<(K, V)>::LAYOUT;

    fn encode(&self, out: &mut Writer<'_>) {
        self.len().encode(out);
        for (key, value) in self {
            key.encode(out);
            value.encode(out);
        }
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        decode_list::<(K, V), _>(input)
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    const LAYOUT: u64 = layout("array", &[T::LAYOUT, N as u64]);

    fn encode(&self, out: &mut Writer<'_>) {
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        let items = (0..N).map(|_| T::decode(input)).collect::<Decoded<SmallVec<Self>>>()?;
        items.into_inner().map_err(|_| Reader::SHORT)
    }
}

impl<T: Codec> Codec for Option<T> {
    const LAYOUT: u64 = layout("Option", &[T::LAYOUT]);

    fn encode(&self, out: &mut Writer<'_>) {
        self.is_some().encode(out);
        self.iter().for_each(|value| value.encode(out));
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        bool::decode(input)?.then(|| T::decode(input)).transpose()
    }
}

impl<T: Codec> Codec for Box<T> {
    const LAYOUT: u64 = T::LAYOUT;

    fn encode(&self, out: &mut Writer<'_>) {
        T::encode(self, out);
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        T::decode(input).map(Self::new)
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: Codec),+> Codec for ($($type),+) {
            const LAYOUT: u64 = layout("tuple", &[$($type::LAYOUT),+]);

            fn encode(&self, out: &mut Writer<'_>) {
                $(self.$index.encode(out);)+
            }

            fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
                Ok(($($type::decode(input)?),+))
            }
        }
    )+};
}

tuples!((A 0, B 1)(A 0, B 1, C 2));

impl<T: 'static> Codec for Arc<T> {
    const LAYOUT: u64 = layout("shared", &[]);

    fn encode(&self, out: &mut Writer<'_>) {
        out.shared(Arc::as_ptr(self).addr());
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        input.shared()
    }
}

impl Codec for Curve {
    const LAYOUT: u64 = layout("shared", &[]);

    fn encode(&self, out: &mut Writer<'_>) {
        out.shared(self.address());
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        input.shared()
    }
}
