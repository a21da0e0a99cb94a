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
