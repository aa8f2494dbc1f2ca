//! Rows as CSV, or parted by spaces.

/// Rows on their way to a file.
pub(in crate::io) struct TableWriter(csv::Writer<Vec<u8>>);

impl TableWriter {
    pub fn new(separator: u8) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).delimiter(separator).from_writer(Vec::new()))
    }

    /// Adds a tuple or a slice of text and numbers.
    pub fn row(&mut self, cells: impl serde::Serialize) {
        self.0.serialize(cells).expect("flat rows always serialise into memory");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("flushing into memory cannot fail")
    }
}
