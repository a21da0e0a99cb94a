//! Bad input is refused by name, and no file comes to harm.

use crate::scratch::Scratch;

#[test]
fn wrong_options_are_named() {
    let scratch = Scratch::new();
    let cases = [
        "--range 2:1",
        "--range 0:inf",
        "--steps 1",
        "--range 0:1 --range 0:1 --steps 9000",
        "--fix theta7=1",
        "--show contour --mark 1,2,3",
        "--ridge -1",
        "--loss huber:0",
        "--descend 0",
        "--iterations 5",
        "--size 90000x9",
        "--font-size 150",
        "--show curve,contour",
        "--show history",
        "-o a.bmp",
        r"--title '$\frac{1$'",
        "--function a+",
    ];
    for arguments in cases {
        let option = arguments
            .split(' ')
            .rfind(|word| word.starts_with('-') && word.contains(char::is_alphabetic))
            .unwrap();
        assert!(
            scratch.refusal(arguments, 2).contains(option),
            "{arguments}"
        );
    }
}

#[test]
fn faults_in_data_name_the_file_line_and_column() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "size,price\n1,2\n2,6O\n3,7\n");
    assert!(
        scratch
            .refusal("a.csv", 1)
            .contains("a.csv, line 3: '6O' in column 'price'")
    );
    assert!(scratch.refusal("a.csv -x sise", 1).contains("size, price"));
    assert!(scratch.refusal("missing.csv", 1).contains("missing.csv"));
}

#[test]
fn the_data_is_never_overwritten_under_any_name() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "1,2\n2,5\n");
    std::fs::hard_link(scratch.path("a.csv"), scratch.path("link.csv")).unwrap();
    for name in ["./a.csv", "new/../a.csv", "link.csv"] {
        assert!(
            scratch
                .refusal(&format!("a.csv -o {name}"), 2)
                .contains("overwrite")
        );
    }
}

#[test]
fn one_bad_output_leaves_the_others_untouched() {
    let scratch = Scratch::new();
    scratch.write("old.svg", "precious");
    scratch.write("folder.png/inside", "");
    assert!(
        scratch
            .refusal("-o old.svg -o folder.png", 1)
            .contains("folder.png")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_jplot"));
    assert!(
        command
            .args(["-o", "-", "--format", "svg"])
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_failed_rename_puts_back_the_earlier_outputs() {
    let scratch = Scratch::new();
    scratch.write("old.svg", "precious");
    let too_long = "n".repeat(300);
    let message = scratch.refusal(&format!("-o old.svg -o fresh.svg -o new/{too_long}.svg"), 1);
    assert!(message.contains(&too_long) && !message.contains(".jplot"));
    assert!(!scratch.path("new").exists());
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("slides/target.svg", scratch.path("link.svg")).unwrap();
    scratch.run("-o link.svg");
    assert!(scratch.path("link.svg").is_symlink());
    assert!(scratch.read("slides/target.svg").starts_with(b"<svg"));
}

/// Starts a long series through `sh`, sends it `signals` once a frame is staged, and returns the one that ended it.
#[cfg(unix)]
fn fatal_signal(shell_setup: &str, signals: &[&str]) -> Option<i32> {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let scratch = Scratch::new();
    let series = "--descend 0.0001 --iterations 999 --frames 1000 --dpi 400 -o k/{n}.png";
    let mut run = Command::new("sh")
        .current_dir(scratch.path(""))
        .args(["-c", &format!("{shell_setup} exec \"$0\" {series}")])
        .arg(env!("CARGO_BIN_EXE_jplot"))
        .spawn()
        .unwrap();
    while scratch.path("").read_dir().unwrap().next().is_none() {
        assert!(
            run.try_wait().unwrap().is_none(),
            "the run ended before it staged a frame"
        );
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    for signal in signals {
        let kill = format!("kill -{signal} {}", run.id());
        let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(status.success());
    }
    let status = run.wait().unwrap();
    assert!(scratch.files().is_empty());
    status.signal()
}

#[cfg(unix)]
#[test]
fn an_interrupted_series_leaves_no_file_and_dies_of_the_signal() {
    // Tests that run in the background inherit an ignored SIGINT, and so end by SIGTERM.
    let shell = std::process::Command::new("sh")
        .args(["-c", "kill -INT $$"])
        .status();
    let expected = if shell.unwrap().success() { 15 } else { 2 };
    assert_eq!(fatal_signal("", &["INT", "TERM"]), Some(expected));
    assert_eq!(fatal_signal("", &["TERM"]), Some(15));
}

#[cfg(unix)]
#[test]
fn an_ignored_signal_stays_ignored() {
    let fatal = fatal_signal("trap '' HUP INT;", &["HUP", "INT", "TERM"]);
    assert_eq!(fatal, Some(15));
}

#[test]
fn limits_hold_together() {
    let scratch = Scratch::new();
    let cases = [
        (
            "--example rents --steps 4001 --ridge 1,2,3 -o a.csv",
            "--steps",
        ),
        (
            "--descend 0.001 --iterations 999 --frames 1000 --size 8000x4500 -o a.gif",
            "--frames",
        ),
        (
            "--example rents --steps 4001 --ridge 1,2,3,4,5,6 --show fit,contour,surface",
            "--show",
        ),
        (
            "--descend 0.1 --frames 2 --size 16000x16000 -o a.gif",
            "--size",
        ),
        (
            "--optimizer line-search --example rents --iterations 100000000 --loss huber",
            "--iterations can be at most",
        ),
        ("--example houses --degree 9", "--degree"),
    ];
    for (arguments, option) in cases {
        assert!(
            scratch.refusal(arguments, 2).contains(option),
            "{arguments}"
        );
    }
}

#[test]
fn an_option_that_changes_nothing_is_named() {
    let warnings = |arguments: &str| {
        String::from_utf8(Scratch::new().command(arguments).unwrap().stderr).unwrap()
    };
    for idle in [
        "--view 30,30",
        "--levels 5",
        "--equal",
        "--seed 3",
        "--frames 9",
        "--dpi 300",
        "--decimal comma",
    ] {
        let option = idle.split(' ').next().unwrap();
        assert!(
            warnings(&format!("{idle} -o a.svg")).contains(option),
            "{idle}"
        );
    }
    assert_eq!(
        warnings("--example rents --show surface --view 30,30 --levels 5 -o a.svg"),
        ""
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_cannot_print_replaces_no_file() {
    let scratch = Scratch::new();
    scratch.write("old.svg", "precious");
    scratch.write("figures.toml", "[[figure]]\noutput = 'old.svg'\n");
    let before = scratch.files();
    for arguments in [
        "-o old.svg",
        "-o old.svg -o - --format csv",
        "build figures.toml",
    ] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_jplot"))
            .current_dir(scratch.path(""))
            .args(arguments.split(' '))
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("standard output"), "{message}");
        assert!(!output.status.success() && scratch.files() == before);
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_a_viewer_locks_is_named_and_nothing_changes() {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    let scratch = Scratch::new();
    scratch.write("open.pdf", "precious");
    let mut options = std::fs::File::options();
    let locking = options.read(true).share_mode(FILE_SHARE_READ);
    let viewer = locking.open(scratch.path("open.pdf")).unwrap();
    let message = scratch.refusal("-o open.pdf -o new.svg", 1);
    assert!(message.contains("open.pdf: another program"), "{message}");
    drop(viewer);
    scratch.run("-o open.pdf");
}

#[test]
fn names_that_differ_only_in_case_are_one_file() {
    let message = Scratch::new().refusal("-o Cost.svg -o cost.svg", 2);
    assert!(message.contains("named twice"), "{message}");
}
