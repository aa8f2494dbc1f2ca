//! Race boards with a choice of dice.

use boardmath::decision::Aim;
use boardmath::prelude::*;
use boardmath::snakes::{SnakesError, ThirdInARow};

use crate::{Outcome, assert_close};

#[test]
fn the_classic_board_with_the_best_of_six_dice() -> Outcome {
    let dice = [4, 6, 8, 10, 12, 20].map(|sides| Die::fair(sides).unwrap());
    let best = SnakesBoard::classic().picking_a_die(&dice)?.optimal_time(Aim::Least)?;
    assert_close(best.value(), 13.090_839_492_408_07, "turns");
    assert_close(hitting_time(&best.game())?, best.value(), "turns");
    Ok(())
}

#[test]
fn the_classic_board_with_the_better_of_two_rolls() -> Outcome {
    let best = SnakesBoard::classic().keeping_one_of(2)?.optimal_time(Aim::Least)?;
    assert_close(best.value(), 14.919_167_161_218_71, "turns");
    assert_close(hitting_time(&best.game())?, best.value(), "turns");
    Ok(())
}

#[test]
fn no_real_choice_leaves_the_board_with_all_its_rules() -> Outcome {
    let plain =
        SnakesBoard::classic().to_builder().die(Die::new((1..=6).map(|face| (face, face as f64)))?);
    let sixes = plain.clone().roll_again_on([6]).miss_turns([(20, 3)]).roll_again_cells([33]);
    for rules in
        [plain, sixes.clone(), sixes.third_in_a_row(ThirdInARow::BackToStart).enter_on([1, 6])]
    {
        let board = rules.build()?;
        let at_random = board.keeping_one_of(2)?.following(|_, _| 1.0)?;
        for play in
            [board.picking_a_die(&[board.die().clone()])?, board.keeping_one_of(1)?, at_random]
        {
            assert_close(play.optimal_time(Aim::Most)?.value(), hitting_time(&board)?, "turns");
            assert_close(hitting_cdf(&play.game()?, 30)?, hitting_cdf(&board, 30)?, "law");
        }
    }
    Ok(())
}

#[test]
fn doubles_roll_again_only_with_dice_that_have_them() -> Outcome {
    let doubles =
        SnakesBoard::builder(50, Overshoot::Win).die("2d6".parse()?).roll_again_on_doubles(true);
    let turns = |die: Die| -> Result<f64, boardmath::Error> {
        Ok(doubles.clone().build()?.picking_a_die(&[die])?.optimal_time(Aim::Least)?.value())
    };
    assert_close(
        turns("3d2".parse()?)?,
        hitting_time(&doubles.clone().die("3d2".parse()?).build()?)?,
        "3d2",
    );
    assert_close(
        turns(Die::fair(6)?)?,
        hitting_time(&SnakesBoard::builder(50, Overshoot::Win).build()?)?,
        "d6",
    );
    Ok(())
}

#[test]
fn impossible_choices_are_refused() -> Outcome {
    let board = SnakesBoard::classic();
    assert_eq!(board.picking_a_die(&[]).err(), Some(SnakesError::NoDiceToChoose));
    assert_eq!(board.keeping_one_of(0).err(), Some(SnakesError::NoDiceToChoose));
    let doubles = board.to_builder().die("2d6".parse()?).roll_again_on_doubles(true).build()?;
    assert_eq!(doubles.keeping_one_of(2).err(), Some(SnakesError::KeptDoubles));
    let long = SnakesBoard::builder(100_000, Overshoot::Win).die(Die::fair(100)?).build()?;
    for play in [
        long.keeping_one_of(9),
        board.keeping_one_of(usize::MAX),
        long.picking_a_die(&[Die::fair(1000)?]),
    ] {
        assert!(matches!(play, Err(SnakesError::TooLarge { .. })));
    }
    Ok(())
}
