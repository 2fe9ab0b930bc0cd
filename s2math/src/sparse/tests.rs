use super::*;
use glam::DVec3;
use nalgebra::{SMatrix, SVector};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_tree_has_no_fill() {
    let mut matrix = BlockMatrix::default();
    matrix.arrange(500, (1..500).map(|node| [node, (node - 1) / 3]), &[]);
    assert_eq!(matrix.blocks.len(), 499);
}

/// Node `node` hangs from an earlier one, or from one that is no unknown, or is free.
fn restriction(
    node: u32,
    (parent, count, numbers): (u32, usize, [[i8; 6]; 3]),
) -> Option<Restriction> {
    let mut axes = Matrix6::default();
    for (index, (axis, numbers)) in axes.iter_mut().zip(numbers).enumerate().take(count) {
        *axis = numbers.map(|it| f64::from(it) / 500.0);
        axis[2 * index] += 1.0;
    }
    let arm = DVec3::from_slice(&numbers[0].map(f64::from)) / 100.0;
    (count > 0).then_some(Restriction {
        parent: if parent < node { parent } else { 9 },
        arm,
        axes,
        count,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn solves_what_the_dense_matrix_multiplies(
        rows in prop::collection::vec((0..5u32, 1..5u32, any::<[[i8; 6]; 2]>()), 0..14),
        hangs in prop::collection::vec((0..4u32, 0..4usize, any::<[[i8; 6]; 3]>()), 0..6),
        unknowns in any::<[[i8; 6]; 5]>(),
    ) {
        let restrictions: Vec<_> = (0..).zip(hangs).map(|(node, it)| restriction(node, it)).collect();
        let nodes = |&(a, offset, _): &(u32, u32, _)| [a, (a + offset) % 5];
        let (mut sparse, mut dense) = (BlockMatrix::default(), SMatrix::<f64, 30, 30>::identity());
        let edges = (0..).zip(&restrictions).filter_map(|(node, it)| Some([node, it.as_ref()?.parent]));
        sparse.arrange(5, rows.iter().map(nodes).chain(edges.filter(|it| it[1] < 5)), &restrictions);
        sparse.reset(&[SMatrix::<f64, 6, 6>::identity().into(); 5]);
        for row in &rows {
            let (halves, mut whole) = (row.2.map(|half| half.map(f64::from)), SVector::<f64, 30>::zeros());
            for (node, half) in nodes(row).into_iter().zip(&halves) {
                sparse.add_square(node, half, 0.25);
                whole.as_mut_slice()[6 * node as usize..][..6].copy_from_slice(half);
            }
            sparse.add_product(nodes(row), halves.each_ref(), 0.25);
            sparse.add_rows(nodes(row), &[(0.125, halves); 2]);
            dense += whole * whole.transpose() * 0.5;
        }
        let mut wanted = unknowns.map(|it| it.map(f64::from));
        for (node, it) in restrictions.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
            wanted[node] = it.follow(wanted.get(it.parent as usize).unwrap_or(&[0.0; 6]), &wanted[node]);
        }
        let wanted = SVector::<f64, 30>::from_iterator(wanted.into_iter().flatten());
        let mut vector = dense * wanted;
        sparse.factor(&restrictions);
        sparse.solve(vector.as_mut_slice().as_chunks_mut().0, &restrictions);
        prop_assert!((vector - wanted).amax() < 1e-6);
    }
}
