//! Deletes half-written files when the process is told to stop.

use jplot::files::abandon_and;

/// Shells report a process that signal n ended as having exited with this plus n.
#[cfg(unix)]
const SIGNALLED: i32 = 128;

/// Must be called before any thread starts, because threads inherit the blocked signals.
///
/// After cleaning up, the process dies of the same signal. A shell's loop stops only then.
#[cfg(unix)]
pub fn clean_up_on_interrupt() {
    use nix::sys::signal::{SigSet, Signal, raise};

    let stops = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    if stops.thread_block().is_err() {
        return;
    }
    let watched: SigSet = stops.iter().filter(|&stop| !is_ignored(stop)).collect();
    std::thread::spawn(move || {
        if let Ok(signal) = watched.wait() {
            abandon_and(|| {
                // The others stay blocked, or one sent during the clean-up would end the process first.
                let unblocked = SigSet::from(signal).thread_unblock();
                let _ = unblocked.and_then(|()| raise(signal));
                // A container's first process survives the signal.
                std::process::exit(SIGNALLED + signal as i32);
            });
        }
    });
}

/// Whether the parent asked for `signal` to be ignored, as `nohup` does. It must be blocked.
#[cfg(unix)]
fn is_ignored(signal: nix::sys::signal::Signal) -> bool {
    use nix::sys::signal::SigHandler;

    // SAFETY: only the default action and "ignore" are set, so no code runs in a signal handler.
    // A process starts with one of those two, so the action returned is valid too.
    let swap_action = |action| unsafe { nix::sys::signal::signal(signal, action) };
    let was_ignored = matches!(swap_action(SigHandler::SigDfl), Ok(SigHandler::SigIgn));
    if was_ignored {
        let _ = swap_action(SigHandler::SigIgn);
    }
    was_ignored
}

#[cfg(not(unix))]
pub fn clean_up_on_interrupt() {
    /// Windows' own status for a process that Ctrl-C has ended.
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();
    // Without a handler the run is still right, so a failure to set one is no reason to stop.
    let _ = ctrlc::set_handler(|| abandon_and(|| std::process::exit(STATUS_CONTROL_C_EXIT)));
}
