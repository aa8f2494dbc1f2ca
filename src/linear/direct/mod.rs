//! Elimination without subtraction, in the manner of Grassmann, Taksar and Heyman.

mod assembly;
pub(crate) mod censored;
mod dense;
mod error;
mod fronts;
#[cfg(feature = "lapack")]
mod lapack;
#[cfg(feature = "exact")]
pub(crate) mod modular;
mod multifrontal;
mod ordering;
mod row_factors;
mod rows;

pub(super) use error::{elimination_error, lost_to_underflow, weight_spread};
pub(super) use fronts::Link;
#[cfg(feature = "lapack")]
pub(super) use lapack::DenseLu;
pub(super) use multifrontal::FrontFactors;
pub(super) use ordering::Ordering;
pub(crate) use ordering::order_for_rows;
pub(crate) use row_factors::RowFactors;
pub(crate) use rows::Fill;
pub(super) use rows::{Equations, Log, eliminate};
