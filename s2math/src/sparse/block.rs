//! Dense arithmetic on one node's vector and on one 6 × 6 block.

/// The unknowns of one node.
pub type Vector6 = [f64; 6];
/// A block, by rows.
pub type Matrix6 = [Vector6; 6];

/// The dot product.
#[inline(always)]
pub fn dot(a: &Vector6, b: &Vector6) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

/// `sum += vector * factor`.
#[inline(always)]
pub fn add_scaled(sum: &mut Vector6, vector: &Vector6, factor: f64) {
    for index in 0..6 {
        sum[index] += vector[index] * factor;
    }
}

/// `sum += left * rightᵀ * factor`.
#[inline(always)]
pub(super) fn add_outer(sum: &mut Matrix6, left: &Vector6, right: &Vector6, factor: f64) {
    for (row, left) in sum.iter_mut().zip(left) {
        add_scaled(row, right, left * factor);
    }
}

/// `vector * factor`.
#[inline(always)]
fn scaled(mut vector: Vector6, factor: f64) -> Vector6 {
    for entry in &mut vector {
        *entry *= factor;
    }
    vector
}

/// A weight, and the parts of a row at two nodes.
pub type WeightedRow = (f64, [Vector6; 2]);

/// `sum += weight * left * rightᵀ` for each row, with the sum kept in registers.
#[inline(always)]
pub(super) fn add_outers(sum: &mut Matrix6, rows: &[WeightedRow], [left, right]: [usize; 2]) {
    let mut total = *sum;
    for (weight, parts) in rows {
        let weighted = scaled(parts[right], *weight);
        for index in 0..6 {
            add_scaled(&mut total[index], &weighted, parts[left][index]);
        }
    }
    *sum = total;
}

/// Leaves U in the upper triangle, with its diagonal inverted.
#[inline(always)]
pub(super) fn factor_block(block: &mut Matrix6, size: usize) {
    let entries: Vector6 = std::array::from_fn(|index| block[index][index]);
    for (index, entry) in entries[..size].iter().enumerate() {
        // A pivot that rounding has eaten is raised to the size of that rounding.
        let floor = entry.abs() * f64::EPSILON + f64::MIN_POSITIVE;
        let inverse = block[index][index].max(floor).sqrt().recip();
        let row = scaled(block[index], inverse);
        for later in index + 1..size {
            add_scaled(&mut block[later], &row, -row[later]);
        }
        block[index] = row;
        block[index][index] = inverse;
    }
}

/// `block = U⁻ᵀ * block`.
#[inline(always)]
pub(super) fn divide_rows(block: &mut Matrix6, pivot: &Matrix6, size: usize) {
    for index in 0..size {
        let row = scaled(block[index], pivot[index][index]);
        for later in index + 1..size {
            add_scaled(&mut block[later], &row, -pivot[index][later]);
        }
        block[index] = row;
    }
}

/// `target -= leftᵀ * right`, over as many rows as `left` has.
#[inline(always)]
pub(super) fn subtract_product(target: &mut Matrix6, left: &[Vector6], right: &Matrix6) {
    for (index, row) in target.iter_mut().enumerate() {
        let mut sum = *row;
        for (left, right) in left.iter().zip(right) {
            add_scaled(&mut sum, right, -left[index]);
        }
        *row = sum;
    }
}
