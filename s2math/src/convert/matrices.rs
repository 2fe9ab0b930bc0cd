//! Matrices of fixed and of general size. A vector is a matrix of one column.

use super::scalars::{double, for_each_precision, single};
use super::{ConversionError, Scalar};
use glam::{Mat3, Mat3A, Vec3A};
use nalgebra::{DefaultAllocator, Dim, OMatrix, allocator::Allocator};
use std::array;

type Result<T> = std::result::Result<T, ConversionError>;

/// A type that holds a matrix.
///
/// A vector, a flat array or a `Vec` is one column. An array of arrays is a list of columns, as in
/// glam and nalgebra.
pub trait MatrixForm: Sized {
    /// The number of rows, and of columns.
    fn size(&self) -> [usize; 2];

    /// The entry in a row and a column, unless that is outside the matrix.
    fn entry(&self, row: usize, column: usize) -> Option<f64>;

    /// The nearest matrix of this type, unless the type can't have that size.
    fn from_matrix(matrix: &impl MatrixForm) -> Result<Self>;
}

/// A matrix, or a vector of any length, in another form. A wrong size is an error, and a row is
/// not taken for a column.
#[inline]
pub fn matrix<To: MatrixForm>(from: &impl MatrixForm) -> Result<To> {
    To::from_matrix(from)
}

/// Reads the entries by row and column, if the matrix has the size that is expected.
#[inline]
fn entries<S: Scalar>(
    matrix: &impl MatrixForm,
    expected: [usize; 2],
) -> Result<impl Fn(usize, usize) -> S> {
    let found = matrix.size();
    if found != expected {
        return Err(ConversionError::Size { found, expected });
    }
    Ok(|row, column| S::narrow(matrix.entry(row, column).unwrap_or(f64::NAN)))
}

impl<S: Scalar, const ROWS: usize, const COLUMNS: usize> MatrixForm for [[S; ROWS]; COLUMNS] {
    fn size(&self) -> [usize; 2] {
        [ROWS, COLUMNS]
    }

    fn entry(&self, row: usize, column: usize) -> Option<f64> {
        Some(self.get(column)?.get(row)?.widen())
    }

    fn from_matrix(matrix: &impl MatrixForm) -> Result<Self> {
        let entry = entries::<S>(matrix, [ROWS, COLUMNS])?;
        Ok(array::from_fn(|column| array::from_fn(|row| entry(row, column))))
    }
}

impl<S: Scalar, const ROWS: usize> MatrixForm for [S; ROWS] {
    fn size(&self) -> [usize; 2] {
        [ROWS, 1]
    }

    fn entry(&self, row: usize, column: usize) -> Option<f64> {
        array::from_ref(self).entry(row, column)
    }

    fn from_matrix(matrix: &impl MatrixForm) -> Result<Self> {
        <[Self; 1]>::from_matrix(matrix).map(|[column]| column)
    }
}

impl<S: Scalar> MatrixForm for Vec<S> {
    fn size(&self) -> [usize; 2] {
        [self.len(), 1]
    }

    fn entry(&self, row: usize, column: usize) -> Option<f64> {
        self.get(row).filter(|_| column == 0).map(|entry| entry.widen())
    }

    fn from_matrix(matrix: &impl MatrixForm) -> Result<Self> {
        let [rows, _] = matrix.size();
        let entry = entries::<S>(matrix, [rows, 1])?;
        Ok((0..rows).map(|row| entry(row, 0)).collect())
    }
}

impl<S: Scalar, Rows: Dim, Columns: Dim> MatrixForm for OMatrix<S, Rows, Columns>
where
    DefaultAllocator: Allocator<Rows, Columns>,
{
    fn size(&self) -> [usize; 2] {
        self.shape().into()
    }

    fn entry(&self, row: usize, column: usize) -> Option<f64> {
        self.get((row, column)).map(|entry| entry.widen())
    }

    fn from_matrix(matrix: &impl MatrixForm) -> Result<Self> {
        let [rows, columns] = matrix.size();
        let rows = Rows::try_to_usize().unwrap_or(rows);
        let columns = Columns::try_to_usize().unwrap_or(columns);
        let entry = entries::<S>(matrix, [rows, columns])?;
        Ok(Self::from_fn_generic(Rows::from_usize(rows), Columns::from_usize(columns), entry))
    }
}

/// For types with conversions to and from `$via`: those of their library, unless others are given.
macro_rules! by_way_of {
    ($via:ty: $($form:ty),+) => {
        $(by_way_of!($via: $form; |it: &Self| <$via>::from(*it), <$via>::into);)+
    };
    ($via:ty: $form:ty; $to_via:expr, $from_via:expr) => {
        impl MatrixForm for $form {
            fn size(&self) -> [usize; 2] {
                MatrixForm::size(&$to_via(self))
            }

            fn entry(&self, row: usize, column: usize) -> Option<f64> {
                $to_via(self).entry(row, column)
            }

            fn from_matrix(matrix: &impl MatrixForm) -> Result<Self> {
                <$via as MatrixForm>::from_matrix(matrix).map($from_via)
            }
        }
    };
}

macro_rules! forms {
    ($scalar:ty, $glam:ident) => {
        forms!($scalar, 2, $glam::Vec2, $glam::Mat2, Vector2, ColumnMatrix2, RowMatrix2);
        forms!($scalar, 3, $glam::Vec3, $glam::Mat3, Vector3, ColumnMatrix3, RowMatrix3);
        forms!($scalar, 4, $glam::Vec4, $glam::Mat4, Vector4, ColumnMatrix4, RowMatrix4);
    };
    ($scalar:ty, $n:literal, $vector:ty, $matrix:ty, $list:ident, $columns:ident, $rows:ident) => {
        by_way_of!([$scalar; $n]: $vector, mint::$list<$scalar>);
        by_way_of!([[$scalar; $n]; $n]: $matrix;
            Self::to_cols_array_2d, |columns| Self::from_cols_array_2d(&columns));
        by_way_of!($matrix: mint::$columns<$scalar>, mint::$rows<$scalar>);
    };
}

for_each_precision!(forms);
by_way_of!([f32; 3]: Vec3A);
by_way_of!(Mat3: Mat3A);
