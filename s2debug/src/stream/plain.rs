//! Rust's own types and glam's, in a stream.

use super::{Debuggable, Value};
use crate::Canvas;
use s2api::glam::{DMat3, DMat4, DQuat, DVec3, Mat3, Mat4, Quat, Vec3};

macro_rules! plain {
    ($($($kind:ty),+: |$it:ident| $value:expr;)+) => {$($(
        impl Debuggable for $kind {
            fn value(&self) -> Value {
                let $it = self;
                $value
            }
        }
    )+)+};
}

fn matrix<const N: usize>(rows: [[f64; N]; N]) -> Value {
    Value::Matrix(rows.map(Vec::from).into())
}

plain! {
    Value: |it| it.clone();
    bool: |it| Value::Bool(*it);
    i8, i16, i32, i64, u8, u16, u32, u64: |it| Value::Integer((*it).into());
    isize, usize: |it| Value::Integer(*it as i128);
    f32: |it| Value::Number((*it).into());
    f64: |it| Value::Number(*it);
    str, String: |it| Value::Text(it.to_owned());
    DVec3: |it| Value::Vector(*it);
    Vec3: |it| Value::Vector(it.as_dvec3());
    DQuat: |it| Value::Rotation(*it);
    Quat: |it| Value::Rotation(it.as_dquat());
    DMat3, DMat4: |it| matrix(it.transpose().to_cols_array_2d());
    Mat3: |it| it.as_dmat3().value();
    Mat4: |it| it.as_dmat4().value();
}

impl<T: Debuggable + ?Sized> Debuggable for &T {
    fn value(&self) -> Value {
        T::value(self)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        T::draw(self, canvas);
    }
}

impl<T: Debuggable> Debuggable for Option<T> {
    fn value(&self) -> Value {
        self.as_ref().map_or(Value::Nothing, T::value)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        self.as_slice().draw(canvas);
    }
}

macro_rules! lists {
    ($([$($parameters:tt)*] $kind:ty;)+) => {$(
        impl<T: Debuggable, $($parameters)*> Debuggable for $kind {
            fn value(&self) -> Value {
                Value::list(self)
            }

            fn draw(&self, canvas: &mut dyn Canvas) {
                self.iter().for_each(|item| item.draw(canvas));
            }
        }
    )+};
}

lists! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}
