//! Dice with a modifier, and the throws of several dice.

use std::collections::BTreeMap;

use boardmath::prelude::*;

fn die(text: &str) -> Die {
    text.parse().unwrap()
}

#[test]
fn a_number_can_be_added_or_taken_off() {
    assert!(die("d6+1").faces().eq((2..=7).map(|face| (face, 1.0))));
    assert!(die("4d2-4").faces().eq([(0, 1.0), (1, 4.0), (2, 6.0), (3, 4.0), (4, 1.0)]));
    assert_eq!(die(" 2 + D4 - 1 + d8"), die("d4+d8+1"));
    for bad in ["d6-2", "d6-d4", "d6+", "+1d", "d1-1", "d6+100000", "d6+99999999999999999999"] {
        assert!(bad.parse::<Die>().is_err(), "{bad}");
    }
}

#[test]
fn throws_are_those_of_counting_every_way() {
    let mut expected = BTreeMap::new();
    for way in 0..3 * 3 * 4 {
        let (first, second, third) = (1 + way % 3, 1 + way / 3 % 3, 1 + way / 9);
        *expected.entry(vec![first.min(second), first.max(second), third]).or_insert(0.0) += 1.0;
    }
    let throws = die("2d3+d4-2").throws().unwrap();
    assert!(throws.iter().all(|throw| throw.total + 2 == throw.faces.iter().sum::<usize>()));
    assert_eq!(throws.iter().filter(|throw| throw.is_double()).count(), 3);
    assert!(throws.into_iter().map(|throw| (throw.faces, throw.weight)).eq(expected));
    assert_eq!(die("5d6").throws().unwrap().len(), 252);
    assert!(die("3d1000").throws().is_err());
}
