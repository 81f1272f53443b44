//! A target's files, without the text of those that need no writing.

use std::path::Path;

use rayon::iter::Either;
use rayon::prelude::*;

use super::compare::is_on_disk;
use crate::emit::{File, Output};

/// Sifting each output as soon as it is made keeps a `check` from holding them all.
pub(crate) struct Sifted {
    pub(super) rest: Output,
    /// The paths of the files that the folder already has.
    pub(super) unchanged: Vec<String>,
}

impl Sifted {
    pub fn new(folder: &Path, output: Output) -> Self {
        if !folder.exists() {
            return Self { rest: output, unchanged: Vec::new() };
        }
        let sift = |file: File| if is_on_disk(folder, &file) { Either::Left(file.path) } else { Either::Right(file) };
        let (unchanged, files) = output.files.into_par_iter().partition_map(sift);
        Self { rest: Output { target: output.target, files }, unchanged }
    }

    pub fn file_count(&self) -> usize {
        self.rest.files.len() + self.unchanged.len()
    }
}
