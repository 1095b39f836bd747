//! Work on all cores that comes out as if it were done in order.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::{Findings, Progress, Sink, threads};
use crate::{Error, Result, locked};

/// What the items of one batch may write before their turn.
const HELD_BYTES: usize = 32 << 20;
/// Enough that uneven items even out.
const ITEMS_A_THREAD: usize = 16;

/// A `check` or an `extract`, or one item of it.
#[derive(Default)]
pub struct Job<'a> {
    pub findings: Findings,
    /// `None` in a check.
    sink: Option<&'a dyn Sink>,
    /// A write that failed ends the job, even if the work takes it for a finding.
    refusal: Option<Error>,
}

impl<'a> Job<'a> {
    pub fn checking() -> Self {
        Self::default()
    }

    pub fn extracting(sink: &'a dyn Sink) -> Self {
        Self { sink: Some(sink), ..Self::default() }
    }

    pub fn is_extracting(&self) -> bool {
        self.sink.is_some()
    }

    /// Does nothing in a check.
    pub fn write(&mut self, path: &str, contents: &[u8]) -> Result<()> {
        let written = self.sink.map_or(Ok(()), |sink| sink.write(path, contents));
        written.inspect_err(|error| self.refusal = Some(error.clone()))
    }

    /// Does `work` for each item, on all cores. Findings, files and results come in the items' order, and the
    /// first failure ends it. Calls may nest.
    ///
    /// An item that writes too much before its turn is dropped and done again, so `work` must bear repeating.
    pub fn each<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T, &mut Job) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.in_batches(items.len(), threads::count(), &|index, job| work(&items[index], job), &|_| ())
    }

    /// As [`Self::each`], with every item a step of `progress`.
    pub fn each_step<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        progress: &dyn Progress,
        name: impl Fn(&T) -> String,
        work: impl Fn(&T, &mut Job) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        progress.add_work(items.len());
        let done = |index: usize| progress.step_done(&name(&items[index]));
        self.in_batches(items.len(), threads::count(), &|index, job| work(&items[index], job), &done)
    }

    fn in_batches<R: Send>(
        &mut self,
        length: usize,
        thread_count: usize,
        work: &(dyn Fn(usize, &mut Job) -> Result<R> + Sync),
        done: &dyn Fn(usize),
    ) -> Result<Vec<R>> {
        let run = |index: usize, sink: Option<&dyn Sink>| {
            let mut job = Job { sink, ..Job::default() };
            (work(index, &mut job), job.findings, job.refusal)
        };
        let (sink, mut results) = (self.sink, Vec::with_capacity(length));
        let widest = if thread_count > 1 { thread_count * ITEMS_A_THREAD } else { 1 };
        let mut width = thread_count;
        while results.len() < length {
            let (first, used) = (results.len(), AtomicUsize::new(0));
            // The first has its turn already.
            let run_early = |offset: usize| {
                let held = Held { files: Mutex::default(), used: &used, is_full: AtomicBool::new(false) };
                let outcome = run(first + offset, sink.map(|sink| if offset == 0 { sink } else { &held }));
                let files = held.files.into_inner().unwrap_or_else(PoisonError::into_inner);
                (!held.is_full.into_inner()).then_some((outcome, files))
            };
            let batch = match width.min(length - first) {
                1 => vec![run_early(0)],
                count => threads::map(count, &run_early),
            };
            // Items that write much go few at a time, and share the cores among their own parts.
            width = match used.into_inner() {
                used if used > HELD_BYTES => (width / 4).max(1),
                used if used > HELD_BYTES / 2 => width,
                _ => (width * 2).min(widest),
            };
            for (index, early) in (first..).zip(batch) {
                let ((result, findings, refusal), files) =
                    early.unwrap_or_else(|| (run(index, sink), Vec::new()));
                files.iter().try_for_each(|(path, contents)| self.write(path, contents))?;
                if let Some(refusal) = refusal {
                    return Err(self.refusal.insert(refusal).clone());
                }
                self.findings.merge(findings);
                results.push(result?);
                done(index);
            }
        }
        Ok(results)
    }
}

/// Keeps an item's files until its turn, since a sink settles clashes of names by their order.
struct Held<'a> {
    files: Mutex<Vec<(String, Vec<u8>)>>,
    /// By the whole batch.
    used: &'a AtomicUsize,
    is_full: AtomicBool,
}

impl Sink for Held<'_> {
    fn write(&self, path: &str, contents: &[u8]) -> Result<()> {
        let size = path.len() + contents.len();
        if self.used.fetch_add(size, Ordering::Relaxed) + size > HELD_BYTES {
            self.is_full.store(true, Ordering::Relaxed);
            return Err(Error::too_large("files that wait for their turn"));
        }
        locked(&self.files).push((path.into(), contents.into()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Refuses the path `full`.
    #[derive(Default)]
    struct Paths(Mutex<Vec<String>>);

    impl Sink for Paths {
        fn write(&self, path: &str, _: &[u8]) -> Result<()> {
            if path == "full" {
                return Err(Error::invalid("the disk is full"));
            }
            self.0.lock().unwrap().push(path.into());
            Ok(())
        }
    }

    #[test]
    fn all_comes_in_order_whatever_the_threads_and_sizes() {
        let large = vec![0; HELD_BYTES / 2];
        let names: Vec<_> =
            (0..50).flat_map(|item| (0..3).map(move |part| format!("{item}.{part}"))).collect();
        for thread_count in [1, 2, 7] {
            let sink = Paths::default();
            let mut job = Job::extracting(&sink);
            let work = |item: usize, job: &mut Job| {
                job.each(&[0, 1, 2], |part, job| {
                    job.findings.notes.push(format!("{item}.{part}"));
                    job.write(&format!("{item}.{part}"), if item % 20 == 5 { &large[..] } else { &[] })
                })?;
                Ok(item)
            };
            assert_eq!(job.in_batches(50, thread_count, &work, &|_| ()), Ok(Vec::from_iter(0..50)));
            assert_eq!(job.findings.notes, names);
            assert_eq!(*sink.0.lock().unwrap(), names);
        }
    }

    #[test]
    fn nothing_is_written_after_a_refusal_even_if_the_work_ignores_it() {
        for thread_count in [1, 4] {
            let sink = Paths::default();
            let work = |item: usize, job: &mut Job| Ok(job.write(["a", "b", "full", "d"][item], &[]).is_ok());
            let outcome = Job::extracting(&sink).in_batches(4, thread_count, &work, &|_| ());
            assert_eq!(outcome, Err(Error::invalid("the disk is full")));
            assert_eq!(*sink.0.lock().unwrap(), ["a", "b"]);
        }
    }
}
