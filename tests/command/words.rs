//! The words on a figure, read back from its PDF.

use crate::pictures::pdf_text;
use crate::scratch::Scratch;

const HEADERLESS: &str = "1,7,2\n2,3,5\n3,8,5\n4,1,9\n5,4,9\n";

/// Spaces count for nothing, in the figure or in what is looked for.
#[track_caller]
fn assert_words(scratch: &Scratch, arguments: &str, present: &[&str], absent: &[&str]) {
    scratch.run(&format!("{arguments} -o a.pdf -o a.svg"));
    let text = pdf_text(&scratch.read("a.pdf"));
    let svg = String::from_utf8(scratch.read("a.svg")).unwrap();
    let description = &svg[svg.find("<desc>").unwrap()..svg.find("</desc>").unwrap()];
    let description: String = description.split_whitespace().collect();
    for words in present {
        assert!(
            text.contains(&words.replace(' ', "")),
            "no '{words}' in {text}"
        );
    }
    for words in absent {
        for text in [&text, &description] {
            assert!(
                !text.contains(&words.replace(' ', "")),
                "'{words}' in {text}"
            );
        }
    }
}

#[test]
fn a_language_changes_the_words_and_the_decimal_mark() {
    assert_words(
        &Scratch::new(),
        "--lang de --descend 0.05,0.6",
        &["Kostenfunktion", "Minimum", "−0,5", "α = 0,6", "divergiert"],
        &["Cost", "minimum", "diverges", "0.5", "0.6"],
    );
}

#[test]
fn a_file_overrides_phrases_and_is_blamed_by_line() {
    let scratch = Scratch::new();
    scratch.write(
        "it.toml",
        "decimal_mark = ','\ncost_function = 'Costo {cost}'",
    );
    let present = ["Costo J(θ₁)", "global minimum", "J(0,5) = 0,58"];
    assert_words(&scratch, "--lang it.toml", &present, &["Cost function"]);
    scratch.write("it.toml", "\nglobal_minimun = 'minimo'");
    let message = scratch.refusal("--lang it.toml", 1);
    assert!(
        message.contains("line 2") && message.contains("'global_minimum'"),
        "{message}"
    );
}

#[test]
fn columns_and_symbols_take_the_users_names() {
    let scratch = Scratch::new();
    scratch.write("a.csv", HEADERLESS);
    let figure = "a.csv -x 2 --show fit,contour --descend 0.01";
    assert_words(
        &scratch,
        figure,
        &["x (column 2)", "y (column 3)"],
        &["θ₁ (column"],
    );
    let renames = r"--rename J=RSS --rename 'alpha=$\eta$' --rename 2=Size --rename 3=Price --rename theta0=b --rename 1=unused";
    assert_words(
        &scratch,
        &format!("{figure} {renames}"),
        &[
            "RSS(b, θ₁)",
            "η = 0.01",
            "θ₁ (Size)",
            "Price",
            "h(Size) = b + θ₁ · Size",
        ],
        &["column", "α", "J", "θ₀", "unused"],
    );
    assert!(scratch.refusal("--rename theta7=a", 2).contains("theta1"));
    assert!(
        scratch
            .refusal(r"--rename 'J=$\frac{$'", 2)
            .contains("--rename")
    );
}

#[test]
fn a_columns_name_is_never_maths_nor_in_double_brackets() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "area (m²),$a_b$\n1,2\n2,5\n3,5\n");
    let present = ["θ₁: area (m²)", "$a_b$"];
    assert_words(&scratch, "a.csv --show fit,contour", &present, &["))"]);
}

#[test]
fn a_note_is_drawn_and_must_fit_the_sweep() {
    let scratch = Scratch::new();
    assert_words(
        &scratch,
        "--note '-0.25:ratio 1:2' --labels none",
        &["ratio 1:2"],
        &["minimum"],
    );
    assert!(scratch.refusal("--note 1,2:here", 2).contains("--note"));
}

#[test]
fn homework_gives_no_value_away() {
    assert_words(
        &Scratch::new(),
        "--show fit,curve,history --mark 0.5 --descend 0.6 --labels names",
        &["minimum", "α = 0.6", "A"],
        &["0.58", "diverges", "J =", "θ₁ = 1", "θ₀ = 0", ") = 0"],
    );
}

#[test]
fn a_paths_name_has_only_what_tells_it_from_the_others() {
    let scratch = Scratch::new();
    scratch.run("--descend 0.05 --optimizer gd,adam -o a.pdf");
    let text = pdf_text(&scratch.read("a.pdf"));
    assert!(text.contains("GD") && text.contains("Adam"), "{text}");
    assert_eq!(text.matches("α=0.05").count(), 1, "{text}");
}

#[test]
fn a_fit_is_titled_with_its_hypothesis() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "x,y\n1,2\n2,5\n3,5\n4,9\n5,7\n6,12\n7,11\n");
    for (options, title) in [
        ("--degree 2", "h(x) = θ₀ + θ₁x + θ₂x²"),
        ("--degree 5", "h(x) = θ₀ + θ₁x + … + θ₅x⁵"),
        ("--degree 1,2", "Polynomial fits"),
        (
            "--model '1.5*a*x + b' --rename a=mass --lang de",
            "h(x) = 1,5",
        ),
    ] {
        assert_words(
            &scratch,
            &format!("a.csv --show fit {options}"),
            &[title],
            &[],
        );
    }
}

#[test]
fn a_fit_alone_says_why_there_is_no_best() {
    let separable = "--points '1,0 2,0 3,1 4,1' --loss logistic --show fit";
    assert_words(
        &Scratch::new(),
        separable,
        &["the classes are separable"],
        &["best"],
    );
}

#[test]
fn rounding_noise_is_not_printed_and_a_small_value_is() {
    let scratch = Scratch::new();
    for panels in ["fit", "contour"] {
        let perfect = format!("--points '0.1,0.07 0.2,0.14 0.7,0.49 1.3,0.91' --show {panels}");
        assert_words(&scratch, &perfect, &["J(0, 0.7)"], &["10⁻"]);
    }
    let tiny = "--function '(a-1)^2 + 3e-20' --range a=0:2";
    assert_words(&scratch, tiny, &["3×10⁻²⁰"], &[]);
}
