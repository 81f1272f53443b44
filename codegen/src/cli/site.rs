//! `site` and `serve`.

use std::path::PathBuf;

use super::Console;
use crate::diagnostic::{Failure, counted, shown};
use crate::emit::{Output, Templates};
use crate::model::formats::is_web_address;
use crate::serve::News;
use crate::site::{self, Layout};
use crate::write::{Change, Owner, Plan, RunLock, SITE, Scope, Sifted};
use crate::{Project, permanence, serve};

#[derive(clap::Args, Debug)]
pub struct Site {
    /// The folder to write to, from the project's root
    #[arg(long, value_name = "DIR", default_value = "site")]
    out: PathBuf,
    /// The path at which the folder will be served, if that is not the root of the `type` URLs' host
    #[arg(long, value_name = "PATH", default_value = "/")]
    base_path: String,
    /// The whole address at which the folder will be served, if that is not on the `type` URLs' host
    #[arg(long, value_name = "URL", conflicts_with = "base_path", value_parser = web_address)]
    url: Option<String>,
}

#[derive(clap::Args, Debug)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 4000)]
    port: u16,
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let has_host = || text.split('/').nth(2).is_some_and(|host| !host.is_empty());
    let is_folder = is_web_address(text) && has_host() && !text.contains(['?', '#', ' ']);
    is_folder.then(|| text.to_owned()).ok_or("write it as in `https://docs.acme.example/errors/`")
}

impl Site {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let _turn = RunLock::exclusive(project)?;
        let catalogue = project.load()?;
        // Or a rebuild would remove the page at a released `type` URL.
        let changelog = permanence::checked_changelog(project, &catalogue)?;
        let (layout, warning) = match &self.url {
            Some(url) => (Layout::at_url(&catalogue.settings, url), None),
            None => Layout::new(&catalogue.settings, &self.base_path),
        };
        let templates = Templates::load(project, &catalogue.settings)?;
        let files = site::build(&catalogue, changelog.as_ref(), &templates, &layout)?;
        let pages = counted(files.iter().filter(|file| file.path.ends_with(".html")).count(), "page");
        let folder = project.root().join(&self.out);
        let outputs = [Sifted::new(&folder, Output { target: SITE.into(), files })];
        let plan = Plan::owned(Owner { project, catalogue: &catalogue }, &folder, &outputs, Scope::GivenTargets)?;
        plan.apply()?;
        let orphans = plan.changes().iter().filter(|change| matches!(change, Change::Orphaned(_)));
        let removals: Vec<_> =
            orphans.map(|orphan| format!("removed {}", shown(&folder.join(orphan.path())))).collect();
        console.succeed_despite(warning.as_slice(), &removals, &format!("{pages} in {}", shown(&folder)))
    }
}

impl Serve {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        serve::run(project, self.port, move |news| match news {
            News::Listening(address) => {
                drop(console.succeed(&[], &format!("Serving the site at http://{address}/ until you press Ctrl-C")));
            }
            // A terminal that has gone is no reason to stop serving.
            News::Rebuilt => drop(console.succeed(&[], "Rebuilt")),
            News::Broken(failure) => console.show(failure.diagnostics(), false),
        })
    }
}
