//! Rows that are printed as they are found, as a table or as one JSON array.

use std::io::{self, Write};

use serde::Serialize;

use crate::output::{Output, printable};

/// How many rows are measured together, so that a long table needs little memory.
const ALIGNED_ROWS: usize = 10_000;

pub struct Listing<const N: usize> {
    out: Output,
    json: bool,
    is_endless: bool,
    is_empty: bool,
    rows: Vec<[String; N]>,
    widths: [usize; N],
}

impl<const N: usize> Listing<N> {
    pub fn new(headings: [&str; N], json: bool) -> Self {
        Self {
            out: Output::stdout(),
            json,
            is_endless: false,
            is_empty: true,
            rows: vec![headings.map(str::to_uppercase)],
            widths: [0; N],
        }
    }

    /// An array would never be closed, so this gives JSON Lines in its place.
    pub fn endless(self) -> Self {
        Self { is_endless: true, ..self }
    }

    /// Whether nobody is reading any more.
    pub fn is_closed(&self) -> bool {
        self.out.is_closed()
    }

    /// Adds `item` to the array, or `rows` to the table.
    pub fn push<R>(&mut self, item: &impl Serialize, rows: impl FnOnce() -> R) -> io::Result<()>
    where
        R: IntoIterator<Item = [String; N]>,
    {
        if self.json && self.is_endless {
            writeln!(self.out, "{}", serde_json::to_string(item)?)?;
        } else if self.json {
            self.out.write_all(if self.is_empty { b"[\n  " } else { b",\n  " })?;
            self.out.write_all(serde_json::to_string_pretty(item)?.replace('\n', "\n  ").as_bytes())?;
        } else {
            self.rows.extend(rows().into_iter().map(|row| row.map(|cell| printable(&cell).to_string())));
            if self.rows.len() >= ALIGNED_ROWS {
                self.print_rows()?;
            }
        }
        self.is_empty = false;
        Ok(())
    }

    /// Prints all that has been added. The headings wait for a first row, to line up with it.
    pub fn flush(&mut self) -> io::Result<()> {
        if !self.json && !self.is_empty {
            self.print_rows()?;
        }
        self.out.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        match self.json {
            true if self.is_endless => {}
            true => self.out.write_all(if self.is_empty { b"[]\n" } else { b"\n]\n" })?,
            false => self.print_rows()?,
        }
        self.out.flush()
    }

    fn print_rows(&mut self) -> io::Result<()> {
        /// One very long cell should not push its whole column aside.
        const WIDEST: usize = 80;
        for (column, cell) in self.rows.iter().flatten().enumerate().map(|(index, cell)| (index % N, cell)) {
            self.widths[column] = self.widths[column].max(cell.chars().count().min(WIDEST));
        }
        for row in self.rows.drain(..) {
            let line: String = row.iter().zip(self.widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
            writeln!(self.out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
