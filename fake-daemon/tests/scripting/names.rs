//! The names of operations, routes and methods.

use fake_daemon::{Op, Target};

#[test]
fn a_name_that_could_never_fit_is_refused() {
    for (name, why) in [
        ("promt", "unknown variant `promt`"),
        ("/team/widgets", "no route such as"),
        ("FETCH /team", "no route such as"),
        ("GET team", "no route such as"),
        ("GET /team?page=2", "must have no query"),
        ("", "no route such as"),
    ] {
        let error = name.parse::<Target>().unwrap_err().to_string();
        assert!(error.contains(why), "{name}: {error}");
    }
}

#[test]
fn every_operation_has_a_row() {
    let schema = schemars::schema_for!(Op).to_value();
    let mut all = Vec::from_iter(schema["oneOf"].as_array().unwrap().iter().map(|op| &op["const"]));
    let table = Op::table();
    all.retain(|op| table.iter().filter(|row| row["op"] == **op).count() != 1);
    assert_eq!(all, ["unknown"]);
}
