use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use greenroom_core::{Context, Error, Result, limits, locked};
use unicode_normalization::UnicodeNormalization;

use crate::disk::DiskFile;
use crate::links::Links;
use crate::{Company, Disc, DiscPlace, FinderType, Guard, SECTOR_BYTES, Span, Volume, mac};

#[derive(Clone, Debug)]
pub struct File {
    /// From the tree's root, with `/` between parts, in the letter case that it has there.
    pub path: String,
    pub data: Span,
    pub resource_fork: Option<Span>,
    /// `None` unless a Mac volume or wrapper gives one.
    pub finder_type: Option<FinderType>,
    /// `None` unless it came from a disc image.
    pub on_disc: Option<DiscPlace>,
}

impl File {
    pub fn new(path: impl Into<String>, data: impl Into<Span>) -> Self {
        Self { path: path.into(), data: data.into(), resource_fork: None, finder_type: None, on_disc: None }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// The path of the folder that holds it; empty at the root.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.data.read_all().in_file(&self.path)
    }

    /// The 2352-byte sectors that hold it, if it came from an image that has them.
    pub fn raw_sectors(&self) -> Result<Span> {
        let place = self.on_disc.as_ref().ok_or_else(|| Error::unsupported("it is not on a disc image"));
        let count = self.data.size().div_ceil(SECTOR_BYTES as u64) as u32;
        place.and_then(|place| place.disc.raw_sectors(place.first_sector, count)).in_file(&self.path)
    }
}

/// A file as its container holds it, perhaps still in a Mac wrapper.
#[derive(Clone, Debug)]
pub(crate) enum Stored {
    Span(Span),
    Disk(std::path::PathBuf),
    /// With its size.
    Disc(DiscPlace, u32),
    Hfs(DiscPlace, mac::Forks),
}

impl Stored {
    fn open(&self) -> Span {
        match self {
            Self::Span(span) => span.clone(),
            Self::Disk(path) => Span::new(DiskFile::new(path)),
            Self::Disc(place, size) => place.disc.data(place.first_sector, (*size).into()),
            Self::Hfs(_, forks) => forks.data.clone(),
        }
    }

    fn native_forks(&self) -> Option<mac::Forks> {
        if let Self::Hfs(_, forks) = self { Some(forks.clone()) } else { None }
    }
}

/// A file that is not looked at until it is asked for.
#[derive(Clone, Debug)]
struct Entry {
    path: String,
    stored: Stored,
    side_file: Option<Stored>,
    /// Files that it hides, since their paths differ from its own only in letter case.
    twins: Vec<(String, Stored)>,
    file: OnceLock<File>,
    /// With the path by which it knows the file.
    guard: Option<(Arc<dyn Guard>, String)>,
}

impl Entry {
    fn lent(&self) -> Option<&File> {
        Some(self.file())
            .filter(|file| self.guard.as_ref().is_none_or(|(guard, path)| guard.lends(path, file)))
    }

    fn is_listed(&self) -> bool {
        self.guard.as_ref().is_none_or(|(guard, path)| guard.lists(path))
    }

    fn at(&self, path: String) -> (String, Self) {
        let file = self.file.get().map(|file| File { path: path.clone(), ..file.clone() });
        (fold(&path), Self { path, file: file.map(OnceLock::from).unwrap_or_default(), ..self.clone() })
    }

    fn file(&self) -> &File {
        self.file.get_or_init(|| {
            let data = self.stored.open();
            let forks = mac::unwrap(&data).or_else(|| self.stored.native_forks());
            let forks = forks.unwrap_or(mac::Forks::plain(data));
            let side = self.side_file.as_ref();
            let side = side.and_then(|side| side.native_forks().or_else(|| mac::side_forks(side.open())));
            let finder_type = forks.finder_type.or_else(|| side.as_ref()?.finder_type);
            let resource_fork = forks.resources.or_else(|| side?.resources);
            let on_disc = match &self.stored {
                Stored::Disc(place, _) | Stored::Hfs(place, _) => Some(place.clone()),
                Stored::Span(_) | Stored::Disk(_) => None,
            };
            File { path: self.path.clone(), data: forks.data, resource_fork, finder_type, on_disc }
        })
    }
}

/// Files by path, whatever the letter case and however accents are composed. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    entries: Arc<BTreeMap<String, Entry>>,
    /// Folded names to folded paths, made by the first [`Self::find`].
    nearest_by_name: Arc<OnceLock<BTreeMap<String, String>>>,
    links: Option<Arc<Links>>,
    /// What stands before the paths that `links` knows.
    links_folder: String,
    company: Company,
    volumes: Vec<Volume>,
    /// Whether its folder holds more than it lists.
    pub(crate) is_cut_short: bool,
    misses: Arc<Mutex<Misses>>,
}

/// What was sought in vain, in a tree or in any that was made from it.
#[derive(Debug, Default)]
struct Misses {
    names: BTreeSet<String>,
    omissions: Vec<Error>,
}

pub(crate) fn fold(path: &str) -> String {
    let lower = path.trim_matches('/').to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// The path of the file whose resource fork or Finder data this one would hold.
pub(crate) fn owner_of_side_file(path: &str) -> Option<String> {
    let mut parts: Vec<_> =
        fold(path).split('/').filter(|part| *part != "__macosx").map(String::from).collect();
    let name = parts.pop()?;
    if parts.pop_if(|folder| folder == ".appledouble").is_some() {
        parts.push(name);
        return Some(parts.join("/"));
    }
    let owner = name.strip_prefix("._").or(name.strip_suffix(".rsrc")).or(name.strip_suffix(".finf"))?;
    parts.push(owner.into());
    Some(parts.join("/"))
}

/// How many folders lie above a file in `folder`.
fn depth_inside(folder: &str) -> usize {
    folder.split('/').filter(|part| !part.is_empty()).count()
}

fn is_litter(folded: &str) -> bool {
    let litter = |part: &str| {
        part.starts_with("._")
            || matches!(part, "__macosx" | ".appledouble" | ".ds_store" | "thumbs.db" | "desktop.ini")
    };
    folded.split('/').any(litter)
}

/// Some tools leave ISO 9660's version on the names that they copy.
pub(crate) fn without_version(path: &str) -> &str {
    path.strip_suffix(";1").unwrap_or(path)
}

impl Tree {
    fn new(entries: BTreeMap<String, Entry>) -> Self {
        Self { entries: Arc::new(entries), ..Self::default() }
    }

    /// Joins side files to their owners and drops what file managers leave behind.
    pub(crate) fn from_stored(files: impl IntoIterator<Item = (String, Stored)>) -> Self {
        let entry = |path, stored| Entry {
            path,
            stored,
            side_file: None,
            twins: Vec::new(),
            file: OnceLock::new(),
            guard: None,
        };
        let plain = |(path, stored): (String, _)| (without_version(&path).to_owned(), stored);
        let mut entries = BTreeMap::<_, Entry>::new();
        for (path, stored) in files.into_iter().map(plain) {
            let mut twins = Vec::new();
            if let Some(hidden) = entries.remove(&fold(&path)) {
                twins = hidden.twins;
                twins.extend((hidden.path != path).then_some((hidden.path, hidden.stored)));
            }
            entries.insert(fold(&path), Entry { twins, ..entry(path, stored) });
        }
        let sides: Vec<_> =
            entries.keys().filter_map(|side| Some((side.clone(), owner_of_side_file(side)?))).collect();
        for (side, owner) in sides {
            // On a Mac volume, a name that ends in .rsrc is a file in its own right.
            if entries.get(&owner).is_some_and(|owner| !matches!(owner.stored, Stored::Hfs(..)))
                && let Some(side_entry) = entries.remove(&side)
                && let Some(owner) = entries.get_mut(&owner)
                && !side.ends_with(".finf")
            {
                owner.side_file = Some(side_entry.stored);
            }
        }
        entries.retain(|path, _| !is_litter(path));
        Self::new(entries)
    }

    /// The one folder at the root that holds every file, if there is one.
    pub(crate) fn wrapping_folder(&self) -> Option<&str> {
        let (folder, _) = self.entries.keys().next()?.split_once('/')?;
        let prefix = format!("{folder}/");
        self.entries.keys().all(|path| path.starts_with(&prefix)).then_some(folder)
    }

    /// What lies inside [`Self::wrapping_folder`].
    pub(crate) fn unwrapped(&self) -> Self {
        let inner = |path: &str| path.split_once('/').map_or(path, |(_, inner)| inner).to_owned();
        let entries = self.entries.iter().map(|(folded, entry)| {
            (inner(folded), Entry { path: inner(&entry.path), file: OnceLock::new(), ..entry.clone() })
        });
        Self::new(entries.collect())
    }

    pub(crate) fn moved_into(&self, folder: &str) -> Self {
        let entries = self.entries.values().map(|entry| {
            let path = format!("{folder}/{}", entry.path).trim_start_matches('/').to_owned();
            (fold(&path), Entry { path, file: OnceLock::new(), ..entry.clone() })
        });
        Self { volumes: self.moved_volumes("", folder), ..Self::new(entries.collect()) }
    }

    pub(crate) fn without(&self, paths: &BTreeSet<String>) -> Self {
        let mut entries = (*self.entries).clone();
        entries.retain(|_, entry| !paths.contains(&entry.path));
        Self::new(entries)
    }

    /// Adds the files that only `mac` has. One that both have gains the Mac's resource fork and type.
    pub(crate) fn with_mac_side(&self, mac: &Self) -> Self {
        let mut entries = (*self.entries).clone();
        for (path, theirs) in mac.entries.iter() {
            let ours = entries.entry(path.clone()).or_insert_with(|| theirs.clone());
            if ours.stored.open().size() == theirs.stored.open().size() {
                ours.side_file = Some(theirs.stored.clone());
            }
        }
        Self::new(entries)
    }

    /// This tree with the files of `top` laid over it.
    pub fn overlaid(&self, top: &Self) -> Self {
        let mut entries = (*self.entries).clone();
        entries.extend((*top.entries).clone());
        Self { volumes: [self.volumes(), top.volumes()].concat(), ..self.with_entries(entries) }
    }

    pub(crate) fn of_disc(self, disc: Disc) -> Self {
        Self { volumes: vec![Volume { folder: String::new(), disc }], ..self }
    }

    /// The disc images that its files come from, in the order of their names.
    pub fn volumes(&self) -> &[Volume] {
        &self.volumes
    }

    fn moved_volumes(&self, from: &str, to: &str) -> Vec<Volume> {
        let moved = |volume: &Volume| {
            let whole = format!("{}/", volume.folder);
            let inner = if from.is_empty() { Some(&*whole) } else { whole.strip_prefix(&format!("{from}/")) };
            let folder = inner.map_or(whole.clone(), |inner| format!("{to}/{inner}"));
            Volume { folder: folder.trim_matches('/').into(), disc: volume.disc.clone() }
        };
        self.volumes.iter().map(moved).collect()
    }

    fn with_entries(&self, entries: BTreeMap<String, Entry>) -> Self {
        Self { entries: Arc::new(entries), nearest_by_name: Arc::default(), ..self.clone() }
    }

    pub(crate) fn among(self, company: Company) -> Self {
        Self { company, ..self }
    }

    pub fn company(&self) -> Company {
        self.company
    }

    /// The same files, but only as far as `guard` allows. What is laid over them is not guarded.
    pub fn guarded(&self, guard: Arc<dyn Guard>) -> Self {
        let mut entries = (*self.entries).clone();
        entries.values_mut().for_each(|entry| entry.guard = Some((guard.clone(), entry.path.clone())));
        self.with_entries(entries)
    }

    /// Whether a guard leaves anything out of [`Self::list`].
    pub fn withholds_in(&self, folder: &str) -> bool {
        self.inside(folder).any(|entry| !entry.is_listed())
    }

    fn inside(&self, folder: &str) -> impl Iterator<Item = &Entry> {
        let mut prefix = fold(folder);
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let inside =
            self.entries.range(prefix.clone()..).take_while(move |(path, _)| path.starts_with(&prefix));
        inside.map(|(_, entry)| entry)
    }

    /// This tree with what lies in the folder `from` moved to the folder `to`.
    pub fn moved(&self, from: &str, to: &str) -> Self {
        let (mut entries, depth) = ((*self.entries).clone(), depth_inside(from));
        self.inside(from).for_each(|entry| drop(entries.remove(&fold(&entry.path))));
        entries.extend(self.inside(from).map(|entry| {
            let inner = entry.path.splitn(depth + 1, '/').last().unwrap_or_default();
            entry.at(format!("{to}/{inner}").trim_start_matches('/').into())
        }));
        let links_folder = if to.is_empty() { String::new() } else { format!("{to}/") };
        Self { links_folder, volumes: self.moved_volumes(from, to), ..self.with_entries(entries) }
    }

    /// For a place that cannot be listed, such as a web site: [`Self::get`] asks `fetch` for a path that
    /// the tree lacks. What it finds is in no listing.
    pub fn linking(self, fetch: impl Fn(&str) -> Option<Span> + Send + Sync + 'static) -> Self {
        Self { links: Some(Arc::new(Links::new(fetch))), ..self }
    }

    /// Whether each path that it lacks costs a request.
    pub fn is_remote(&self) -> bool {
        self.links.is_some()
    }

    /// A Mac file also answers to its name without the `.bin` of its wrapper.
    pub fn get(&self, path: &str) -> Option<&File> {
        let folded = fold(path);
        let listed = self.entries.get(&folded).or_else(|| {
            self.entries.get(&(folded + ".bin")).filter(|entry| mac::unwrap(&entry.stored.open()).is_some())
        });
        match listed {
            Some(entry) => entry.lent(),
            None => {
                let path = path.trim_start_matches('/');
                let found = self.links.as_ref()?.get(path.strip_prefix(&self.links_folder).unwrap_or(path));
                found.unwrap_or_else(|error| {
                    self.note_omission(error);
                    None
                })
            }
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.get(path).ok_or_else(|| Error::missing("no such file in the game").in_file(path))?.read()
    }

    /// In the order of their lower-case paths. Each is opened as it is reached; [`Self::paths`] opens none.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.entries.values().filter(|entry| entry.is_listed()).map(Entry::file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.values().filter(|entry| entry.is_listed()).map(|entry| entry.path.as_str())
    }

    /// The file of this name that lies nearest the root.
    pub fn find(&self, name: &str) -> Option<&File> {
        const MOST_MISSES: usize = 64;
        if let Some(path) = self.nearest_by_name.get_or_init(|| self.index_names()).get(&fold(name)) {
            return self.entries.get(path)?.lent();
        }
        if self.is_cut_short {
            let limit = limits::NEIGHBOUR_ENTRIES;
            self.note_omission(Error::too_large(format!(
                "a file was sought only among the nearest {limit} beside the game; open the game's own folder"
            )));
        }
        let names = &mut locked(&self.misses).names;
        names.extend((names.len() < MOST_MISSES).then(|| name.to_owned()));
        None
    }

    pub fn has_named(&self, name: &str) -> bool {
        self.nearest_by_name.get_or_init(|| self.index_names()).contains_key(&fold(name))
            || self.get(name).is_some()
    }

    /// The first names that [`Self::find`] has not found.
    pub fn lacked(&self) -> Vec<String> {
        let names = locked(&self.misses).names.clone();
        names.into_iter().filter(|name| !self.has_named(name)).collect()
    }

    fn note_omission(&self, error: Error) {
        let omissions = &mut locked(&self.misses).omissions;
        omissions.extend((!omissions.contains(&error)).then_some(error));
    }

    /// The bounds that have kept a file from being found since the last call.
    pub fn take_omissions(&self) -> Vec<Error> {
        std::mem::take(&mut locked(&self.misses).omissions)
    }

    /// The paths of files that cannot be reached, each with that of the different file which hides it.
    pub fn hidden_twins(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.values().flat_map(|entry| {
            let differs = |(_, twin): &&(_, Stored)| twin.open().read_all() != entry.stored.open().read_all();
            entry.twins.iter().filter(differs).map(|(path, _)| (path.as_str(), entry.path.as_str()))
        })
    }

    fn index_names(&self) -> BTreeMap<String, String> {
        let mut paths: Vec<_> = self.entries.keys().collect();
        paths.sort_by_cached_key(|path| path.matches('/').count());
        let mut nearest = BTreeMap::new();
        for path in paths {
            let name = path.rsplit_once('/').map_or(path.as_str(), |(_, name)| name);
            nearest.entry(name.to_owned()).or_insert_with(|| path.clone());
        }
        nearest
    }

    /// The names of the files and folders directly in `folder`, in the order of [`Self::files`].
    pub fn list(&self, folder: &str) -> Vec<&str> {
        let inside = self.inside(folder).filter(|entry| entry.is_listed());
        let depth = depth_inside(folder);
        let mut names: Vec<_> = inside.filter_map(|entry| entry.path.split('/').nth(depth)).collect();
        names.dedup_by_key(|name| fold(name));
        names
    }
}

/// Files are taken as they are. Of two with one path, the later is kept.
impl FromIterator<File> for Tree {
    fn from_iter<I: IntoIterator<Item = File>>(files: I) -> Self {
        let entries = files.into_iter().map(|file| {
            let (path, stored) = (file.path.clone(), Stored::Span(file.data.clone()));
            (
                fold(&path),
                Entry { path, stored, side_file: None, twins: Vec::new(), file: file.into(), guard: None },
            )
        });
        Self::new(entries.collect())
    }
}
