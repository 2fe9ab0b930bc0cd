//! Edits that keep an input's form, and so reach the checks of its meaning. libFuzzer's own, which
//! take the other turns, seldom leave a long input readable.

use std::hash::{DefaultHasher, Hash, Hasher};

const NUMBERS: [f64; 14] =
    [0.0, 1.0, -1.0, 2.0, 7.0, 1e-7, 1e-15, 1e-40, 1e-310, 9e7, 9e9, 9e17, 1e300, f64::INFINITY];

/// An edit of an input, given random numbers below a bound. It may find nothing to change.
pub type Edit = fn(&mut Vec<u8>, &mut dyn FnMut(usize) -> usize) -> Option<()>;

/// The body of a `fuzz_mutator!`.
pub fn with(edit: Edit, data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut hasher = DefaultHasher::new();
    let mut below = |bound: usize| {
        seed.hash(&mut hasher);
        hasher.finish() as usize % bound.max(1)
    };
    let mut input = data[..size].to_vec();
    if below(3) == 0 || edit(&mut input, &mut below).is_none() || input.len() > most {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    data[..input.len()].copy_from_slice(&input);
    input.len()
}

/// Puts an extreme in place of an `f64`, or a small or huge whole number in place of a small one.
pub fn binary(input: &mut Vec<u8>, below: &mut dyn FnMut(usize) -> usize) -> Option<()> {
    let start = below(input.len());
    if below(2) == 0 {
        let looks_like_one = |bytes: &[u8]| matches!(bytes[7] & 0x7f, 0x3f | 0x40);
        let at = start + input[start..].windows(8).position(looks_like_one)?;
        input[at..at + 8].copy_from_slice(&NUMBERS[below(NUMBERS.len())].to_le_bytes());
    } else {
        let at = start + input[start..].iter().position(|byte| (1..32).contains(byte))?;
        let at = at.saturating_sub(below(2));
        let high = [0, 0, 0, 0, 4, 9][below(6)];
        let last = [below(16) as u8, 1][usize::from(high == 9)];
        input.splice(at..=at, std::iter::repeat_n(0xff, high).chain([last]));
    }
    Some(())
}

/// Puts an extreme in place of a number, and in place of a word another of the text.
pub fn text(input: &mut Vec<u8>, below: &mut dyn FnMut(usize) -> usize) -> Option<()> {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let mut pieces: Vec<_> = input.chunk_by(|a, b| is_inside(a) == is_inside(b)).collect();
    let is_number = |piece: &[u8]| piece[0].is_ascii_digit() || piece[0] == b'-';
    let (start, wants_number) = (below(pieces.len()), below(3) > 0);
    let fits = |piece: &&[u8]| is_inside(&piece[0]) && is_number(piece) == wants_number;
    let at = start + pieces[start..].iter().position(fits)?;
    let number = format!("{:?}", NUMBERS[below(NUMBERS.len())]);
    let is_alike = |piece: &&&[u8]| {
        fits(piece) && piece[0].is_ascii_uppercase() == pieces[at][0].is_ascii_uppercase()
    };
    pieces[at] = match wants_number {
        true => number.as_bytes(),
        false => pieces[below(pieces.len())..].iter().find(is_alike)?,
    };
    *input = pieces.concat();
    Some(())
}
