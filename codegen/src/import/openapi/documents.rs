//! An OpenAPI document and the files that it refers to. Nothing is fetched.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::diagnostic::{Diagnostic, Source};
use crate::import::record::is_absolute_uri;
use crate::yaml::Data;

const MAX_FILES: usize = 10_000;

/// Keeps each file that has been read for as long as values from it are in use.
pub(super) struct Shelf(Vec<OnceCell<Data>>);

pub(super) struct Documents<'a> {
    shelf: &'a Shelf,
    /// How much of the shelf is in use.
    kept: Cell<usize>,
    /// By canonical path.
    files: RefCell<HashMap<PathBuf, &'a Data>>,
    /// By the file that has the reference, and its text.
    targets: RefCell<HashMap<(&'a str, &'a str), Option<&'a Data>>>,
    root: &'a Data,
    /// By what they say, since one cause can be met many times.
    faults: RefCell<BTreeMap<String, Diagnostic>>,
}

impl Shelf {
    pub fn new() -> Self {
        Self(std::iter::repeat_with(OnceCell::new).take(MAX_FILES).collect())
    }
}

impl<'a> Documents<'a> {
    pub fn new(root: &'a Data, shelf: &'a Shelf) -> Self {
        let files = Path::new(root.place.path()).canonicalize().map(|path| (path, root)).into_iter().collect();
        Self {
            shelf,
            kept: Cell::new(0),
            files: RefCell::new(files),
            targets: RefCell::default(),
            root,
            faults: RefCell::default(),
        }
    }

    /// What `value` stands for: itself, or the end of its chain of `$ref`s.
    pub fn resolve(&self, mut value: &'a Data) -> Option<&'a Data> {
        const LONGEST_CHAIN: usize = 64;
        for _ in 0..LONGEST_CHAIN {
            let Some(reference) = value.get("$ref") else { return Some(value) };
            value = self.follow(reference)?;
        }
        self.report(Diagnostic::error("this `$ref` leads back to itself").at(value.place.clone(), ""));
        None
    }

    /// The target of one reference. One that has none is a fault, because codes may be missed.
    pub fn follow(&self, reference: &'a Data) -> Option<&'a Data> {
        let text = reference.scalar()?;
        *self.targets.borrow_mut().entry((reference.place.path(), text)).or_insert_with(|| {
            let fault = |cause| {
                let fault = Diagnostic::error(format!("the `$ref` to `{text}` cannot be followed: {cause}"));
                let help = "any codes there are not imported; mend it, or bundle the document into one file";
                self.report(fault.at(reference.place.clone(), "").help(help));
            };
            self.look_up(Path::new(reference.place.path()), text).map_err(fault).ok()
        })
    }

    /// An example of a body. Some tools write it as a text that holds the JSON.
    pub fn body(&self, example: &'a Data) -> &'a Data {
        let json = example.scalar().filter(|text| text.trim_start().starts_with(['{', '[']));
        let parsed = json.and_then(|text| Data::parse(&Source::new("", text)).ok());
        parsed.and_then(|body| self.keep(body.placed_at(&example.place))).unwrap_or(example)
    }

    pub fn report(&self, fault: Diagnostic) {
        self.faults.borrow_mut().entry(fault.message().to_owned()).or_insert(fault);
    }

    pub fn into_faults(self) -> Vec<Diagnostic> {
        self.faults.into_inner().into_values().collect()
    }

    fn look_up(&self, from: &Path, reference: &str) -> Result<&'a Data, String> {
        let (address, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let file = match address {
            "" if from == Path::new(self.root.place.path()) => self.root,
            "" => self.file(from)?,
            _ if is_absolute_uri(address) => return Err("`import` does not use the network".to_owned()),
            _ => self.file(&from.with_file_name(&*percent_decode_str(address).decode_utf8_lossy()))?,
        };
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return Err("only a JSON Pointer can follow `#`".to_owned());
        }
        let step = |value: &'a Data, segment: &str| {
            let key = segment.replace("~1", "/").replace("~0", "~");
            value.get(&key).or_else(|| value.items().get(key.parse::<usize>().ok()?))
        };
        let pointer = percent_decode_str(pointer).decode_utf8_lossy();
        pointer.split('/').skip(1).try_fold(file, step).ok_or_else(|| "nothing is there".to_owned())
    }

    fn file(&self, path: &Path) -> Result<&'a Data, String> {
        let path = path.canonicalize().ok().filter(|path| path.is_file()).ok_or("there is no such file")?;
        if let Some(known) = self.files.borrow().get(&path) {
            return Ok(known);
        }
        let source = Source::read(&path).map_err(|failure| failure.diagnostics()[0].message().to_owned())?;
        let data = Data::parse(&source).map_err(|fault| fault.message().to_owned())?;
        let data = self.keep(data).ok_or(format!("it is past the limit of {MAX_FILES} files"))?;
        self.files.borrow_mut().insert(path, data);
        Ok(data)
    }

    fn keep(&self, data: Data) -> Option<&'a Data> {
        let slot = self.shelf.0.get(self.kept.replace(self.kept.get() + 1))?;
        Some(slot.get_or_init(|| data))
    }
}
