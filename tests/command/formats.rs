//! Every format shows the same picture.

use lopdf::{Dictionary, Document, Object};

use crate::pictures::{Picture, pdf_text};
use crate::scratch::Scratch;

const PLAIN_TAGS: [&str; 9] = [
    "svg", "title", "desc", "defs", "path", "rect", "g", "use", "circle",
];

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
        for tag in svg.split('<').skip(1) {
            let name = tag
                .trim_start_matches('/')
                .split([' ', '>'])
                .next()
                .unwrap();
            assert!(PLAIN_TAGS.contains(&name), "{name}");
        }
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
fn without_a_descent_each_frame_reveals_the_next_mark() {
    const MARK: u32 = 0xff00ff;
    let scratch = Scratch::new();
    scratch.run("--mark 0,2 --colors black,#ff00ff -o {n}.png -o {n}.pdf -o all.png");
    // The marks lie on either side of the minimum, which is in the middle.
    let expected = [[false, false], [true, false], [true, true]];
    for (frame, expected) in expected.into_iter().enumerate() {
        let picture = Picture::from_png(&scratch.read(&format!("{frame}.png")));
        let columns = picture.columns_of(MARK);
        let is_left = columns.iter().any(|&column| column < picture.width / 2);
        let is_right = columns.iter().any(|&column| column > picture.width / 2);
        assert_eq!([is_left, is_right], expected, "frame {frame}");
        let text = pdf_text(&scratch.read(&format!("{frame}.pdf")));
        let labels = ["J(0)=2.33", "J(2)=2.33"];
        assert_eq!(labels.map(|label| text.contains(label)), expected, "{text}");
    }
    assert!(scratch.read("2.png") == scratch.read("all.png"));
}

/// The name of each font on the first page, every one of which must be embedded.
fn embedded_fonts(document: &Document) -> Vec<String> {
    let fonts = document.get_page_fonts(document.get_pages()[&1]).unwrap();
    let mut names = Vec::new();
    for font in fonts.values() {
        let descendants = font.get_deref(b"DescendantFonts", document).unwrap();
        let descendant = dictionary(document, &descendants.as_array().unwrap()[0]);
        let descriptor = dictionary(document, descendant.get(b"FontDescriptor").unwrap());
        let file = descriptor.get_deref(b"FontFile2", document).unwrap();
        let file = file.as_stream().unwrap().decompressed_content().unwrap();
        assert!(skrifa::FontRef::new(&file).is_ok());
        let name = font.get(b"BaseFont").unwrap().as_name().unwrap();
        // A subset's name follows a tag and a plus sign.
        let (_, name) = str::from_utf8(name).unwrap().split_once('+').unwrap();
        names.push(name.to_owned());
    }
    names.sort();
    names
}

fn dictionary<'a>(document: &'a Document, object: &'a Object) -> &'a Dictionary {
    document.dereference(object).unwrap().1.as_dict().unwrap()
}

#[test]
fn a_pdf_is_one_page_of_its_size_with_its_fonts_and_text() {
    let scratch = Scratch::new();
    scratch.run("--size 5x3in --title 'Größe $x^2$' -o a.pdf");
    let document = Document::load_mem(&scratch.read("a.pdf")).unwrap();
    let pages = document.get_pages();
    assert_eq!((document.version.as_str(), pages.len()), ("1.5", 1));
    let page = document.get_dictionary(pages[&1]).unwrap();
    let corners = page.get(b"MediaBox").unwrap().as_array().unwrap();
    let corners: Vec<f32> = corners
        .iter()
        .map(|side| side.as_float().unwrap())
        .collect();
    assert_eq!(corners, [0.0, 0.0, 360.0, 216.0]);
    assert_eq!(
        embedded_fonts(&document),
        ["FiraSans-Italic", "FiraSans-Regular"]
    );
    let text = pdf_text(&scratch.read("a.pdf"));
    for words in ["Größex2", "globalminimum", "J(0.5)=0.58"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_serif_pdf_holds_only_computer_modern() {
    let scratch = Scratch::new();
    scratch.run("--example rents --lang fr --font serif --title 'Цена, coût' -o a.pdf");
    let fonts = embedded_fonts(&Document::load_mem(&scratch.read("a.pdf")).unwrap());
    assert_eq!(fonts, ["JplotRoman", "KaTeX_Math-Italic"]);
}

#[test]
fn the_users_colours_are_drawn_exactly() {
    let scratch = Scratch::new();
    scratch.run("--colors '#003359,rgb(196, 7, 27)' --size 800x450 -o a.png");
    let picture = Picture::from_png(&scratch.read("a.png"));
    for color in [0x003359, 0xc4071b] {
        assert!(picture.columns_of(color).len() > 50, "{color:x}");
    }
    assert!(scratch.refusal("--colors navy,bleu", 2).contains("'bleu'"));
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
