//! Gets the pinned bytes when the user gives no file. pip and curl bring the user's proxies and certificates.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::Pin;
use crate::model::currency_row::sha256;
use crate::write::{RunLock, replace_file};

const CACHE: &str = "target/hephgen";
const DOWNLOAD: &str = "download";

/// The best bytes that the pin's `mirror`, or else its `archive_url` and then its `url`, can give, and their name.
/// They may not be the pinned ones: the caller verifies them.
pub(crate) fn pinned_bytes(root: &Path, pin: &Pin) -> Result<(PathBuf, Vec<u8>), Failure> {
    let cache = root.join(CACHE);
    let cached = cache.join(format!("list-one-{}.xml", pin.sha256));
    let is_pinned = |bytes: &Vec<u8>| sha256(bytes) == pin.sha256;
    if let Some(bytes) = Source::read_bytes(&cached).ok().filter(is_pinned) {
        return Ok((cached, bytes));
    }
    let cannot_write = |error| Failure::io("write to", &cache, error);
    fs::create_dir_all(&cache).map_err(cannot_write)?;
    let _turn = RunLock::on_folder(&cache);
    // The name is fixed, so that a download which was killed goes with the next.
    let _ = fs::remove_dir_all(cache.join(DOWNLOAD));
    let scratch = tempfile::Builder::new().prefix(DOWNLOAD).rand_bytes(0).tempdir_in(&cache).map_err(cannot_write)?;

    type Fetch = fn(&str, &Path) -> Result<Vec<PathBuf>, String>;
    let sources: Vec<(&String, Fetch)> = match &pin.mirror {
        Some(package) => vec![(package, install)],
        None => pin.archive_url.iter().chain([&pin.url]).map(|url| (url, download as Fetch)).collect(),
    };
    let mut other_bytes = None;
    let mut reasons = Vec::new();
    for (name, fetch) in sources {
        match fetch(name, scratch.path()) {
            Ok(files) => {
                for file in files {
                    let bytes = Source::read_bytes(&file)?;
                    if is_pinned(&bytes) {
                        replace_file(&cached, &bytes)?;
                        return Ok((cached, bytes));
                    }
                    other_bytes.get_or_insert((PathBuf::from(name), bytes));
                }
            }
            Err(reason) => reasons.push(format!("{name}: {reason}")),
        }
    }
    other_bytes.ok_or_else(|| {
        let fault = Diagnostic::error(format!("cannot get the pinned edition from {}", reasons.join(", or from ")));
        Failure::Unusable(fault.help("download it another way, and give its path to `verify-source`"))
    })
}

/// Unpacks a wheel, which runs none of the package's code, and lists its XML files.
fn install(package: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let python = if cfg!(windows) { "python" } else { "python3" };
    let options = "-m pip install --quiet --disable-pip-version-check --no-input --no-compile --no-deps --retries 2";
    let mut pip = Command::new(python);
    run(pip
        .args(options.split(' '))
        .args(["--only-binary", ":all:", "--target", "site", package])
        .current_dir(folder))?;
    let mut files = crate::diagnostic::files_under(folder).map_err(|error| error.to_string())?;
    files.retain(|file| file.ends_with(".xml"));
    if files.is_empty() {
        return Err("the package holds no XML file".to_owned());
    }
    Ok(files.iter().map(|file| folder.join(file)).collect())
}

fn download(url: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let file = folder.join("list-one.xml");
    let options =
        "--silent --show-error --fail --location --globoff --proto =http,https --max-time 60 --max-filesize 64M";
    run(Command::new("curl").args(options.split(' ')).arg("--output").arg(&file).args(["--url", url]))?;
    Ok(vec![file])
}

fn run(command: &mut Command) -> Result<(), String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("cannot run {program}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.trim().lines().last().map_or_else(|| format!("{program} failed"), str::to_owned))
}
