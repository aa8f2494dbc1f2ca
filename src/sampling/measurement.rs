//! What a measure may return.

use super::Cause;

/// What a [measure](super::Sampler::measure) says of one board.
///
/// | It returns | The board's value is |
/// |---|---|
/// | `bool` | 1 or 0, so that the mean is the share of `true` |
/// | a whole number | that number, rounded if it is past 2⁵³ |
/// | a float | that number, which may be infinite. NaN ends the run with [`NotANumber`] |
/// | `None` | missing: the board is counted, but has no part in a mean or a quantile |
/// | `Err` | unknown: the run ends with [`BoardFailed`] |
///
/// [`NotANumber`]: super::SamplingError::NotANumber
/// [`BoardFailed`]: super::SamplingError::BoardFailed
pub trait Measurement {
    /// Whether every value is a 1 for yes or a 0 for no. The mean then has the interval of a share.
    const IS_YES_OR_NO: bool = false;

    /// The value, or `None` if the board has none.
    ///
    /// # Errors
    /// If the measure failed.
    fn into_value(self) -> Result<Option<f64>, Cause>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Measurement for $number {
            #[inline]
            fn into_value(self) -> Result<Option<f64>, Cause> {
                Ok(Some(self as f64))
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl Measurement for bool {
    const IS_YES_OR_NO: bool = true;

    #[inline]
    fn into_value(self) -> Result<Option<f64>, Cause> {
        u8::from(self).into_value()
    }
}

impl<M: Measurement> Measurement for Option<M> {
    const IS_YES_OR_NO: bool = M::IS_YES_OR_NO;

    #[inline]
    fn into_value(self) -> Result<Option<f64>, Cause> {
        self.map_or(Ok(None), M::into_value)
    }
}

impl<M: Measurement, E: Into<Cause>> Measurement for Result<M, E> {
    const IS_YES_OR_NO: bool = M::IS_YES_OR_NO;

    #[inline]
    fn into_value(self) -> Result<Option<f64>, Cause> {
        self.map_err(E::into)?.into_value()
    }
}
