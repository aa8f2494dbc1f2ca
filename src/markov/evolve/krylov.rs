//! Carries a distribution over horizons of any length, at a cost that grows with their logarithm.
//!
//! Once some steps have made it smooth, a distribution changes about as much from `t` to `2t` as it did
//! in the doubling before. Each such *stage* is a polynomial in time, from one small Krylov space, with
//! a bound on its error.

use std::sync::Arc;

use ndarray::Array2;

use super::arnoldi::{Arnoldi, Path};
use super::evolution::Evolution;
use super::resolvent::Resolvent;
use super::smooth::Smooth;
use super::stepper::MAX_STEPPING_WORK;
use crate::linear::{Request, Side, Solver, System, Tolerance};
use crate::numeric::{ROUNDOFF, Wide, dot, largest, sum};

/// The most vectors in a Krylov space.
const MOST_VECTORS: usize = 44;

/// The relative error that a stage aims at, and the most that it accepts.
const AIM: f64 = 4e-14;
const WORST: f64 = 1e-11;

/// A stage ends before the mass in play has fallen by this many powers of e, so that its error stays
/// small beside what is left.
const MOST_DECAY: f64 = 2.0;

/// How many shifts long a stage may be, and how many a new shift makes it.
const SHIFTS_PER_STAGE: std::ops::Range<f64> = 2.0..32.0;
const NEW_SHIFTS_PER_STAGE: f64 = 6.0;

/// A solve costs about as much as this many steps.
const STEPS_PER_SOLVE: u64 = 32;

/// No weight is smaller, as a share of the mass in play.
const LEAST_WEIGHT: f64 = 1e-290;

/// Weights are held multiplied by this, so that the least keep their digits.
const HEADROOM: f64 = 1e40;

/// How errors are measured. Time enlarges neither by much.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Norm {
    /// Their total over all states, with what they add to the exits. It suits chances that are not small.
    Total,
    /// Their largest share of the time that play spends in a state, up to this horizon. It suits small
    /// chances that change slowly. Up to the horizon, an error grows by less than a factor of 3.
    ///
    /// A `floor` of more mass, spread over all states, is counted as played too. Without it, the sudden
    /// changes of far rarer states than matter would keep the stages short.
    Relative { horizon: f64, floor: f64 },
}

/// Time is counted in periods, from the smooth start. Vectors have an entry for each of
/// [`states`](Self::states), in `units`.
#[derive(Debug)]
pub(crate) struct Krylov {
    resolvent: Resolvent,
    norm: Norm,
    in_steps: bool,
    period: f64,
    /// For each state, its unit, and its chance to leave for good in one period.
    units: Vec<f64>,
    exits: Vec<f64>,
    /// For each row of the resolvent, a residual of norm 1.
    shape: Vec<f64>,
    /// How much the instant states can enlarge a residual.
    passes: f64,
    space: Arnoldi,
    /// The distribution is `scale` times the vector with these coordinates.
    coordinates: Vec<f64>,
    scale: f64,
    /// An error that the next stage has yet to report.
    pending_error: f64,
    time: f64,
    /// The time before the start, and the length of the next stage unless the decay limits it.
    lead: f64,
    wanted_length: f64,
    solves_left: u64,
}

/// The distribution from `start` on, for `length`.
#[derive(Debug)]
pub(crate) struct Stage {
    pub(crate) start: f64,
    pub(crate) length: f64,
    /// The scaled probability that 1 stands for in its series.
    pub(crate) scale: f64,
    /// What it adds to the error, as a scaled probability.
    pub(crate) error: f64,
    /// Takes a series to its rate of change.
    pub(crate) change: Array2<f64>,
    path: Path,
}

impl Krylov {
    /// For the first `moving` states of `evolution`. `exit` gives a state's chance to leave them within
    /// a period.
    pub(crate) fn new(
        evolution: &Evolution,
        moving: usize,
        smooth: &Smooth,
        norm: Norm,
        exit: impl Fn(usize) -> f64,
    ) -> Option<Self> {
        let resolvent = Resolvent::new(evolution, moving, &smooth.distribution, smooth.period)?;
        let states = || resolvent.timed.iter().map(|&(_, state)| state as usize);
        let mut vector: Vec<f64> = states().map(|state| smooth.distribution[state]).collect();
        let scale = Some(sum(&vector)).filter(|&mass| mass > 0.0)?;
        vector.iter_mut().for_each(|entry| *entry /= scale);

        let mut shape = vec![0.5 / resolvent.len() as f64; resolvent.len()];
        resolvent
            .timed
            .iter()
            .zip(&vector)
            .for_each(|(&(row, _), entry)| shape[row as usize] += entry / 2.0);
        let mut units = vec![1.0; vector.len()];
        if let Norm::Relative { horizon, floor } = norm {
            shape = time_spent(&resolvent, &vector, horizon / f64::from(smooth.period), floor)?;
            units = resolvent.timed.iter().map(|&(row, _)| shape[row as usize]).collect();
            vector.iter_mut().zip(&units).for_each(|(entry, unit)| *entry /= unit);
        }
        let (space, length) = Arnoldi::new(vector, |_| 0.0);
        let lead = smooth.time.to_f64() / f64::from(smooth.period);
        Some(Self {
            exits: states().map(exit).collect(),
            passes: f64::from(smooth.period) + evolution.instant_moves(),
            period: f64::from(smooth.period),
            in_steps: evolution.rate.is_none(),
            wanted_length: if smooth.is_settled { f64::MAX } else { lead },
            solves_left: (4 * MOST_VECTORS as u64)
                .max(MAX_STEPPING_WORK / STEPS_PER_SOLVE / evolution.step_work())
                .min(5_000),
            coordinates: vec![length],
            pending_error: 0.0,
            time: 0.0,
            resolvent,
            norm,
            units,
            shape,
            space,
            scale,
            lead,
        })
    }

    /// The evolution's state for each entry of a vector.
    pub(crate) fn states(&self) -> impl Iterator<Item = usize> {
        self.resolvent.timed.iter().map(|&(_, state)| state as usize)
    }

    /// Frees the memory of its factors, until it next needs them.
    pub(crate) fn rest(&mut self) {
        self.resolvent.rest();
    }

    pub(crate) fn time(&self) -> f64 {
        self.time
    }

    /// Turns a weight for each of the evolution's states into a probe, for [`series`](Self::series).
    /// Also gives the most that an error of norm 1 changes its total.
    pub(crate) fn probe(&self, weight: impl Fn(usize) -> f64) -> (Vec<f64>, f64) {
        let probe: Vec<f64> =
            self.states().zip(&self.units).map(|(state, unit)| weight(state) * unit).collect();
        let gain = if self.norm == Norm::Total {
            largest(probe.iter().copied())
        } else {
            3.0 * sum(&probe)
        };
        (probe, gain)
    }

    /// The most of an error of norm 1 that leaves for good in one later period, over the most chance of
    /// lasting until then. Time spent is a mean over the horizon, so it leaves no faster than that.
    pub(crate) fn exit_gain(&self) -> f64 {
        match self.norm {
            Norm::Total => largest(self.exits.iter().copied()),
            Norm::Relative { horizon, .. } => 3.0 * HEADROOM * self.period / horizon,
        }
    }

    /// The total of a probe over the latest stage, as a Chebyshev series.
    pub(crate) fn series(&self, stage: &Stage, probe: &[f64]) -> Vec<f64> {
        let total = |vector: &Vec<f64>| {
            sum(&vector.iter().zip(probe).map(|(a, b)| a * b).collect::<Vec<_>>())
        };
        let totals: Vec<f64> =
            self.space.basis[..stage.path.series.nrows()].iter().map(total).collect();
        ndarray::aview1(&totals).dot(&stage.path.series).to_vec()
    }

    /// Each state's scaled probability at a moment of the latest stage, with its unit.
    pub(crate) fn distribution(
        &self,
        stage: &Stage,
        time: f64,
    ) -> impl Iterator<Item = (f64, f64)> {
        let (vector, _) = self.space.combine(&stage.path.at((time - stage.start) / stage.length));
        vector.into_iter().zip(&self.units).map(|(entry, &unit)| (entry * stage.scale * unit, unit))
    }

    /// The next stage, unless the distribution is too rough for one or the work allowed is spent.
    pub(crate) fn advance(&mut self) -> Option<Stage> {
        // Below this, steps are cheaper.
        let shortest = (self.lead / 8.0).ceil();
        let (vector, _) = self.space.combine(&self.coordinates);
        let in_play = |weights: &dyn Fn(usize) -> f64| {
            (0..vector.len()).map(|i| vector[i] * self.units[i] * weights(i)).sum::<f64>()
        };
        let hazard = (in_play(&|index| self.exits[index]) / in_play(&|_| 1.0)).max(0.0);
        let elapsed = self.lead + self.time;
        let mut length =
            self.wanted_length.min(MOST_DECAY / hazard).min(1e30 * elapsed).max(shortest);
        loop {
            length = (self.time + length.floor()) - self.time;
            (length >= shortest && (self.time + length).is_finite()).then_some(())?;
            let is_leap = length > 2.0 * elapsed;
            match self.stage(length, if is_leap { MOST_VECTORS / 6 } else { MOST_VECTORS })? {
                Ok(stage) => {
                    // A small space shows that little happens on this scale of time, so the next may be far longer.
                    let growth = (2.0 * stage.length / elapsed).powi(2).max(4.0);
                    let next = (elapsed + stage.length)
                        * if self.space.dimension() <= 3 { growth } else { 1.0 };
                    self.wanted_length = if stage.length < length {
                        1.5 * stage.length
                    } else if length < elapsed {
                        next.min(2.0 * length)
                    } else {
                        next
                    };
                    return Some(stage);
                }
                Err(TooRough) if is_leap => length = (length * elapsed).sqrt() / 2.0,
                Err(TooRough) => length /= 8.0,
            }
            length = length.max(if is_leap { elapsed } else { 0.0 });
        }
    }

    /// A stage of this `length`, or somewhat less, from a space of at most `most` vectors.
    fn stage(&mut self, length: f64, most: usize) -> Option<Result<Stage, TooRough>> {
        let (change, size) =
            (Arnoldi::change_matrix(length, self.in_steps), self.size_of_distribution());
        let is_good = |path: &Path| {
            path.truncation <= path.rounding.max(AIM * size) && path.rounding <= WORST * size
        };
        let fits =
            self.resolvent.shift().filter(|shift| SHIFTS_PER_STAGE.contains(&(length / shift)));
        if let Some(shift) = fits.filter(|_| self.space.dimension() > 0) {
            let path = self.space.path(&self.coordinates, shift, length, &change);
            // Vectors that mattered little at first were solved for with few digits.
            if is_good(&path) && path.rounding <= 10.0 * AIM * size {
                return Some(Ok(self.accept(path, length, change)));
            }
        }
        let shift = fits.unwrap_or(length / NEW_SHIFTS_PER_STAGE);
        if fits.is_none() {
            self.resolvent.set_shift(shift);
        }
        self.restart(shift);
        // Later vectors matter less, and need fewer digits.
        let mut share = 1.0;
        while self.space.dimension() < most
            && self.extend(shift, (ROUNDOFF / share / 32.0).clamp(ROUNDOFF, 1e-8))?
        {
            let dimension = self.space.dimension();
            if dimension <= 4 || dimension.is_multiple_of(4) || self.space.next_vector().is_none() {
                let path = self.space.path(&self.coordinates, shift, length, &change);
                let has_stalled =
                    path.truncation <= 10.0 * AIM * size && 20.0 * path.truncation > share * size;
                if is_good(&path) || has_stalled && path.rounding <= WORST * size {
                    return Some(Ok(self.accept(path, length, change)));
                }
                share = (path.truncation / size).min(1.0);
            }
        }
        // The same space may serve a shorter stage.
        let shorter = [2.0, 4.0].map(|part| (self.time + (length / part).floor()) - self.time).map(
            |length| {
                let change = Arnoldi::change_matrix(length, self.in_steps);
                (self.space.path(&self.coordinates, shift, length, &change), length, change)
            },
        );
        let is_bearable =
            |path: &Path| most == MOST_VECTORS && path.truncation + path.rounding <= WORST * size;
        let best = shorter
            .iter()
            .position(|(path, ..)| is_good(path))
            .or(shorter.iter().position(|(path, ..)| is_bearable(path)));
        let best = best.and_then(|index| shorter.into_iter().nth(index));
        Some(best.map(|(path, length, change)| self.accept(path, length, change)).ok_or(TooRough))
    }

    fn accept(&mut self, path: Path, length: f64, change: Array2<f64>) -> Stage {
        let error = (std::mem::take(&mut self.pending_error) + path.truncation + path.rounding)
            * self.scale;
        self.coordinates = path.at(1.0);
        let stage = Stage { start: self.time, length, scale: self.scale, error, change, path };
        self.time += length;
        // Keeps the coordinates near 1, by a power of two.
        let factor =
            largest(self.coordinates.iter().copied()).max(f64::MIN_POSITIVE).log2().round().exp2();
        self.coordinates.iter_mut().for_each(|coordinate| *coordinate /= factor);
        self.scale *= factor;
        stage
    }

    fn size_of_distribution(&self) -> f64 {
        size(self.norm, &self.exits, 0.0, &self.space.combine(&self.coordinates).0)
    }

    /// Begins a new space from the present distribution.
    fn restart(&mut self, shift: f64) {
        let (vector, rounding) = self.space.combine(&self.coordinates);
        let (space, length) =
            Arnoldi::new(vector, |vector| size(self.norm, &self.exits, shift, vector));
        self.pending_error += 2.0 * rounding;
        (self.space, self.coordinates) = (space, vec![length]);
    }

    /// Adds a vector to the space, from a solve to this relative `tolerance`, unless it is complete.
    fn extend(&mut self, shift: f64, tolerance: f64) -> Option<bool> {
        let Some((vector, vector_size)) = self.space.next_vector() else { return Some(false) };
        self.solves_left = self.solves_left.checked_sub(1)?;
        let (shape, rows) = (&self.shape, 0..self.shape.len() - 1);
        let norm = |residual: &dyn Fn(usize) -> f64| match self.norm {
            Norm::Total => rows.clone().map(residual).sum(),
            Norm::Relative { .. } => {
                2.0 * self.passes * largest(rows.clone().map(|row| residual(row) / shape[row]))
            }
        };
        let in_full = vector.iter().zip(&self.units).map(|(entry, unit)| entry * unit);
        let (mut image, error) =
            self.resolvent.apply(in_full, (shape, tolerance * vector_size), norm)?;
        image.iter_mut().zip(&self.units).for_each(|(entry, unit)| *entry /= unit);
        self.space.extend(image, error, |vector| size(self.norm, &self.exits, shift, vector));
        Some(true)
    }
}

struct TooRough;

fn size(norm: Norm, exits: &[f64], shift: f64, vector: &[f64]) -> f64 {
    match norm {
        Norm::Total => {
            let sizes: Vec<f64> = vector.iter().map(|entry| entry.abs()).collect();
            sum(&sizes) + shift * dot(&sizes, exits)
        }
        Norm::Relative { .. } => largest(vector.iter().copied()),
    }
}

/// How often each row is entered in a period, on average over about `horizon` periods.
fn time_spent(
    resolvent: &Resolvent,
    distribution: &[f64],
    horizon: f64,
    floor: f64,
) -> Option<Vec<f64>> {
    let rows = Arc::new(resolvent.rows_for(horizon)?);
    let states: Vec<u32> = (0..resolvent.len() as u32 - 1).collect();
    let mut sources = vec![LEAST_WEIGHT.max(floor / resolvent.len() as f64); resolvent.len()];
    resolvent
        .timed
        .iter()
        .zip(distribution)
        .for_each(|(&(row, _), chance)| sources[row as usize] += chance);
    let system = System::new(rows, [(1, &states[..])].into_iter(), Solver::Auto).ok()?;
    let tolerance = Tolerance { target: 1e-10, allowance: 1e-10, floor: f64::INFINITY };
    let request = Request { side: Side::Transposed, tolerance, groups: 1, guess: None };
    let inflows = system.solve(request, |row| Wide::from(sources[row]) * HEADROOM).ok()?;
    let spent = |(row, &inflow): (usize, &Wide)| {
        (inflow * resolvent.total(row) / horizon).to_f64().max(f64::MIN_POSITIVE)
    };
    Some(inflows.values.iter().enumerate().map(spent).collect())
}
