//! The small lists that staff write or download beside a grade sheet: times, and groups.

use std::path::Path;

use super::table::Table;
use crate::error::{Result, bad_file};
use crate::text::pattern;
use crate::time::Time;

/// The id and the other cell of each row in which both are filled. `headings` is for the message.
fn pairs(path: &Path, other: &regex_lite::Regex, headings: &str) -> Result<Vec<(String, String)>> {
    let bytes = std::fs::read(path).map_err(|cause| bad_file(path, cause))?;
    let table = Table::parse(&bytes).map_err(|cause| bad_file(path, cause))?;
    let column = |heading| table.columns_headed(heading).first().copied();
    let Some((id, other)) = column(pattern!(r"(?i)^(id|canvas_user_id)$")).zip(column(other))
    else {
        return Err(bad_file(path, format!("its first line must have the headings {headings}")));
    };
    let overflows =
        |row: &usize| table.rows[*row].iter().skip(table.width()).any(|cell| !cell.text.is_empty());
    if let Some(row) = (1..table.rows.len()).find(overflows) {
        let (id, separator) = (table.cell(row, id), table.separator);
        return Err(bad_file(
            path,
            format!(
                "the row of {id} has more cells than the headings. Put quotes around a cell that holds a `{separator}`"
            ),
        ));
    }
    let rows = (1..table.rows.len())
        .map(|row| (table.cell(row, id).to_owned(), table.cell(row, other).to_owned()));
    Ok(rows.filter(|(id, other)| !id.is_empty() && !other.is_empty()).collect())
}

/// Reads a list of ids and the times at which they handed in.
pub fn times(path: &Path) -> Result<Vec<(String, Time)>> {
    let mut times: Vec<(String, Time)> = Vec::new();
    for (id, time) in pairs(path, pattern!(r"(?i)^time$"), "id,time")? {
        let time =
            time.parse().map_err(|cause| bad_file(path, format!("the row of {id}: {cause}")))?;
        if times.iter().any(|(other, known)| *other == id && *known != time) {
            return Err(bad_file(
                path,
                format!("{id} has two times. Keep the one of the latest attempt"),
            ));
        }
        times.push((id, time));
    }
    Ok(times)
}

/// Reads a list of ids and their groups, such as Canvas's export of a group set.
pub fn groups(path: &Path) -> Result<Vec<(String, String)>> {
    pairs(path, pattern!(r"(?i)^(group|group_name)$"), "id,group")
}
