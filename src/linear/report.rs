//! Naming a solver, and hearing what was done.

use std::collections::BTreeSet;
use std::fmt;

/// How an [`Analysis`](crate::markov::Analysis) may solve its equations. Whichever is named, an answer is
/// right to a relative 1e-9 or it is an error.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// For each strongly connected component, the method with the lowest estimated cost, and
    /// another if that fails.
    #[default]
    Auto,
    /// Elimination without subtraction. Stiffness does not harm it, but it needs much time and
    /// memory where moves lead far and wide.
    Elimination,
    /// Iteration with a certificate. It needs little memory, but gives up on some stiff chains.
    Iteration,
    /// The closed form `(I - Q)⁻¹·b` by LAPACK's dense LU, refined until it has the same
    /// certificate as an iteration. It gives up on stiff chains, where its digits are wrong.
    #[cfg(feature = "lapack")]
    Lapack,
}

/// A way in which part of a chain was solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Elimination of sparse rows, from the last state to the first.
    RowElimination,
    /// Blocked elimination of a dense matrix.
    DenseElimination,
    /// Elimination in dense fronts, in a minimum-degree order.
    Multifrontal,
    /// Row elimination with an unbounded exponent, where `f64` would underflow or overflow.
    WideElimination,
    /// BiCGSTAB around Gauss-Seidel sweeps.
    Iteration,
    /// BiCGSTAB around cycles over ever coarser aggregates of the states.
    Multilevel,
    /// Multilevel iteration with a few states set aside and eliminated last, for stiff chains.
    AnchoredIteration,
    /// LAPACK's dense LU.
    #[cfg(feature = "lapack")]
    Lapack,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::RowElimination => "row elimination",
            Self::DenseElimination => "dense elimination",
            Self::Multifrontal => "multifrontal elimination",
            Self::WideElimination => "elimination with a wide exponent",
            Self::Iteration => "iteration",
            Self::Multilevel => "multilevel iteration",
            Self::AnchoredIteration => "anchored iteration",
            #[cfg(feature = "lapack")]
            Self::Lapack => "LAPACK",
        })
    }
}

/// How answers were got, from [`Analysis::report`](crate::markov::Analysis::report).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The methods used. There are none if the graph alone gave the answers.
    pub methods: BTreeSet<Method>,
    /// How far, relatively, any entry of any answer may be from the truth. At most 1e-9.
    pub error_bound: f64,
    /// Whether residuals proved that bound. If not, it is an allowance for the rounding of an
    /// elimination, of a few roundings for each state or move: tested, but not proved.
    pub certified: bool,
}

impl Report {
    /// Takes in how a further answer was got, whose error is at most `error_bound`.
    pub(crate) fn include(&mut self, other: &Self, error_bound: f64) {
        self.methods.extend(&other.methods);
        self.error_bound = self.error_bound.max(error_bound);
        self.certified &= other.certified;
    }

    pub(crate) fn of_elimination(method: Method, error_bound: f64) -> Self {
        Self { methods: BTreeSet::from([method]), error_bound, certified: false }
    }
}

impl Default for Report {
    fn default() -> Self {
        Self { methods: BTreeSet::new(), error_bound: 0.0, certified: true }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.methods.is_empty() {
            return write!(formatter, "exact, from the graph alone");
        }
        let methods: Vec<String> = self.methods.iter().map(Method::to_string).collect();
        let kind = if self.certified { "proved" } else { "estimated" };
        write!(
            formatter,
            "{}; relative error within {:.1e} ({kind})",
            methods.join(", "),
            self.error_bound
        )
    }
}
