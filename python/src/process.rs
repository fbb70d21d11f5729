//! Runs the library's work for Python. Each call works on a thread of its own, while the caller's thread waits
//! without the GIL and watches for signals.
//!
//! A forked child has none of its parent's threads. So it leaves the parent's thread pool and renderers
//! alone, and refuses all work if a call was under way, whose locks it would wait on for ever.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use hyperslice::{Backend, Error, Headless, Progress, Result, Warning};
use parking_lot::{Mutex, MutexGuard};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::exception;

/// How often a waiting thread looks for a reason to stop.
const TICK: Duration = Duration::from_millis(20);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
const MEND: &str = "start processes with multiprocessing's `spawn` or `forkserver` method";

#[derive(Default)]
pub struct Process {
    id: u32,
    calls: AtomicUsize,
    /// One for each backend, made when it is first needed.
    renderers: [Mutex<Option<Headless>>; 3],
    has_used_drivers: AtomicBool,
    inherited: Option<Inherited>,
    /// The thread that is closing the interpreter.
    closer: OnceLock<ThreadId>,
}

/// What a forked child has of a parent that had done some work.
#[derive(Clone, Copy, Default)]
struct Inherited {
    drivers: bool,
    calls: bool,
}

impl Process {
    /// The GIL keeps this from being under way at a fork.
    fn current(_: Python) -> &'static Self {
        static CURRENT: Mutex<Option<&'static Process>> = Mutex::new(None);
        let (mut current, id) = (CURRENT.lock(), std::process::id());
        if let Some(process) = current.filter(|process| process.id == id) {
            return process;
        }
        let inherited = current.map(|parent| {
            let earlier = parent.inherited.unwrap_or_default();
            Inherited {
                drivers: earlier.drivers || parent.has_used_drivers.load(SeqCst),
                calls: earlier.calls || parent.calls.load(SeqCst) > 0,
            }
        });
        current.insert(Box::leak(Box::new(Self { id, inherited, ..Self::default() })))
    }

    /// Lends the process's renderer, for which other threads then wait. Adds its warnings to `warnings`.
    pub fn render<T>(
        &self,
        backend: Backend,
        warnings: &mut Vec<Warning>,
        work: impl FnOnce(&mut Headless) -> Result<T>,
    ) -> Result<T> {
        let backend = match (backend, self.inherited.is_some_and(|parent| parent.drivers)) {
            (Backend::Gpu, true) => {
                let fault = format!("a graphics driver does not survive a fork; {MEND}");
                return Err(Error::Unsupported(fault.into()));
            }
            (_, true) => Backend::Cpu,
            (backend, false) => backend,
        };
        self.has_used_drivers.fetch_or(backend != Backend::Cpu, SeqCst);
        let mut slot = lock(&self.renderers[backend as usize])?;
        // After a panic or the loss of its device, the next call makes another.
        let mut headless = slot.take().map_or_else(|| Headless::new(backend), Ok)?;
        let result = work(&mut headless);
        warnings.append(&mut headless.take_warnings());
        *slot = Some(headless).filter(|_| !matches!(result, Err(Error::Device(_))));
        result
    }

    fn is_closed_to_this_thread(&self) -> bool {
        self.closer.get().is_some_and(|&closer| closer != thread::current().id())
    }

    fn work<T: Send>(&self, progress: &Progress, work: impl FnOnce(&Self) -> Result<T> + Send) -> Result<T> {
        let watched = || progress.watch(|| work(self));
        if self.inherited.is_none() {
            return watched();
        }
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        pool.map_err(std::io::Error::other)?.install(watched)
    }

    /// `None` once the work is done, or else the exception of a signal's handler.
    fn wait(&self, working: mpsc::Receiver<()>) -> Option<PyErr> {
        while working.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if self.is_closed_to_this_thread() {
                return Some(exception(Error::Cancelled));
            }
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                return Some(raised);
            }
        }
        None
    }
}

/// Does work without the GIL. A signal whose handler raises cancels it, and a panic is an exception.
pub fn run<T: Send>(py: Python, work: impl FnOnce(&Process) -> Result<T> + Send) -> PyResult<T> {
    let (process, progress) = (Process::current(py), &Progress::default());
    if process.inherited.is_some_and(|parent| parent.calls) {
        let fault = format!("this process was forked while another thread was inside hyperslice; {MEND}");
        return Err(PyRuntimeError::new_err(fault));
    }
    if process.is_closed_to_this_thread() {
        return Err(exception(Error::Cancelled));
    }
    process.calls.fetch_add(1, SeqCst);
    py.detach(|| {
        let result = thread::scope(|scope| {
            let (at_work, working) = mpsc::channel();
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _until_done = at_work;
                process.work(progress, work)
            })?;
            let raised = process.wait(working).inspect(|_| progress.cancel());
            match (raised, worker.join()) {
                (Some(raised), _) => Err(raised),
                (None, Ok(result)) => result.map_err(exception),
                (None, Err(panic)) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let text = text.or(panic.downcast_ref().copied()).unwrap_or_default();
                    Err(PyRuntimeError::new_err(format!("a bug in hyperslice: {text}")))
                }
            }
        });
        process.calls.fetch_sub(1, SeqCst);
        result
    })
}

/// Waits for a lock, inside [`run`], until the call is cancelled.
pub fn lock<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    loop {
        if let Some(guard) = mutex.try_lock_for(TICK) {
            return Ok(guard);
        }
        Progress::check()?;
    }
}

/// Ends the calls of daemon threads, which must not be inside a driver while the process unloads it.
#[pyfunction]
pub fn close(py: Python) {
    let process = Process::current(py);
    process.closer.get_or_init(|| thread::current().id());
    py.detach(|| {
        while process.calls.load(SeqCst) > 0 {
            thread::sleep(TICK);
        }
    });
}
