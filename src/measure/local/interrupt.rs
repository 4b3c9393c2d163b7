//! Ctrl-C, SIGTERM and SIGHUP: one flag, and a way to wake whatever is waiting.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;
use crate::error::{Error, Result};
use crate::measure::executor::Stop;

/// 128 and SIGINT's number, as in a shell.
const EXIT_CODE: i32 = 130;
/// Wrappers such as `timeout` and `npm` deliver one Ctrl-C twice. No finger is this fast.
const SAME_KEYSTROKE: Duration = Duration::from_millis(100);

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITERS: Mutex<Vec<Waiter>> = Mutex::new(Vec::new());

struct Waiter {
    id: u64,
    wake: Box<dyn Fn() + Send>,
    /// What must not outlive a second Ctrl-C.
    group: Option<Group>,
}

/// While it lives, an interrupt wakes its owner.
pub struct Watch(u64);

impl Drop for Watch {
    fn drop(&mut self) {
        waiters().retain(|waiter| waiter.id != self.0);
    }
}

fn waiters() -> MutexGuard<'static, Vec<Waiter>> {
    WAITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::SeqCst)
}

pub fn check() -> Result<(), Stop> {
    if has_come() {
        return Err(Stop::Interrupted);
    }
    Ok(())
}

/// Calls `wake`, which must not block, on an interrupt, even one that has come already.
pub fn watch(group: Option<Group>, wake: impl Fn() + Send + 'static) -> Watch {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);

    let mut waiters = waiters();
    if has_come() {
        wake();
    }
    let wake = Box::new(wake);
    waiters.push(Waiter { id, wake, group });
    Watch(id)
}

/// Waits for work that blocks. An interrupt abandons it, and gives None.
pub fn unless_interrupted<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Option<T>> {
    let (sender, receiver) = mpsc::channel();
    let waker = sender.clone();
    let _watch = watch(None, move || drop(waker.send(None)));

    thread::Builder::new().spawn(move || drop(sender.send(Some(work()))))?;
    Ok(receiver.recv().ok().flatten())
}

/// Takes the signals over, for the rest of the process's life.
pub fn install() -> Result<()> {
    static OUTCOME: OnceLock<Result<()>> = OnceLock::new();

    let explain = |error| {
        Error::new(
            format!("Ctrl-C can't be caught ({error})"),
            "Check the limits on threads and open files.",
        )
    };
    OUTCOME.get_or_init(|| listen().map_err(explain)).clone()
}

fn on_signal(is_ctrl_c: bool) {
    static FIRST: OnceLock<Instant> = OnceLock::new();
    let since_first = FIRST.get_or_init(Instant::now).elapsed();
    HAS_COME.store(true, Ordering::SeqCst);

    let waiters = waiters();
    if is_ctrl_c && since_first > SAME_KEYSTROKE {
        let groups = waiters.iter().filter_map(|waiter| waiter.group);
        groups.for_each(Group::kill);
        std::process::exit(EXIT_CODE);
    }
    waiters.iter().for_each(|waiter| (waiter.wake)());
}

#[cfg(unix)]
fn listen() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let mut caught = vec![SIGINT, SIGTERM];
    if !is_under_nohup() {
        caught.push(SIGHUP);
    }

    // The flag is set in the handler itself, so it is up before git is seen to die of the signal.
    for signal in &caught {
        signal_hook::flag::register(*signal, Arc::clone(&HAS_COME))?;
    }

    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            on_signal(signal == SIGINT);
        }
    })?;
    Ok(())
}

/// Whether SIGHUP was set to be ignored, which a handler would undo.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));

    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        // SIGHUP is signal 1, and so the lowest bit.
        Some(ignored) => ignored & 1 == 1,
        // Only Linux tells. Elsewhere the sign is that `nohup` leaves no output on the terminal.
        None => !io::stdout().is_terminal() && !io::stderr().is_terminal(),
    }
}

#[cfg(not(unix))]
fn listen() -> io::Result<()> {
    ctrlc::set_handler(|| on_signal(true)).map_err(io::Error::other)
}
