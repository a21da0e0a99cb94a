//! Every format shows the same picture.

use crate::pictures::Picture;
use crate::scratch::Scratch;

#[test]
fn svg_is_small_and_plain_and_looks_like_the_png() {
    let cases = [
        ("curve", "", 30),
        ("contour", "--example rents", 75),
        ("surface", "--example rents --steps 501", 250),
        ("fit", r"--title '$\frac{1}{2m}\sqrt{x}$'", 75),
    ];
    for (panel, options, kilobytes) in cases {
        let scratch = Scratch::new();
        scratch.run(&format!("--show {panel} {options} -o a.png -o a.svg"));
        let svg = String::from_utf8(scratch.read("a.svg")).unwrap();
        let mut tags = svg
            .split('<')
            .filter_map(|tag| tag.split([' ', '>']).next())
            .filter(|tag| !tag.starts_with('/'));
        assert!(tags.all(|tag| {
            [
                "", "svg", "title", "desc", "defs", "path", "rect", "g", "use", "circle",
            ]
            .contains(&tag)
        }));
        assert!(svg.len() <= kilobytes * 1000, "{panel}");
        Picture::from_svg(svg.as_bytes(), 1600, 900).assert_like(
            &Picture::from_png(&scratch.read("a.png")),
            8,
            panel,
        );
    }
}

#[test]
fn a_gif_shows_the_numbered_frames() {
    let scratch = Scratch::new();
    scratch.run(
        "--show fit,contour --descend 0.1 --iterations 19 --size 800x450 -o a.gif -o step-{n}.png",
    );
    let frames = Picture::from_gif(&scratch.read("a.gif"));
    assert_eq!(frames.len(), 20);
    for (number, frame) in frames.iter().enumerate() {
        frame.assert_like(
            &Picture::from_png(&scratch.read(&format!("step-{number:02}.png"))),
            8,
            "frame",
        );
    }
}

#[test]
fn without_a_descent_frames_reveal_the_marks() {
    let scratch = Scratch::new();
    scratch.run("--mark 0,0.5 -o {n}.svg -o all.svg");
    let sizes = ["0.svg", "1.svg", "2.svg"].map(|name| scratch.read(name).len());
    assert!(sizes.is_sorted_by(|a, b| a < b) && scratch.read("2.svg") == scratch.read("all.svg"));
}

#[test]
fn bytes_do_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    scratch.write(
        "a.csv",
        (0..40_000)
            .map(|row| format!("{},{}\n", row % 97, row % 97 + row % 13))
            .collect::<String>(),
    );
    let files = |threads: &str| {
        let command = "a.csv --loss huber --descend auto --iterations 3 -o b.png -o b.svg -o b.pdf -o b.gif -o b.csv";
        scratch
            .command(command)
            .env("RAYON_NUM_THREADS", threads)
            .unwrap();
        scratch.files()
    };
    assert!(files("1") == files("5"));
}

#[test]
fn typed_text_stays_text() {
    let svg = Scratch::new().run("--title '</title><script>a & b' -o - --format svg");
    assert!(svg.contains("&lt;/title&gt;&lt;script&gt;a &amp; b") && !svg.contains("<script"));
}

#[test]
fn a_missing_glyph_is_reported() {
    let output = Scratch::new().command("--title 損失 -o a.pdf").unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("'失損': name one that does with --font")
    );
}
