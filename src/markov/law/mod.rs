//! The law of the hitting time, in steps and in continuous time.
//!
//! A `course` is a game cut down to what its law depends on. Every question about it is answered from
//! the bounds in `known`, and `route` says in which order more of them are worked out:
//!
//! | Bounds | Come from | Suit |
//! |---|---|---|
//! | `stepped` | single steps, and a geometric `tail` once they settle | short horizons, and any tail |
//! | `staged` | Krylov stages | far horizons |
//! | `moments` | a few linear solves | the time by which games are over |
//! | `leap` | powers of the dense matrix | far horizons of small chains |

mod bounds;
mod continuous;
mod course;
mod discrete;
mod earnings;
mod given_hit;
mod known;
mod leap;
mod mode;
mod moments;
mod question;
mod race;
mod route;
mod staged;
mod stepped;
mod steps;
mod tail;

pub use bounds::LawPoint;
pub use continuous::ContinuousLaw;
pub use discrete::{HittingLaw, hitting_cdf};
pub(crate) use earnings::Earnings;
pub(crate) use given_hit::GivenHit;
#[cfg(feature = "plot")]
pub(crate) use question::Level;
pub(crate) use question::checked_level;
pub(crate) use race::{Part, RaceLaw, RaceMoments};
#[cfg(feature = "plot")]
pub(crate) use route::Law;
pub use steps::LawSteps;
