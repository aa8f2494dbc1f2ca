//! The likeliest hitting time, with a proof that no later step is likelier.

mod far;
mod peak;
mod scan;

pub(super) use scan::mode;
