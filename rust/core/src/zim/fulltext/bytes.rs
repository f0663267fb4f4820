//! How a Glass database writes numbers. Every read is checked against the end of its bytes.

use crate::error::{Error, Result};

pub fn broken() -> Error {
    Error::Damaged("its search index cannot be read".into())
}

pub fn ensure(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(broken()) }
}

/// What is left to read.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(broken)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or_else(broken)
    }

    pub fn big_endian(&mut self, width: usize) -> Result<u64> {
        Ok(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Seven bits to a byte, the low ones first.
    #[inline]
    pub fn varint(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(broken())
    }

    #[inline]
    pub fn small_varint(&mut self) -> Result<u32> {
        // Nearly all gaps and counts take one byte.
        if let [byte @ ..0x80, rest @ ..] = self.0 {
            self.0 = rest;
            return Ok((*byte).into());
        }
        self.varint()?.try_into().map_err(|_| broken())
    }

    /// The inverse of [`sortable`].
    pub fn sortable(&mut self) -> Result<u32> {
        let extra = self.0.first().ok_or_else(broken)?.leading_ones() as usize;
        ensure(extra <= 3)?;
        let number = self.big_endian(2 + extra)? & ((1 << value_bits(extra)) - 1);
        number.try_into().map_err(|_| broken())
    }
}

fn value_bits(extra_bytes: usize) -> usize {
    15 + 7 * extra_bytes
}

/// A form that sorts as the number does. The first byte's leading ones count the bytes beyond two.
pub fn sortable(number: u32) -> Vec<u8> {
    let number = u64::from(number);
    let extra = (0..3).find(|&extra| number >> value_bits(extra) == 0).unwrap_or(3);
    let ones = (1 << extra) - 1;
    (ones << (value_bits(extra) + 1) | number).to_be_bytes()[6 - extra..].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_number_takes_another_byte_at_each_boundary() {
        assert_eq!([0x7FFF, 0x8000].map(sortable), [vec![0x7F, 0xFF], vec![0x80, 0x80, 0x00]]);
        assert_eq!(sortable(1 << 22), [0xC0, 0x40, 0, 0]);
    }

    #[test]
    fn a_varint_that_never_ends_is_damage() {
        assert_eq!(Bytes(&[0x81, 0x01]).varint().unwrap(), 129);
        assert!(Bytes(&[0x81]).varint().is_err() && Bytes(&[0xFF; 20]).varint().is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn sortable_numbers_come_back_and_keep_their_order(one: u32, other: u32, shift in 0..32u32) {
            let (one, other) = (one >> shift, other >> shift);
            prop_assert_eq!(Bytes(&sortable(one)).sortable().unwrap(), one);
            prop_assert_eq!(sortable(one).cmp(&sortable(other)), one.cmp(&other));
        }
    }
}
