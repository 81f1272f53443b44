//! The files in which Playwright keeps a HAR's bodies: beside the HAR, or with it in a ZIP archive.

use std::io::{self, Cursor};
use std::path::Path;

use zip::ZipArchive;

use super::MAX_RECORDING_MIB;
use super::compression::MAX_BODY_MIB;
use crate::diagnostic::{read_at_most, read_file_at_most};

pub(super) enum Attachments<'a> {
    Folder(&'a Path),
    Archive(ZipArchive<Cursor<&'a [u8]>>),
}

impl<'a> Attachments<'a> {
    pub fn beside(har: &'a Path) -> Self {
        Self::Folder(har.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    /// The HAR in a ZIP archive, and the files that are there with it.
    pub fn unzip(bytes: &'a [u8]) -> io::Result<(Vec<u8>, Self)> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let names = archive.file_names().flatten().filter(|name| name.ends_with(".har"));
        let names: Vec<_> = names.map(|name| name.into_owned()).collect();
        let [name] = names.as_slice() else {
            return Err(io::Error::other(format!("it holds {} HAR files, not one", names.len())));
        };
        let har = read_at_most(archive.by_name(name)?, MAX_RECORDING_MIB)?;
        Ok((har, Self::Archive(archive)))
    }

    pub fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Archive(archive) => read_at_most(archive.by_name(name)?, MAX_BODY_MIB),
            Self::Folder(folder) => {
                // Findings quote from a body, so a HAR must not be able to name any file on the machine.
                let path = folder.join(name).canonicalize()?;
                if !path.starts_with(folder.canonicalize()?) || !path.is_file() {
                    return Err(io::Error::other("it is not a file in the HAR's folder"));
                }
                read_file_at_most(&path, MAX_BODY_MIB)
            }
        }
    }
}
