//! The files that a target's manifest lists.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::Value;
use rayon::prelude::*;

use super::{Engine, Snippets, Templates};
use crate::diagnostic::{Diagnostic, Failure};
use crate::emit::File;
use crate::emit::view::Subject;
use crate::model::{Target, TargetFile};

/// The longest name of a file or a folder that the usual file systems hold.
const MAX_NAME_BYTES: usize = 255;

/// Each is under the folder that has the target's name. The faults are the first of each entry of `files`.
pub(in crate::emit) fn files(
    target: &Target,
    templates: &Templates,
    subject: &Arc<Subject>,
) -> Result<Vec<File>, Failure> {
    let engine = Engine::for_target(target, subject)?;
    let render = |entry: &TargetFile| {
        let snippets = entry.has_snippets.then(|| Snippets::new(templates, subject)).transpose()?;
        render(target, entry, &engine, snippets.as_ref())
    };
    let rendered: Vec<_> = target.files.par_iter().map(render).collect();

    let mut faults = Vec::new();
    let mut groups = Vec::new();
    for (entry, outcome) in target.files.iter().zip(rendered) {
        match outcome {
            Ok(files) => groups.push((entry, files)),
            Err(failure) => faults.extend_from_slice(failure.diagnostics()),
        }
    }
    if engine.is_stopped() {
        faults.truncate(1);
    }
    faults.extend(clashes(&groups));
    Failure::unless_empty(faults)?;
    Ok(groups.into_iter().flat_map(|(_, files)| files).collect())
}

fn render(
    target: &Target,
    entry: &TargetFile,
    engine: &Engine,
    snippets: Option<&Snippets<'_>>,
) -> Result<Vec<File>, Failure> {
    let path = engine.inline_template(&entry.path)?;
    let condition = entry.when.as_ref().map(|when| engine.expression(when)).transpose()?;
    let variables = entry.variables.iter().map(|(name, value)| Ok((name.as_str(), engine.expression(value)?)));
    let variables = variables.collect::<Result<Vec<_>, Failure>>()?;

    let file = |index: usize, item: Option<(&str, Value)>| {
        let of_item = Value::from_pairs(item.clone());
        if let Some(condition) = &condition
            && !condition(of_item.clone())?.is_true()
        {
            return Ok(None);
        }
        let path = path(of_item.clone())?;
        if !is_portable(&path) {
            let fault =
                Diagnostic::error(format!("the target `{}` cannot write `{}`", target.name, path.escape_debug()));
            let help =
                "give a path within the target's folder, with `/` between names; `error.page` names a code's file";
            return Err(fault.at(entry.path.place.clone(), "").help(help).into());
        }
        let mut context = Vec::from_iter(item);
        for (name, value) in &variables {
            context.push((name, value(of_item.clone())?));
        }
        if let Some(snippets) = snippets {
            context.push(("snippets", snippets.of(index)?.into_iter().map(Value::from).collect()));
        }
        let text = engine.render(&entry.template, Value::from_pairs(context))?;
        Ok(Some(File::new(format!("{}/{path}", target.name), text)))
    };

    let Some(each) = entry.each else { return file(0, None).map(Vec::from_iter) };
    let items = engine.items(each);
    let file_of = |index: usize| file(index, Some((each.item, items[index].clone())));
    let files = (0..items.len()).into_par_iter().map(|index| file_of(index).map_err(|fault| (index, fault)));
    match files.collect::<Result<Vec<_>, _>>() {
        Ok(files) => Ok(files.into_iter().flatten().collect()),
        Err((_, failure)) if engine.is_stopped() => Err(failure),
        // Threads stop at whichever fault comes first in time, and every run should report the same one.
        Err((index, failure)) => Err((0..index).find_map(|earlier| file_of(earlier).err()).unwrap_or(failure)),
    }
}

/// Whether `path` names something below its folder, on any system.
fn is_portable(path: &str) -> bool {
    !path.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c))
        && path.split('/').all(|name| !matches!(name, "" | "." | ".." | ".git") && name.len() <= MAX_NAME_BYTES)
}

/// A fault for each entry that has a path which an earlier file takes, or which another file needs as a folder.
fn clashes(groups: &[(&TargetFile, Vec<File>)]) -> Vec<Diagnostic> {
    let paths = groups.iter().flat_map(|(_, files)| files).map(|file| file.path.as_str());
    let folders: HashSet<_> = paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect();
    let mut taken = HashSet::new();
    let mut faults = Vec::new();
    for (entry, files) in groups {
        if let Some(file) = files.iter().find(|file| folders.contains(file.path.as_str()) || !taken.insert(&file.path))
        {
            let fault = Diagnostic::error(format!("two files need the path `{}`", file.path));
            let help = "give each file its own path; with `each`, put the item in it, as in `{{ error.page }}.txt`";
            faults.push(fault.at(entry.path.place.clone(), "").help(help));
        }
    }
    faults
}
