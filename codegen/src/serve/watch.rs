//! Notices saves. It watches folders, since many editors save by replacing the file.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Project;
use crate::diagnostic::{Diagnostic, Failure};
use crate::model::{Catalogue, Settings};

/// One save can be a truncation, several writes and a rename.
const SETTLING: Duration = Duration::from_millis(40);

pub(super) struct Sources {
    watcher: RecommendedWatcher,
    saves: Receiver<()>,
    known: HashSet<PathBuf>,
}

impl Sources {
    pub fn new() -> Result<Self, Failure> {
        let (sender, saves) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Each build reads the files, which must not start another.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        let watcher = watcher.map_err(|error| Failure::io("watch", Path::new("the registries"), error))?;
        Ok(Self { watcher, saves, known: HashSet::new() })
    }

    /// Watches all that the last load read, and says whether any of that is new.
    ///
    /// Known folders are watched afresh, because a checkout that replaces a folder ends the watch on it.
    pub fn watch(&mut self, project: &Project, loaded: &Result<Catalogue, Failure>) -> Result<bool, Failure> {
        let root = project.root();
        let settings = project.settings().ok();
        let mut files = BTreeSet::from([root.join("spec"), root.join(Settings::PATH)]);
        if let Some(Settings { registries, .. }) = &settings {
            let paths = [&registries.errors, &registries.currencies, &registries.attributes, &registries.events];
            files.extend(paths.into_iter().flatten().map(|path| root.join(path)));
        }
        match loaded {
            Ok(catalogue) => files.extend(catalogue.included.iter().map(|entry| entry.origin.entry().path().into())),
            Err(failure) => files.extend(failure.diagnostics().iter().filter_map(Diagnostic::path).map(PathBuf::from)),
        }
        let folders = files.iter().filter_map(|file| Path::new(".").join(file).parent()?.canonicalize().ok());
        let templates = settings.and_then(|settings| root.join(settings.templates?).canonicalize().ok());
        // Watching a folder of templates by itself would end the watch on the folders below it.
        let is_template = |folder: &PathBuf| templates.as_ref().is_some_and(|templates| folder.starts_with(templates));
        let folders = folders.filter(|folder| !is_template(folder)).map(|folder| (folder, RecursiveMode::NonRecursive));

        let known_before = self.known.len();
        for (folder, mode) in folders.chain(templates.clone().map(|folder| (folder, RecursiveMode::Recursive))) {
            self.watcher.watch(&folder, mode).map_err(|error| Failure::io("watch", &folder, error))?;
            self.known.insert(folder);
        }
        Ok(self.known.len() > known_before)
    }

    /// False if no save can be noticed any more.
    pub fn wait_for_save(&self) -> bool {
        let is_saved = self.saves.recv().is_ok();
        std::thread::sleep(SETTLING);
        self.saves.try_iter().count();
        is_saved
    }
}
