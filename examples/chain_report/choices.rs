//! The report on a model with choices.

use std::io::Write;

use boardmath::decision::{Aim, DecisionError, Decisions, Optimal, Schedule};
use boardmath::io::{FileError, ProcessFile};
use boardmath::ndarray::Array1;

use crate::tool::Outcome;
use crate::{Ends, Options, range, row, time_in, whole_steps, with_names};

/// The value from every state, and the choice to make first.
type Answer = Result<(Array1<f64>, Option<usize>), DecisionError>;

pub fn report(out: &mut dyn Write, file: &ProcessFile, options: &Options) -> Outcome {
    if options.picture.is_some() || options.weights || options.rates {
        return Err("--picture, --weights and --rates are for a chain without choices".into());
    }
    if options.goals.is_empty() && options.discount.is_none() && options.within.is_empty() {
        return Err(
            "a model with choices needs a goal, or a reward with --discount or --within".into()
        );
    }
    let states =
        |name: &str| Ok(file.states(name).map_err(|error| with_names(error, file.labels()))?);
    let ends = Ends::find(options, states)?;
    let start = ends.starts[0];
    let play = file.walk(start, ends.goals.iter().copied())?;
    let bounds =
        options.within.iter().map(|&time| whole_steps(time)).collect::<Outcome<Vec<_>>>()?;
    let paid = options.reward.as_deref().map(|name| reward(file, name)).transpose()?;

    let (name, states) = (options.file.display(), play.state_count());
    writeln!(out, "{name}: {states} states with choices, times in steps")?;
    if !file.opponent_states().is_empty() {
        writeln!(
            out,
            "The first player seeks the least or the greatest, and the second the opposite"
        )?;
    }
    ends.print(out, options)?;

    let has_first_choice = ends.starts.len() == 1 && file.process().choice_count(start) > 1;
    let mut both = |name: &str, ask: &dyn Fn(Aim) -> Answer| -> Outcome {
        for (name, word, aim) in [(name, "least", Aim::Least), ("", "greatest", Aim::Most)] {
            let (values, choice) = ask(aim)?;
            let mut text = format!("{word:<9} {}", range(ends.starts.iter().map(|&at| values[at])));
            if let Some(choice) = choice.filter(|_| has_first_choice) {
                let action = file.action(start, choice).map(|action| format!(" ({action})"));
                text += &format!(", first by choice {choice}{}", action.unwrap_or_default());
            }
            row(out, name, &text)?;
        }
        Ok(())
    };
    let unbounded = |best: Optimal| (best.values(), best.choice(start));
    let bounded = |steps| move |best: Schedule| (best.values(), best.choice(start, steps));

    if !options.goals.is_empty() {
        both("chance of a hit", &|aim| play.optimal_probability(aim).map(unbounded))?;
        both("mean time", &|aim| play.optimal_time(aim).map(unbounded))?;
        for &steps in &bounds {
            let ask = |aim| play.optimal_probability_within(aim, steps).map(bounded(steps));
            both(&format!("within {steps}"), &ask)?;
        }
    }
    if let Some(paid) = paid {
        let play = play.discounted(options.discount.unwrap_or(1.0))?;
        if !options.goals.is_empty() || options.discount.is_some() {
            both("total reward", &|aim| play.optimal_reward(aim, &paid).map(unbounded))?;
        }
        for &steps in &bounds {
            let ask = |aim| play.optimal_reward_within(aim, steps, &paid).map(bounded(steps));
            both(&format!("reward up to {steps}"), &ask)?;
        }
    }
    Ok(())
}

fn reward<'a>(file: &'a ProcessFile, name: &str) -> Outcome<Box<dyn Fn(usize, usize) -> f64 + 'a>> {
    Ok(match (file.reward(name), file.states(name).map(time_in)) {
        (Err(FileError::NoSuchReward { .. }), Ok(paid)) => Box::new(move |state, _| paid(state)),
        (paid, _) => Box::new(paid.map_err(|error| with_names(error, file.rewards()))?),
    })
}
