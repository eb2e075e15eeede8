use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use regex::Regex;
use serde_json::Value;

use crate::support::{FAILS, Folder, blocks};

#[test]
fn every_documented_command_line_is_understood() {
    let folder = Folder::new();
    let pages = [
        "../README",
        "guide/tutorial",
        "guide/check-a-client",
        "guide/programs",
        "guide/drivers",
        "guide/browser",
        "guide/serve",
        "guide/ci",
        "guide/audit",
        "guide/diff",
        "guide/scenarios",
    ];
    let scripts = pages.iter().flat_map(|page| blocks(page, "sh")).collect::<String>();
    let scripts = scripts.replace("\\\n", "");
    let commands: Vec<_> =
        scripts.lines().filter_map(|line| line.strip_prefix("daemon-conformance ")).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let arguments = command.split(['>', '#']).next().unwrap();
        folder.execute(&format!("{arguments} --help")).exits(0);
    }
}

#[test]
fn every_option_is_documented() {
    for (command, page) in [
        ("run", "guide/check-a-client"),
        ("serve", "guide/serve"),
        ("explore", "guide/scenarios"),
        ("audit", "guide/audit"),
    ] {
        let page = std::fs::read_to_string(format!("docs/{page}.md")).unwrap();
        let help = Folder::new().execute(&format!("{command} -h")).exits(0).text;
        for option in help.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(option == "--help" || page.contains(&format!("`{option}")), "{option}");
        }
    }
}

#[test]
fn the_documented_json_report_has_the_fields_of_a_real_one() {
    let folder = Folder::with(&[("a", FAILS)]);
    folder.run("").exits(1);
    let fields = |report: Value| {
        [&report, &report["cases"][0]]
            .map(|map| Vec::from_iter(map.as_object().unwrap().keys().cloned()))
    };
    assert_eq!(
        fields(blocks("reference/reports", "json")[0].parse().unwrap()),
        fields(folder.json("r.json"))
    );
}

#[test]
fn the_documented_scenarios_pass() {
    let folder = Folder::new();
    let examples = ["../README", "guide/scenarios", "reference/scenarios"]
        .map(|page| blocks(page, "yaml"))
        .concat();
    for (number, example) in examples.iter().enumerate() {
        let stem = if example.starts_with("clauses:") { "clauses" } else { &number.to_string() };
        folder.write(&format!("s/{stem}.yaml"), example);
    }
    folder.run("--strict").exits(0);
    assert_eq!(folder.outcomes(), ["pass"; 16]);
}

#[test]
fn the_documented_known_failures_name_real_cases() {
    let folder = Folder::new();
    folder.write("b.yaml", &blocks("guide/ci", "yaml")[0]);
    folder.execute("run connected/type --baseline b.yaml").exits(0);
}

#[test]
fn the_documented_test_target_is_the_examples() {
    let example =
        std::fs::read_to_string("harness/examples/rust-transport/tests/conformance.rs").unwrap();
    assert_eq!(blocks("guide/check-a-client", "rust"), [example]);
}

#[test]
fn the_reference_driver_holds_the_documented_conversation() {
    let folder = Folder::new();
    let mut driver =
        folder.command("driver").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut requests = driver.stdin.take().unwrap();
    let mut replies = BufReader::new(driver.stdout.take().unwrap()).lines();
    for line in blocks("guide/drivers", "text")[0].lines() {
        match line.split_once(' ').unwrap() {
            (">", request) => writeln!(requests, "{request}").unwrap(),
            (_, reply) => assert_eq!(
                replies.next().unwrap().unwrap().parse::<Value>().unwrap(),
                reply.parse::<Value>().unwrap()
            ),
        }
    }
    drop(requests);
    assert!(driver.wait().unwrap().success());
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        for (file, anchor) in links(&page) {
            let found = file.exists() && (anchor.is_empty() || anchors(&file).contains(&anchor));
            broken.extend((!found).then(|| format!("{page:?} links to {file:?} #{anchor}")));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_links_to_every_page() {
    let linked = Vec::from_iter(links(Path::new("README.md")).into_iter().map(|(file, _)| file));
    let missing = pages().filter(|page| page.starts_with("docs") && !linked.contains(page));
    assert_eq!(Vec::from_iter(missing), [] as [PathBuf; 0]);
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let folders = ["docs", "docs/guide", "docs/reference", "docs/contributing"].into_iter();
    let entries = folders.flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let files = entries.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md")).chain(["README.md".into()])
}

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The file and the anchor of each relative link.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let (link, prose) = (Regex::new(r"\]\(([^):#]*)#?([^):]*)\)").unwrap(), prose(page));
    let links = link.captures_iter(&prose).map(|found| match found.extract().1 {
        ["", anchor] => (page.into(), anchor.into()),
        [file, anchor] => (page.with_file_name(file), anchor.into()),
    });
    links.collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let prose = prose(page);
    let headings = prose.lines().filter(|line| line.starts_with('#'));
    let anchors = headings.map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    });
    anchors.collect()
}
