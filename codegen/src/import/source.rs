//! Reads a file or a folder, and tells which kind of source it is.

use std::path::Path;

use rayon::prelude::*;

use super::record::FoundErrors;
use super::{listing, openapi, semconv, sheet};
use crate::diagnostic::files_under;
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::yaml::Data;

pub(super) enum Contents {
    Errors(FoundErrors),
    /// Files of OpenTelemetry's semantic conventions.
    Conventions(Vec<Data>),
}

pub(super) fn read(path: &Path) -> Result<Contents, Failure> {
    if path.is_dir() {
        return read_folder(path).map(Contents::Conventions);
    }
    let source = Source::read(path)?.without_conflict()?;
    let root = match extension(path).as_str() {
        "json" | "yaml" | "yml" => Some(Data::parse(&source)?),
        "csv" | "tsv" => None,
        _ if source.text().trim_start().starts_with(['{', '[']) => Some(Data::parse(&source)?),
        // YAML takes a table for one long text.
        _ => Data::parse(&source).ok().filter(|root| root.is_map() || root.is_list()),
    };
    let findings = match root {
        Some(root) if openapi::is_openapi(&root) => openapi::read(&root)?,
        Some(root) if semconv::is_semconv(&root) => return Ok(Contents::Conventions(vec![root])),
        Some(root) => listing::read(&root)?.into_findings(),
        None => sheet::read(&source)?.into_findings(),
    };
    if findings.errors.is_empty() && findings.refused.is_empty() {
        let fault = Diagnostic::error("there are no rows in this file").at(source.place(0..0), "");
        return Err(fault.help("give a table, a list of entries, a map from code to entry, or OpenAPI").into());
    }
    Ok(Contents::Errors(findings))
}

fn read_folder(folder: &Path) -> Result<Vec<Data>, Failure> {
    let mut names = files_under(folder).map_err(|error| Failure::io("read", folder, error))?;
    // A checkout of the conventions has other YAML around them, some of which is templates.
    let has_model = names.iter().any(|name| name.starts_with("model/"));
    names.retain(|name| !name.starts_with('.') && (!has_model || name.starts_with("model/")));
    names.retain(|name| matches!(extension(Path::new(name)).as_str(), "yaml" | "yml"));
    let read = |name: &String| Ok(Data::parse(&Source::read(&folder.join(name))?)?);
    let files: Vec<Result<Data, Failure>> = names.par_iter().map(read).collect();
    let mut files = files.into_iter().collect::<Result<Vec<_>, _>>()?;
    files.retain(semconv::is_semconv);
    if files.is_empty() {
        let fault = Diagnostic::error("no file in this folder is in the format of OpenTelemetry's conventions");
        return Err(fault.in_file(folder).help("to import error codes, name their file").into());
    }
    Ok(files)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
