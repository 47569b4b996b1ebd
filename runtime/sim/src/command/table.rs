//! Tables for people to read.

use super::console::{CommandResult, print_lines, printable};

/// A longer name does not widen its column.
const WIDEST: usize = 40;

/// Prints `rows` in columns, with names on the left and figures on the right, and then an empty line.
pub(super) fn print_table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> CommandResult {
    let rows = std::iter::once(headings.map(printable)).chain(rows.into_iter().map(|row| row.map(printable)));
    let rows: Vec<[String; N]> = rows.collect();
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max);
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).min(WIDEST));
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    let lines =
        rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned());
    print_lines(lines.chain([String::new()]))
}
