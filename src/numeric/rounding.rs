//! The sizes of rounding errors, and of the error that the crate promises not to exceed.

/// The relative error that no answer exceeds.
pub(crate) const PROMISED_ERROR: f64 = 1e-9;

/// Smaller probabilities are held only to this absolute error.
pub(crate) const PROMISED_FLOOR: f64 = 1e-300;

/// Half the gap between 1 and the next `f64`: the most that one operation is off, relatively.
pub(crate) const ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// The smallest positive `f64`: the most that one operation loses to underflow.
pub(crate) const UNDERFLOW: f64 = 5e-324;

/// The most that a pairwise or compensated sum is off, relatively, on terms of one sign.
pub(crate) const SUM_ERROR: f64 = 100.0 * ROUNDOFF;
