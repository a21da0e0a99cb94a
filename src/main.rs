//! The `jplot` command.

mod cli;

use std::process::ExitCode;

/// The main thread's stack on Linux and macOS.
const STACK: usize = 8 << 20;

fn main() -> ExitCode {
    if !cfg!(windows) {
        return cli::run();
    }
    // Windows gives the main thread an eighth of that stack. MinGW also gives it a wider x87
    // precision than other threads, so a result would depend on which thread computed it.
    let thread = std::thread::Builder::new().stack_size(STACK);
    let running = thread.spawn(cli::run).expect("a first thread can start");
    running
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
