use boardmath::plot::{Page, Paper, Picture, Shading, arrow_puzzle, race_board_in_columns};
use boardmath::prelude::*;

fn numbers(text: &str) -> Vec<f64> {
    let parts = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    parts.filter_map(|part| part.parse().ok()).collect()
}

/// The width and the height in an SVG file's own units.
fn size(svg: &impl ToString) -> [f64; 2] {
    let svg = svg.to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    ["width", "height"].map(|name| numbers(document.root_element().attribute(name).unwrap())[0])
}

/// The left, top, right and bottom of each picture on a page.
fn frames(page: &Page, pictures: &[Picture]) -> Vec<[f64; 4]> {
    let svg = page.to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let slots = document.root_element().children().filter(|node| node.has_tag_name("g"));
    let frame = |(slot, picture): (roxmltree::Node, &Picture)| {
        let [x, y, scale] = numbers(slot.attribute("transform").unwrap()).try_into().unwrap();
        let [width, height] = size(picture);
        [x, y, x + scale * width, y + scale * height]
    };
    slots.zip(pictures).map(frame).collect()
}

fn board(columns: usize) -> Picture {
    race_board_in_columns(&SnakesBoard::classic(), Shading::Plain, columns).unwrap()
}

#[test]
fn pictures_keep_apart_and_within_the_margins() {
    let kinds =
        [board(10), arrow_puzzle(&ArrowBoard::long(5).unwrap()).unwrap(), board(25), board(3)];
    for (count, paper) in (0..10).zip([Paper::A4, Paper::Letter].into_iter().cycle()) {
        let pictures: Vec<_> = kinds.iter().cycle().take(count).cloned().collect();
        let page = Page::new(paper, &pictures).with_title("Games");
        let ([width, height], frames) = (size(&page), frames(&page, &pictures));
        assert_eq!(frames.len(), count);
        for (index, &[left, top, right, bottom]) in frames.iter().enumerate() {
            assert!(
                left >= 10.0 && top >= 20.0 && right <= width - 10.0 && bottom <= height - 10.0
            );
            assert!(frames[..index].iter().all(|before| before[2] < left || before[3] < top));
        }
    }
}

#[test]
fn a_page_has_the_size_of_its_paper_and_turns_for_a_wide_board() {
    assert_eq!(size(&Page::new("A4".parse().unwrap(), &[board(10)])), [210.0, 297.0]);
    assert_eq!(size(&Page::new("letter".parse().unwrap(), &[board(20)])), [279.4, 215.9]);
    assert!("a5".parse::<Paper>().is_err());
}
