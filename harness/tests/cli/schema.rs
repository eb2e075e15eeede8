use serde_json::Value;

use crate::scenarios::EXAMPLE;
use crate::support::{Folder, blocks};

/// Checks YAML against a schema that the executable prints.
fn validator(kind: &str) -> impl Fn(&str) -> Result<(), String> + use<> {
    let schema: Value =
        Folder::new().execute(&format!("schema {kind}")).exits(0).text.parse().unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("schema.json", schema).unwrap();
    let index = compiler.compile("schema.json", &mut schemas).unwrap();
    move |yaml| {
        let options = serde_saphyr::options! { strict_booleans: true };
        let file: Value = serde_saphyr::from_str_with_options(yaml, options).unwrap();
        schemas.validate(&file, index).map_err(|cause| format!("{cause:#}"))
    }
}

#[test]
fn the_schema_accepts_every_built_in_scenario() {
    let scenario =
        validator(concat!("--add-scenarios ", env!("CARGO_MANIFEST_DIR"), "/scenarios/fake"));
    let clauses = validator("clauses");
    let entries = walkdir::WalkDir::new("scenarios").into_iter().map(Result::unwrap);
    let files: Vec<_> =
        entries.filter(|entry| entry.path().extension() == Some("yaml".as_ref())).collect();
    assert!(files.len() > 100);
    for file in files {
        let validate = if file.file_name() == "clauses.yaml" { &clauses } else { &scenario };
        let verdict = validate(&std::fs::read_to_string(file.path()).unwrap());
        verdict.unwrap_or_else(|cause| panic!("{}: {cause:.3000}", file.path().display()));
    }
}

#[test]
fn the_schema_refuses_mistakes() {
    let validate = validator("scenario");
    validate(EXAMPLE).unwrap();
    for (right, wrong) in [
        ("clause: abort-prompt", "clause: abort-promt"),
        ("name:", "title:"),
        ("level: must", "rule: 0"),
        ("level: must", "edition: 4"),
        ("abort: turn", "{abort: turn, withinMs: 0}"),
        ("acp-ws]", "websocket]"),
        ("level: must", "level: may"),
        ("daemon.hold: prompt", "daemon.hodl: prompt"),
        ("daemon.hold: prompt", "daemon.hold: promt"),
        ("abort: turn", "{abort: turn, when: never}"),
        ("abort: turn", "{abort: turn, pending: turn}"),
        ("as: turn, ", ""),
        ("error: aborted", "error: abotred"),
        ("error: aborted", "status: 99"),
        ("times: 1", "tiems: 1"),
        ("times: 1", "times: once"),
    ] {
        assert!(validate(&EXAMPLE.replace(right, wrong)).is_err(), "`{wrong}` is accepted");
    }
}

#[test]
fn the_other_schemas_accept_their_pages_examples() {
    for (kind, page, key) in [("baseline", "guide/ci", "reason"), ("script", "guide/serve", "say")]
    {
        let (validate, example) = (validator(kind), &blocks(page, "yaml")[0]);
        validate(example).unwrap();
        assert!(validate(&example.replace(key, "other")).is_err());
    }
    let (validate, faults) = (validator("script"), &blocks("guide/serve", "yaml")[1]);
    validate(faults).unwrap();
    assert!(validate(&faults.replace("daemon.kill", "dispose")).is_err());
}
