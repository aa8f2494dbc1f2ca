use boardmath::plot::{Page, Paper, PlotError, hitting_law, survey_estimates};
use boardmath::prelude::*;
use boardmath::sampling::theory;

use crate::support::{find, labels};

#[test]
fn the_law_marks_the_mean_and_the_quantiles_on_its_axis() {
    let labels = labels(&hitting_law(&SnakesBoard::classic(), "turns").unwrap());
    let [zero, hundred] = ["20", "120"].map(|tick| find(&labels, tick).x);
    let step_of = |text| 20.0 + 100.0 * (find(&labels, text).x - zero) / (hundred - zero);
    // A label starts a little to the right of its mark.
    for (text, step) in
        [("5% by 13", 13.0), ("half by 32", 32.0), ("mean 39.2", 39.2), ("95% by 89", 89.0)]
    {
        assert!((step..step + 8.0).contains(&step_of(text)), "{text} at {}", step_of(text));
    }
}

#[test]
fn a_race_that_may_not_end_is_marked_with_the_figures_of_those_that_do() {
    let board = SnakesBoard::classic().to_builder().die("2d6".parse().unwrap()).build().unwrap();
    for (players, meeting) in [(1, Meeting::Share), (3, Meeting::Share), (2, Meeting::Swap)] {
        let race = Race::with_meeting(&board, players, meeting).unwrap();
        let rounds = race.rounds().given_end().unwrap();
        let mut pictures =
            vec![hitting_law(&race.rounds(), "rounds"), hitting_law(&rounds, "rounds")];
        pictures.extend((players == 1).then(|| hitting_law(&board, "turns")));
        for labels in pictures.into_iter().map(|picture| labels(&picture.unwrap())) {
            find(&labels, &format!("half by {}", rounds.quantile(0.5).unwrap().unwrap()));
            find(&labels, &format!("mean {:.1}", rounds.mean()));
        }
    }
}

#[test]
fn a_law_in_continuous_time_is_drawn_as_a_density() {
    let rates = TransitionMatrix::from_rates(2, [(0, 1, 0.5)]).unwrap();
    let labels = labels(&hitting_law(&rates.walk(0, [1]).unwrap(), "hours").unwrap());
    // The median is 2 ln 2, and 95% have ended by 2 ln 20.
    for text in ["density", "mean 2.00", "half by 1.39", "95% by 5.99"] {
        find(&labels, text);
    }
}

#[test]
fn extreme_laws_are_drawn() {
    for (moves, start, mean) in [
        (vec![(0, 0, 1.0), (0, 1, 1e-15)], 0, "mean 1.00e15"),
        (vec![(0, 1, 1e-290), (0, 2, 1.0)], 0, "mean 1.00"),
        (vec![(0, 2, 1.0), (2, 0, 1.0), (2, 1, 1.0)], 0, "mean 4.00"),
        // The mean lies far beyond the 95% quantile.
        (vec![(0, 1, 999.0), (0, 2, 1.0), (2, 2, 1e9), (2, 1, 1.0)], 0, "mean 1.00e6"),
        (vec![], 1, "mean 0"),
    ] {
        let chain = TransitionMatrix::from_weights(3, moves).unwrap();
        find(&labels(&hitting_law(&chain.walk(start, [1]).unwrap(), "steps").unwrap()), mean);
    }
    let stuck = TransitionMatrix::from_weights(2, []).unwrap();
    assert!(matches!(hitting_law(&stuck.walk(0, [1]).unwrap(), ""), Err(PlotError::NeverEnds)));
}

#[test]
fn text_stays_text() {
    let hostile = "<script>alert('&')</script>]]>";
    let picture = hitting_law(&SnakesBoard::classic(), &format!("{hostile}\0")).unwrap();
    let text = format!("{hostile}\u{1b}");
    let page =
        Page::new(Paper::A4, &[picture.with_title(&text).with_note(&text)]).with_title(&text);
    assert_eq!(labels(&page).iter().filter(|label| label.text == hostile).count(), 4);
}

#[test]
fn surveys_lie_on_a_logarithmic_axis() {
    let tallies = [75, 3, 15].map(|size| survey::<ArrowBoard>(size, 500, 1).unwrap());
    let labels = labels(&survey_estimates(&tallies, Some(theory::flat_limit(2).unwrap())).unwrap());
    find(&labels, "dashed: the limit, 209/96");
    let tick = |size| labels.iter().rfind(|label| label.text == size).unwrap().x;
    assert!((tick("15") - (tick("3") + tick("75")) / 2.0).abs() <= 1.0);
}

#[test]
fn a_survey_of_one_board_is_drawn() {
    for seed in 0..8 {
        let tally = survey::<ArrowBoard>(5, 1, seed).unwrap();
        find(&labels(&survey_estimates(&[tally], None).unwrap()), "mean length");
    }
    assert!(matches!(survey_estimates(&[], None), Err(PlotError::NoTallies)));
}
