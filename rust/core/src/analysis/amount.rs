//! A number with all its digits, so that two are equal only if they are the same.

/// Its `digits` times ten to the `power`. The digits end in no zero.
///
/// Amounts have an order so that they can be looked up. It is not that of their sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount {
    pub digits: u128,
    power: i32,
}

impl Amount {
    pub fn new(mut digits: u128, mut power: i32) -> Self {
        while digits != 0 && digits.is_multiple_of(10) {
            (digits, power) = (digits / 10, power + 1);
        }
        Self { digits, power: if digits == 0 { 0 } else { power } }
    }

    /// Past 38 digits, this is a hash of them.
    pub fn of_digits(digits: &[u8], decimals: usize) -> Self {
        let whole = digits
            .iter()
            .fold(0u128, |sum, &digit| sum.wrapping_mul(10).wrapping_add(digit.into()));
        Self::new(whole, -(decimals as i32))
    }

    pub fn times(self, other: Self) -> Self {
        Self::new(self.digits.wrapping_mul(other.digits), self.power + other.power)
    }

    pub fn plus(self, other: Self) -> Self {
        let power = self.power.min(other.power);
        let widened =
            |it: Self| it.digits.wrapping_mul(10u128.wrapping_pow((it.power - power) as u32));
        Self::new(widened(self).wrapping_add(widened(other)), power)
    }

    pub fn whole(self) -> Option<u64> {
        u64::try_from(self.digits)
            .ok()?
            .checked_mul(10u64.checked_pow(self.power.try_into().ok()?)?)
    }
}

impl From<u64> for Amount {
    fn from(whole: u64) -> Self {
        Self::new(whole.into(), 0)
    }
}

#[test]
fn arithmetic_is_exact() {
    assert_eq!(Amount::of_digits(&[1, 1], 1).times(100_000_000.into()), 110_000_000.into());
    assert_eq!(Amount::of_digits(&[2, 5, 0], 2).plus(10.into()), Amount::new(125, -1));
    assert_eq!([Amount::new(5, -1), 70.into()].map(Amount::whole), [None, Some(70)]);
}
