//! A separated-values file that can be changed a cell at a time, with every other byte kept.
//! The `csv` crate does not tell where a field is, so it could only write the file anew.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::text::decode::Saved;

/// One field of a row.
pub struct Cell {
    /// Without quotes and the spaces around it.
    pub text: String,
    span: Range<usize>,
}

/// A parsed file, with where each cell stands in it.
pub struct Table {
    source: String,
    saved: Saved,
    pub separator: char,
    /// From the headings on, without blank lines.
    pub rows: Vec<Vec<Cell>>,
}

/// New text for cells, by row and column. A column past a row's end is added.
pub type Edits = BTreeMap<(usize, usize), String>;

fn split(source: &str, start: usize, separator: char) -> Result<Vec<Vec<Cell>>, String> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut at = start;
    loop {
        let opened = source[at..].trim_start_matches(' ').strip_prefix('"');
        let mut closed = opened.map_or(at, |inside| source.len() - inside.len());
        while opened.is_some() {
            let line = || source[..at].lines().count().max(1);
            closed += source[closed..]
                .find('"')
                .ok_or_else(|| format!("a quote on line {} is never closed", line()))?
                + 1;
            if !source[closed..].starts_with('"') {
                break;
            }
            closed += 1;
        }
        let end =
            source[closed..].find([separator, '\n', '\r']).map_or(source.len(), |end| closed + end);
        let text = match opened {
            Some(inside) => {
                source[source.len() - inside.len()..closed - 1].replace("\"\"", "\"")
                    + &source[closed..end]
            }
            None => source[at..end].to_owned(),
        };
        row.push(Cell { text: text.trim().nfkc().collect(), span: at..end });
        if !source[end..].starts_with(separator) {
            let ended = std::mem::take(&mut row);
            if ended.iter().any(|cell| !cell.text.is_empty()) {
                rows.push(ended);
            }
        }
        if end == source.len() {
            return Ok(rows);
        }
        at = end + 1;
    }
}

/// A title or notes may stand above the headings. They fill fewer cells.
fn header_of(rows: &[Vec<Cell>]) -> usize {
    let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.text.is_empty()).count();
    let mut counts: Vec<usize> = rows.iter().map(filled).collect();
    counts.sort_unstable();
    let usual = counts.get(counts.len() * 3 / 4).copied().unwrap_or(0);
    rows.iter().position(|row| filled(row) * 4 >= usual * 3).unwrap_or(0)
}

impl Table {
    /// How many headings there are.
    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    /// The columns whose headings match.
    pub fn columns_headed(&self, heading: &regex_lite::Regex) -> Vec<usize> {
        (0..self.width()).filter(|&column| heading.is_match(self.cell(0, column))).collect()
    }

    /// Finds the encoding, the separator and the row of headings.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03") || bytes.starts_with(b"\xd0\xcf\x11") {
            return Err("it is a spreadsheet program's own file. Save it as CSV".to_owned());
        }
        let saved = Saved::detect(bytes);
        let source = saved.decode(bytes);
        // Excel may name the separator on a line of its own.
        let start = crate::text::pattern!(r#"\A"?sep=."?[\r\n]"#)
            .find(&source)
            .map_or(0, |line| line.end());
        let fit = |rows: &Vec<Vec<Cell>>| {
            let width = rows.get(header_of(rows)).map_or(0, Vec::len);
            let fitting = rows.iter().filter(|row| row.len() == width).count();
            (width > 1 && fitting * 3 > rows.len(), fitting * 1000 / rows.len().max(1), width)
        };
        let tries = ['|', ':', '\t', ';', ',']
            .map(|separator| (separator, split(&source, start, separator)));
        let headings = source[start..].lines().next().unwrap_or_default();
        let rank = |(separator, rows): &(char, Result<_, _>)| {
            rows.as_ref().map_or((headings.contains(*separator), 0, 0), fit)
        };
        let (separator, rows) = tries.into_iter().max_by_key(rank).ok_or("it is empty")?;
        let mut rows = rows?;
        rows.drain(..header_of(&rows));
        if rows.is_empty() {
            return Err("it is empty. Download the sheet again".to_owned());
        }
        Ok(Self { source, saved, separator, rows })
    }

    /// Empty past the end of the row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", |cell| &cell.text)
    }

    /// The file in its own encoding, with nothing else changed.
    pub fn edited(&self, edits: &Edits) -> Vec<u8> {
        let mut out = String::new();
        let mut copied = 0;
        for (&(row, column), text) in edits {
            let cells = &self.rows[row];
            let end = cells.last().map_or(0, |last| last.span.end);
            let span = cells.get(column).map_or(end..end, |cell| cell.span.clone());
            out += &self.source[copied..span.start];
            out.extend(std::iter::repeat_n(
                self.separator,
                (column + 1).saturating_sub(cells.len()),
            ));
            let quoted = self.source[span.clone()].starts_with('"')
                || text.contains([self.separator, '"', '\n', '\r']);
            out +=
                &if quoted { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.clone() };
            copied = span.end;
        }
        self.saved.encode(&(out + &self.source[copied..]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn commas_on_the_lines_of_a_comment_are_not_the_separator() {
        let table = Table::parse(b"id;name;comment\n1;a;\"b,c\nd,e\nf,g\"\n").unwrap();
        assert_eq!((table.separator, table.cell(1, 2)), (';', "b,c\nd,e\nf,g"));
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(1000))]

        #[test]
        fn reads_what_the_csv_crate_writes_and_changes_one_cell_alone(
            rows in prop::collection::vec(prop::array::uniform3("[aä]([a\" ,;\n]{0,4}a)?"), 1..5),
            separator in prop::sample::select(&b",;\t"[..]),
        ) {
            let write = |rows: &[[String; 3]]| {
                let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
                writer.write_record(["id", "name", "grade"]).unwrap();
                rows.iter().for_each(|row| writer.write_record(row).unwrap());
                writer.into_inner().unwrap()
            };
            let table = Table::parse(&write(&rows)).unwrap();
            let read: Vec<Vec<&str>> = table.rows[1..].iter().map(|row| row.iter().map(|cell| &*cell.text).collect()).collect();
            prop_assert_eq!(read, rows.iter().map(|row| row.iter().map(String::as_str).collect::<Vec<_>>()).collect::<Vec<_>>());
            prop_assert_eq!(table.edited(&Edits::new()), write(&rows));
            let mut changed = rows.clone();
            changed[0][2] = "7,5;\"".to_owned();
            prop_assert_eq!(table.edited(&Edits::from([((1, 2), changed[0][2].clone())])), write(&changed));
        }

        #[test]
        fn any_text_is_read_or_refused(text in "[aä\",;\r\n ]{0,12}") {
            prop_assert!(Table::parse(text.as_bytes()).ok().is_none_or(|table| table.edited(&Edits::new()) == text.as_bytes()));
        }
    }
}
