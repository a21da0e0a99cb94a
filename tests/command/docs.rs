//! Every command in the manual runs, and every option is in the manual.

use std::path::Path;

use crate::scratch::{Scratch, project};

/// The text of each fenced block in a language.
fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| Some(block.strip_prefix(language)?.to_owned()))
        .collect()
}

/// The arguments of each jplot command on a page.
pub fn commands(page: &Path) -> Vec<String> {
    let script = blocks(page, "sh").concat().replace("\\\n", " ");
    let arguments = |line: &str| {
        ["jplot ", "cargo run --release -- "]
            .iter()
            .find_map(|start| line.strip_prefix(start).map(str::to_owned))
    };
    script
        .lines()
        .filter_map(arguments)
        .map(|line| line.split(" > ").next().unwrap().to_owned())
        .collect()
}

#[test]
fn every_command_runs() {
    let pages = project("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([project("README.md")]);
    let mut count = 0;
    for page in pages.filter(|page| page.is_file() && !page.ends_with("gallery.md")) {
        let scratch = Scratch::new();
        scratch.copy_assets();
        scratch.write("figures.toml", blocks(&page, "toml").concat());
        for command in commands(&page) {
            scratch.run(&command);
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} commands were found");
}

#[test]
fn every_option_is_described() {
    let (help, page) = (
        Scratch::new().run("--help"),
        std::fs::read_to_string(project("docs/options.md")).unwrap(),
    );
    let options: Vec<&str> = help
        .split([' ', '\n', ',', '`'])
        .filter(|word| word.starts_with("--"))
        .collect();
    assert!(options.len() > 40);
    for option in options
        .into_iter()
        .filter(|option| !["--help", "--version"].contains(&option.trim_end_matches(['\'', ')'])))
    {
        assert!(
            page.contains(&format!("`{option}")),
            "{option} is not in docs/options.md"
        );
    }
}

#[test]
fn the_help_names_every_choice() {
    use jplot::request::{Choice, Format, Locale, Panel, Rule};

    fn names<T: Choice>() -> impl Iterator<Item = &'static str> {
        T::ALL.iter().map(|value| value.name())
    }
    let help = Scratch::new().run("--help");
    let words: Vec<&str> = help
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .collect();
    let choices = names::<Format>()
        .chain(names::<Locale>())
        .chain(names::<Panel>())
        .chain(names::<Rule>());
    for name in choices {
        assert!(words.contains(&name), "--help lacks {name}");
    }
}
