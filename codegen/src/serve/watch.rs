//! Notices saves. It watches folders, since many editors save by replacing the file.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Project;
use crate::diagnostic::files_under;
use crate::diagnostic::{Diagnostic, Failure};
use crate::model::{Catalogue, Settings};
use crate::write::link_chain;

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
            files.extend(registries.files().chain(&registries.folders).map(|path| root.join(path)));
        }
        match loaded {
            Ok(catalogue) => files.extend(catalogue.included.iter().map(|entry| entry.origin.entry().path().into())),
            Err(failure) => files.extend(failure.diagnostics().iter().filter_map(Diagnostic::path).map(PathBuf::from)),
        }
        // Targets, templates and registries in several files are folders, in which a new file counts too.
        let named = settings.iter().flat_map(|settings| settings.registries.folders.iter().chain(&settings.templates));
        let trees = named.map(String::as_str).chain(["spec"]).map(|folder| root.join(folder));
        let trees: BTreeSet<_> = trees.filter_map(|folder| folder.canonicalize().ok()).collect();
        for tree in &trees {
            files.extend(files_under(tree).unwrap_or_default().into_iter().map(|name| tree.join(name)));
        }
        // An included catalogue's settings are beside its registry, and may be a link too.
        files.extend(Vec::from_iter(files.iter().map(|file| file.with_file_name("hephgen.yaml"))));

        // A save changes the folder that really holds the file, and pointing a link elsewhere changes the link's.
        let names = files.iter().flat_map(|file| link_chain(&Path::new(".").join(file)));
        let parents: BTreeSet<_> = names.filter_map(|name| Some(name.parent()?.to_owned())).collect();
        let folders = parents.iter().filter_map(|folder| folder.canonicalize().ok());
        // Watching a folder of a tree by itself would end the watch on the folders below it.
        let folders = folders.filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)));
        let folders = folders.map(|folder| (folder, RecursiveMode::NonRecursive));

        let known_before = self.known.len();
        for (folder, mode) in folders.chain(trees.iter().map(|tree| (tree.clone(), RecursiveMode::Recursive))) {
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
