//! Routes such as `GET /session/{id}/events`, in which `{id}` stands for any one segment.

/// The value of each `{name}`, if `route` matches `pattern`. As in Express, matching ignores letter
/// case.
pub(crate) fn captures<'a>(pattern: &'a str, route: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (mut given, mut captures) = (route.split('/'), Vec::new());
    for expected in pattern.split('/') {
        let segment = given.next()?;
        match expected.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(name) if !segment.is_empty() => captures.push((name, segment)),
            _ if expected.eq_ignore_ascii_case(segment) => {}
            _ => return None,
        }
    }
    given.next().is_none().then_some(captures)
}
