use std::process::Command;

use crate::support::{EXECUTABLE, Folder, PASSES, RunOutput};

/// Checks that the file is refused, under a memory limit that expanding it would exceed.
fn refuses(body: &str, complaint: &str) {
    let folder = Folder::with(&[("big", body)]);
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -d 500000; exec \"$0\" list --scenarios s", EXECUTABLE]);
    let output = command.env("TOKIO_WORKER_THREADS", "1").current_dir(folder.path("")).output();
    let ran = RunOutput::from(output.unwrap()).exits(2).says("s/big.yaml").says(complaint);
    assert!(ran.text.len() < 2_000, "the message has {} bytes", ran.text.len());
}

fn with_body(body: &str) -> String {
    format!("steps:\n- call: {{request: POST /session, status: 200, body: {body}}}")
}

#[test]
fn a_file_past_a_limit_of_yaml_is_refused_by_name() {
    refuses(&format!("{PASSES}\n#{}", "x".repeat(1 << 20)), "limit of 1 MiB");
    for depth in [40, 100_000] {
        let nested = format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        refuses(&with_body(&nested), "limit of 32 levels of nesting");
    }
    refuses(&with_body(&format!("[&a 1{}]", ",*a".repeat(1_001))), "limit of 1000 aliases");
    refuses(&with_body(&format!("[{}]", "1,".repeat(100_001))), "limit of 100000 keys and values");
}

#[test]
fn an_alias_bomb_is_refused_before_it_grows() {
    let bomb = |seed: &str| {
        let level = |n: usize| format!("&a{n} [{}]", format!("*a{},", n - 1).repeat(10));
        with_body(&format!("[&a0 {seed}, {}]", (1..=9).map(level).collect::<Vec<_>>().join(", ")))
    };
    refuses(&bomb("lol"), "limit of 100000 keys and values");
    refuses(&bomb(&"x".repeat(200_000)), "limit of 8 MiB of text");
}

#[test]
fn variables_and_repeats_are_counted_before_they_expand() {
    let (row, uses) = (format!("each: {{a: {{x: {}}}}}", "x".repeat(100_000)), "$x".repeat(50_000));
    let limit = "limit of 20000 steps or 8 MiB";
    refuses(&format!("{row}\n{}", with_body(&uses)), limit);
    refuses(&format!("{row}\ndaemon: {{prefix: {uses}}}\n{PASSES}"), limit);
    refuses("steps: [{repeat: {times: 999999999999, steps: [{dispose: , when: acp}]}}]", limit);
}

#[test]
fn a_case_may_send_only_so_much() {
    refuses("steps: [{daemon.emit: {count: 999999999999}}]", "`count` is limited to 100000");
    refuses("steps: [{daemon.emit: {count: 9, size: 999999999}}]", "100000 notes and 256 MiB");
}

#[test]
fn a_huge_word_is_not_quoted_whole() {
    refuses(&format!("steps: [{}]", "x".repeat(100_000)), "unknown step");
}

#[test]
fn a_drivers_line_may_not_go_on_for_ever() {
    let folder = Folder::with(&[("a", PASSES)]);
    folder
        .run("--driver 'cat /dev/zero' --deadline-ms 120000")
        .exits(2)
        .says("wrote a line of more than 256 MiB");
}
