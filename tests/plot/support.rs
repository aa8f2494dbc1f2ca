/// A piece of text in a picture, and where it stands in its own coordinates.
#[derive(Debug)]
pub struct Label {
    pub text: String,
    pub x: f64,
    pub y: f64,
}

/// A picture's text, after checking that it is XML whose numbers are all finite.
pub fn labels(picture: &impl ToString) -> Vec<Label> {
    let svg = picture.to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    for attribute in document.descendants().flat_map(|node| node.attributes()) {
        let value = attribute.value();
        assert!(!value.contains("NaN") && !value.contains("inf"), "{attribute:?}");
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let label = |node: roxmltree::Node| {
        let [x, y] = ["x", "y"].map(|name| node.attribute(name).unwrap().parse().unwrap());
        Label { text: node.text().unwrap_or_default().trim().to_owned(), x, y }
    };
    texts.map(label).collect()
}

#[track_caller]
pub fn find<'a>(labels: &'a [Label], text: &str) -> &'a Label {
    let found = labels.iter().find(|label| label.text == text);
    found.unwrap_or_else(|| panic!("no {text:?} among {labels:?}"))
}
