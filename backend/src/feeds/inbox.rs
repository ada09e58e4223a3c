//! Takes finished files out of `INBOX` and its folders.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use chrono::{DateTime, TimeDelta, Utc};
use portal_model::FeedFault;

use super::{
    arrivals::{self, Delivery, MOST_KEPT},
    faults,
};
use crate::{
    import::{File, MOST_FILE_BYTES},
    portal::Portal,
};

/// A file that has not changed for this long counts as written.
const SETTLES_AFTER: TimeDelta = TimeDelta::seconds(30);
/// What programs call a file while they write it.
const UNFINISHED: [&str; 6] = ["part", "partial", "filepart", "tmp", "temp", "crdownload"];

/// A file's size, and when it was last written.
type Stamp = (u64, SystemTime);

fn stamp_of(path: &Path) -> io::Result<Stamp> {
    fs::symlink_metadata(path).and_then(|it| Ok((it.len(), it.modified()?)))
}

fn is_unfinished(path: &Path) -> bool {
    let [name, extension] = [path.file_name(), path.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
    name.starts_with(['.', '~']) || UNFINISHED.contains(&extension.to_lowercase().as_str())
}

/// No link is followed, so that whoever may write here cannot have the portal read or delete anything else.
fn list(folder: &Path, has_folders: bool, files: &mut Vec<PathBuf>, unreadable: &mut Vec<PathBuf>) {
    let Ok(entries) = fs::read_dir(folder) else { return unreadable.push(folder.into()) };
    for entry in entries.flatten().filter(|it| !is_unfinished(&it.path()) && it.file_name() != "lost+found") {
        match entry.file_type() {
            Ok(kind) if kind.is_file() => files.push(entry.path()),
            Ok(kind) if kind.is_dir() && has_folders => list(&entry.path(), false, files, unreadable),
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Watcher {
    seen: HashMap<PathBuf, Seen>,
    /// As the database has them, once they have been read from there.
    noted: Option<BTreeMap<String, FeedFault>>,
}

#[derive(Clone, Copy)]
struct Seen {
    stamp: Stamp,
    /// By the portal's clock, since a copy may keep its original's time.
    since: DateTime<Utc>,
    fault: Option<FeedFault>,
}

impl Watcher {
    pub async fn collect(&mut self, portal: &Portal) -> anyhow::Result<()> {
        let Some(inbox) = portal.settings.inbox.clone() else { return Ok(()) };
        let folder = inbox.clone();
        let look = move || {
            let (mut files, mut unreadable) = (Vec::new(), Vec::new());
            list(&folder, true, &mut files, &mut unreadable);
            let stamped = files.into_iter().filter_map(|path| Some((stamp_of(&path).ok()?, path)));
            (stamped.collect::<Vec<_>>(), unreadable)
        };
        let (files, unreadable) = tokio::task::spawn_blocking(look).await?;
        let now = portal.now();
        let earlier = std::mem::take(&mut self.seen);
        for (stamp, path) in files {
            let unchanged = earlier.get(&path).filter(|it| it.stamp == stamp).copied();
            let mut seen = unchanged.unwrap_or(Seen { stamp, since: now, fault: None });
            if now - seen.since >= SETTLES_AFTER && arrivals::kept(&portal.db).await?.len() < MOST_KEPT {
                (seen.fault, seen.since) = (take(portal, &inbox, &path, stamp).await?.err(), now);
            }
            self.seen.insert(path, seen);
        }
        let of_files = self.seen.iter().filter_map(|(path, it)| Some((path, it.fault?)));
        let all = of_files.chain(unreadable.iter().map(|path| (path, FeedFault::Unreadable)));
        let name =
            |path: &Path| Path::new("INBOX").join(path.strip_prefix(&inbox).unwrap_or(path)).display().to_string();
        let failing = all.map(|(path, fault)| (name(path), fault)).collect();
        self.note(portal, failing).await
    }

    async fn note(&mut self, portal: &Portal, failing: BTreeMap<String, FeedFault>) -> anyhow::Result<()> {
        let noted = match self.noted.take() {
            Some(noted) => noted,
            None => {
                faults::all(portal).await?.into_iter().filter(|it| !it.is_feed).map(|it| (it.name, it.fault)).collect()
            }
        };
        let changed: Vec<_> =
            noted.keys().chain(failing.keys()).filter(|it| noted.get(*it) != failing.get(*it)).collect();
        for name in changed {
            faults::note(portal, name, false, failing.get(name).copied()).await?;
        }
        self.noted = Some(failing);
        Ok(())
    }
}

/// The file is deleted only once the database has it. If it is found again after a crash, it has the same id.
async fn take(portal: &Portal, inbox: &Path, path: &Path, stamp: Stamp) -> anyhow::Result<Result<(), FeedFault>> {
    if stamp.0 > MOST_FILE_BYTES as u64 {
        return Ok(Err(FeedFault::TooLarge));
    }
    let owned = path.to_owned();
    let read = tokio::task::spawn_blocking(move || File::read(&owned, MOST_FILE_BYTES)).await?;
    // Its writer may have gone on, or another replica have taken it.
    let is_as_seen = || stamp_of(path).is_ok_and(|now| now == stamp);
    let file = match read {
        _ if !is_as_seen() => return Ok(Ok(())),
        Ok(file) => file,
        Err(_) => return Ok(Err(FeedFault::Unreadable)),
    };
    let source = path.parent().filter(|it| *it != inbox).and_then(Path::file_name).map(|it| it.to_string_lossy());
    let delivery = Delivery::new(source.as_deref(), file, DateTime::<Utc>::from(stamp.1).timestamp());
    delivery.dated_by_first_copy(&portal.db).await?.store(&portal.db, portal.now()).await?;
    Ok(if is_as_seen() && fs::remove_file(path).is_err() && path.exists() {
        Err(FeedFault::Unreadable)
    } else {
        Ok(())
    })
}
