//! Files are written whole or not at all, and stay what they were.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;

use crate::support::{FAILS, Folder, PASSES, RunOutput};

#[test]
fn a_write_that_fails_leaves_the_old_file_and_costs_no_other() {
    let folder = Folder::with(&[("a", FAILS), ("b", FAILS)]);
    let old = format!("known: [{{cases: replay/*, reason: {}}}]", "long ".repeat(2000));
    folder.write("b.yaml", &old);
    folder.write("r.html", "earlier");
    // 4 or 8 KiB, depending on the shell: enough for the JSON report alone.
    let run = "run --scenarios s --write-baseline b.yaml --html r.html --json r.json";
    let mut limited = folder.shell(&format!("ulimit -f 8; exec daemon-conformance {run}"));
    RunOutput::from(limited.output().unwrap()).exits(2).says("can't write b.yaml");
    assert_eq!([folder.read("b.yaml"), folder.read("r.html")], [&*old, "earlier"]);
    assert_eq!(folder.outcomes(), ["fail", "fail"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4, "a draft is left");
}

#[test]
fn links_and_permissions_survive() {
    let folder = Folder::with(&[("a", FAILS)]);
    fs::create_dir(folder.path("kept")).unwrap();
    folder.write("kept/b.yaml", "known: []");
    fs::set_permissions(folder.path("kept/b.yaml"), Permissions::from_mode(0o640)).unwrap();
    let links = [("b.yaml", "kept/link"), ("kept/link", "b.yaml"), ("r.json", "kept/new.json")];
    links.iter().for_each(|(link, target)| symlink(target, folder.path(link)).unwrap());
    folder.run("--write-baseline b.yaml").exits(0);
    assert!(links.iter().all(|(link, _)| folder.path(link).is_symlink()));
    assert!(folder.read("kept/b.yaml").contains("auth/a/rest"));
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("kept/b.yaml"), mode("kept/new.json")], [0o640, mode("s/a.yaml")]);
}

#[test]
fn a_pipe_or_a_redirected_stdout_gets_the_report_and_is_not_replaced() {
    let folder = Folder::with(&[("a", PASSES)]);
    let pipe = folder.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    let mut run = folder.command("run --scenarios s --verbose --json /dev/stdout --junit pipe");
    assert!(run.stdout(File::create(folder.path("log")).unwrap()).status().unwrap().success());
    assert!(reader.join().unwrap().contains("<testcase"));
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
    let log = folder.read("log");
    let parts = ["pass    auth/a/rest\n{", "\"conforms\": true", "1 case: 1 pass"];
    assert!(parts.iter().all(|part| log.contains(part)), "{log}");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::with(&[("a", PASSES)]);
    let driver = folder.sh_driver("");
    folder.write("s/clauses.yaml", "clauses: []");
    folder.write("b.yaml", "known: []");
    symlink("s/a.yaml", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("b.yaml"), folder.path("hard")).unwrap();
    for input in ["s/a.yaml", "s/clauses.yaml", "driver.sh", "soft", "hard"] {
        let before = folder.read(input);
        let ran = folder.run(&format!("{driver} --baseline b.yaml --html {input}"));
        ran.exits(2).says("which this run reads");
        assert_eq!(folder.read(input), before);
    }
    folder.execute("explore --out b.yaml").exits(2).says("--out takes a folder");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_an_error_and_a_reader_that_has_left_is_none() {
    let folder = Folder::with(&[("a", PASSES)]);
    for command in ["run --scenarios s", "schema", "serve", "--help"] {
        let full = File::create("/dev/full").unwrap();
        let ran = RunOutput::from(folder.command(command).stdout(full).output().unwrap());
        ran.exits(2).says("can't write to stdout");
    }
    let (_, writer) = std::io::pipe().unwrap();
    RunOutput::from(folder.command("run --scenarios s").stdout(writer).output().unwrap()).exits(0);
}
