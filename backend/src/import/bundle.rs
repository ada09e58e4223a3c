//! The files of one import: a folder, a ZIP, or a single one. They are read one at a time, since all may not fit in memory.

use std::{
    fs,
    io::{Cursor, Read, Seek},
    path::{Path, PathBuf},
};

use portal_frontend::{Phrase, words as t};
use zip::ZipArchive;

use crate::import::{File, MOST_FILE_BYTES};

const MOST_FILES: usize = 100_000;
const MOST_UNPACKED_BYTES: u64 = 2 << 30;
const MOST_DEPTH: usize = 8;

pub enum Bundle {
    Folder(PathBuf),
    Archive(Box<ZipArchive<Cursor<Vec<u8>>>>),
    Single(File),
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.to_lowercase().as_str())
}

/// A workbook and a Word document are ZIPs too.
fn is_one_file(zip: &ZipArchive<impl Read + Seek>) -> bool {
    ["[Content_Types].xml", "xl/workbook.xml", "word/document.xml", "mimetype"]
        .iter()
        .any(|it| zip.index_for_name(it).is_some())
}

/// The names of the files in it, if it is an archive of them.
pub fn names_in_archive(bytes: &[u8]) -> Option<Vec<String>> {
    let zip = ZipArchive::new(Cursor::new(bytes)).ok().filter(|zip| !is_one_file(zip))?;
    Some(zip.file_names().filter_map(Result::ok).map(String::from).collect())
}

impl Bundle {
    pub fn of(file: File) -> Result<Self, Phrase> {
        if !file.bytes.starts_with(b"PK")
            || ZipArchive::new(Cursor::new(&file.bytes)).is_ok_and(|zip| is_one_file(&zip))
        {
            return Ok(Self::Single(file));
        }
        let archive = ZipArchive::new(Cursor::new(file.bytes)).map_err(|_| t::zip_is_damaged())?;
        match archive.decompressed_size().is_some_and(|size| size > MOST_UNPACKED_BYTES.into()) {
            true => Err(t::documents_too_large(MOST_FILES, (MOST_UNPACKED_BYTES >> 30) as usize)),
            false => Ok(Self::Archive(Box::new(archive))),
        }
    }

    /// With `/` between folders.
    pub fn names(&self) -> Result<Vec<String>, Phrase> {
        let mut names = match self {
            Self::Folder(folder) => names_in(folder, "", MOST_DEPTH).map_err(t::cannot_read_folder_because)?,
            Self::Archive(zip) => zip.file_names().filter_map(Result::ok).map(String::from).collect(),
            Self::Single(file) => return Ok(vec![file.name.clone()]),
        };
        names.retain(|name| !name.ends_with('/') && !name.split('/').any(|part| part != "." && is_clutter(part)));
        names.sort();
        match names.len() {
            0 => Err(t::no_files()),
            count if count > MOST_FILES => {
                Err(t::documents_too_large(MOST_FILES, (MOST_UNPACKED_BYTES >> 30) as usize))
            }
            _ => Ok(names),
        }
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, Phrase> {
        match self {
            Self::Folder(folder) => File::read(&folder.join(name), MOST_FILE_BYTES)
                .map(|file| file.bytes)
                .map_err(|error| Phrase::verbatim(format!("{error:#}."))),
            Self::Archive(zip) => {
                let entry = zip.by_name(name).map_err(|_| t::zip_entry_unreadable())?;
                let size = Some(entry.size())
                    .filter(|size| *size <= MOST_FILE_BYTES as u64)
                    .ok_or_else(|| t::document_too_large(MOST_FILE_BYTES >> 20))?;
                let mut bytes = Vec::new();
                // One byte more than it claims, so that the end is reached and its checksum compared.
                match entry.take(size + 1).read_to_end(&mut bytes) {
                    Ok(length) if length as u64 == size => Ok(bytes),
                    _ => Err(t::zip_entry_unreadable()),
                }
            }
            Self::Single(file) => Ok(file.bytes.clone()),
        }
    }
}

fn names_in(folder: &Path, prefix: &str, depth: usize) -> Result<Vec<String>, String> {
    let cannot_read = |error: std::io::Error| format!("{}: {error}", folder.display());
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot_read)? {
        let entry = entry.map_err(cannot_read)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.path().is_dir() && depth > 0 {
            _ if is_clutter(&name) => {}
            true => names.extend(names_in(&entry.path(), &format!("{prefix}{name}/"), depth - 1)?),
            false => names.push(format!("{prefix}{name}")),
        }
    }
    Ok(names)
}
