//! Theorem 2 of the guide's proofs: its seed, its constants and its linking of tracks.

use std::collections::BTreeMap;

use boardmath::prelude::*;

type Point = [i64; 2];

const DIRECTIONS: [Point; 3] = [[1, 0], [0, 1], [-1, -1]];

/// The points of the seed and their weights, read from the guide.
fn seed() -> (Vec<Point>, Vec<f64>) {
    let guide = include_str!("../../src/guide/proofs.md");
    let table: Vec<_> = guide.lines().skip_while(|line| !line.starts_with("| (")).collect();
    let numbers = |line: &str| -> Vec<i64> {
        line.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
    };
    let points = numbers(table[0]).chunks(2).map(|pair| [pair[0], pair[1]]).collect();
    (points, numbers(table[2]).into_iter().map(|weight| weight as f64 / 100.0).collect())
}

fn cube() -> Vec<Point> {
    let mut corners: Vec<_> = (0..8).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]).collect();
    corners.sort_by_key(|[i, j, k]| -(i + j + k));
    corners.into_iter().map(|[i, j, k]| [30 * i - 32 * k, 31 * j - 32 * k]).collect()
}

fn turned(points: &[Point]) -> Vec<Point> {
    points.iter().map(|&[x, y]| [-y, x - y]).collect()
}

/// The line of a point in a direction, and how many steps along it the point is.
fn locate([x, y]: Point, [dx, dy]: Point) -> (i64, i64) {
    (x * dy - y * dx, if dx == 0 { y * dy } else { x * dx })
}

/// For each line, the places of its points in their order.
fn lines(points: &[Point], direction: Point) -> Vec<Vec<i64>> {
    let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (line, place) in points.iter().map(|&point| locate(point, direction)) {
        lines.entry(line).or_default().push(place);
    }
    lines.into_values().collect()
}

/// The least and the greatest number of steps by which a point is behind an earlier one on its
/// line. The set is ordered if the least is positive.
fn gaps(points: &[Point]) -> (i64, i64) {
    let lines: Vec<_> = DIRECTIONS.iter().flat_map(|&direction| lines(points, direction)).collect();
    let least = lines.iter().flat_map(|line| line.windows(2)).map(|pair| pair[0] - pair[1]).min();
    let greatest = lines.iter().map(|line| line[0] - line[line.len() - 1]).max();
    (least.unwrap(), greatest.unwrap())
}

#[test]
fn the_seed_and_the_cube_are_ordered() {
    let (seed, cube) = (seed().0, cube());
    let line_counts = |points| DIRECTIONS.map(|direction| lines(points, direction).len());
    assert_eq!((seed.len(), line_counts(&seed), gaps(&seed)), (14, [5, 5, 9], (5, 29)));
    assert_eq!((line_counts(&cube), gaps(&cube)), ([4; 3], (30, 32)));
    assert_eq!(gaps(&turned(&seed)), (5, 29));
}

#[test]
fn the_entropies_give_the_exponent() {
    let (points, weights) = seed();
    assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    let entropy = |weights: Vec<f64>| -weights.iter().map(|p| p * p.log2()).sum::<f64>();
    let of_lines = DIRECTIONS.map(|direction| {
        let mut lines = BTreeMap::new();
        for (&point, weight) in points.iter().zip(&weights) {
            *lines.entry(locate(point, direction).0).or_insert(0.0) += weight;
        }
        entropy(lines.into_values().collect())
    });
    let (of_point, mean) = (entropy(weights), of_lines.iter().sum::<f64>() / 3.0);
    let cube_share = (7f64.log2() - mean) / (4.0f64 / 2.1).log2();
    let exponent = (of_point + 3.0 * cube_share) / (mean + 2.0 * cube_share);
    let figures = [of_point, of_lines[0], of_lines[1], of_lines[2], mean, cube_share];
    let printed = ["3.4907", "2.2388", "2.2388", "2.4169", "2.2982", "0.5478"];
    assert_eq!(figures.map(|figure| format!("{figure:.4}")), printed);
    assert!((1.5127..1.5128).contains(&exponent), "{exponent}");
}

#[test]
fn each_place_of_a_word_outweighs_those_below() {
    let points = seed().0;
    let [seed, cube] =
        [&points, &cube()].map(|points| gaps(points)).map(|(a, b)| (a as f64, b as f64));
    assert!(1.02 * seed.1 / 6.0 < seed.0);
    assert!(seed.1 / 6.0 <= cube.1 / 1.1 && 1.02 * cube.1 / 1.1 < cube.0);
    let choices: usize =
        DIRECTIONS.iter().map(|&direction| lines(&points, direction).len()).product();
    assert!((choices as f64) < 6.1f64.powi(3));
}

#[test]
fn words_over_the_seed_are_ordered() {
    let seed = seed().0;
    let alphabets = [seed.clone(), turned(&seed), turned(&turned(&seed)), cube()];
    // Each is from 1 to 1.02 times 7^i million, with no simple relation to the others.
    let scales = [1_003_477, 7_091_159, 49_530_287, 345_712_441];
    let mut words = vec![[0, 0]];
    for (alphabet, scale) in alphabets.iter().zip(scales) {
        let before =
            |&[x, y]: &Point| words.iter().map(move |[a, b]| [a + scale * x, b + scale * y]);
        words = alphabet.iter().flat_map(before).collect();
    }
    assert_eq!(words.len(), 14 * 14 * 14 * 8);
    assert!(gaps(&words).0 > 0);
}

/// Lemma C: one copy of a `track` in a box of `side` for each point of a `set` in a box of `width`.
fn linked(set: &[Point], width: i64, track: &[Point], side: i64) -> Vec<Point> {
    let far = 12 * width * side;
    let mut path: Vec<Point> = Vec::new();
    for (t, point) in (0..).zip(set) {
        let mut copy = track.to_vec();
        (copy[0][0], copy[track.len() - 1][0]) = (-2 * side - t, side + t);
        for cell in &mut copy {
            *cell = [cell[0] + 6 * side * point[0] + 3 * side, cell[1] + 6 * side * point[1]];
        }
        let exit = path.last().map_or(0, |exit| exit[0]);
        path.extend([[exit, far + t], [copy[0][0] - copy[0][1] + far + t, far + t]]);
        path.extend(copy);
    }
    let (exit, end) = (path[path.len() - 1][0], far + set.len() as i64);
    path.extend([[exit, end], [end, end]]);
    assert!(path.iter().flatten().all(|place| (0..24 * width * side).contains(place)));
    path
}

fn is_path(cells: &[Point]) -> bool {
    (1..cells.len()).all(|next| {
        let from = cells[next - 1];
        let holds = |direction, cell| {
            let [(line, place), (its_line, its_place)] = [from, cell].map(|c| locate(c, direction));
            line == its_line && place < its_place
        };
        let later = &cells[next + 1..];
        let is_fired = |&direction: &Point| {
            holds(direction, cells[next]) && !later.iter().any(|&cell| holds(direction, cell))
        };
        !later.contains(&from) && DIRECTIONS.iter().any(is_fired)
    })
}

#[test]
fn ordered_sets_multiply_tracks() {
    let (mut seed, shortest) = (seed().0, [[0, 0], [1, 0]]);
    let once = linked(&seed, 30, &shortest, 14);
    let twice = linked(&seed, 30, &once, 24 * 30 * 14);
    assert!(is_path(&once) && is_path(&twice) && twice.len() >= 14 * once.len());
    seed.reverse();
    assert!(!is_path(&linked(&seed, 30, &shortest, 14)));
}

#[test]
fn a_track_gives_a_board() {
    let track = linked(&[[0, 0], [1, 1]], 2, &[[0, 0], [1, 0]], 2);
    let middle = 24 * 2 * 2 + 1;
    let mut cells: Vec<_> = track.iter().map(|cell| cell.map(|place| place as usize + 1)).collect();
    (cells[0][0], cells[track.len() - 1][0]) = (0, middle);
    let path = [&[[0, 0]], &cells[..], &[[middle; 2]]].concat();
    let board = ArrowBoard::from_path(2 * middle + 1, &path).unwrap();
    assert_eq!(board.shortest_game(), Some(path));
}
