//! One value of a request: its type, and where each wire finds it.

use serde::Serialize;
use serde_json::{Value, json};

use crate::message::as_text;

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// REST's name for it.
    name: &'static str,
    kind: FieldType,
    header: Option<&'static str>,
    acp: AcpPlace,
    on_wrong_type: OnWrongType,
}

/// What ACP does with a value of the wrong type.
#[derive(Clone, Copy)]
enum OnWrongType {
    /// The value is passed on, for the handler to validate.
    Kept,
    Dropped,
    Stringified,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum FieldType {
    String,
    Integer,
    Boolean,
    Array,
    Object,
}

#[derive(Clone, Copy)]
enum AcpPlace {
    SameName,
    /// The first of these JSON pointers into `params` that leads to a value.
    At(&'static [&'static str]),
}

const fn field(name: &'static str, kind: FieldType) -> Field {
    Field { name, kind, header: None, acp: AcpPlace::SameName, on_wrong_type: OnWrongType::Kept }
}

pub(super) const fn text(name: &'static str) -> Field {
    field(name, FieldType::String)
}

pub(super) const fn integer(name: &'static str) -> Field {
    field(name, FieldType::Integer)
}

pub(super) const fn flag(name: &'static str) -> Field {
    field(name, FieldType::Boolean)
}

pub(super) const fn list(name: &'static str) -> Field {
    field(name, FieldType::Array)
}

pub(super) const fn object(name: &'static str) -> Field {
    field(name, FieldType::Object)
}

impl Field {
    pub(super) const fn acp_at(self, pointers: &'static [&'static str]) -> Self {
        Self { acp: AcpPlace::At(pointers), ..self }
    }

    /// ACP treats a value of the wrong type as absent.
    pub(super) const fn lenient(self) -> Self {
        Self { on_wrong_type: OnWrongType::Dropped, ..self }
    }

    /// ACP passes it through JavaScript's `String`.
    pub(super) const fn stringified(self) -> Self {
        Self { on_wrong_type: OnWrongType::Stringified, ..self }
    }

    /// The daemon's ACP method doesn't read it.
    pub(super) const fn rest_only(self) -> Self {
        self.acp_at(&[])
    }

    /// It comes in a header, on both HTTP wires.
    pub(super) const fn header(self, name: &'static str) -> Self {
        Self { header: Some(name), ..self.rest_only() }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn in_body(&self, body: &Value) -> Option<Value> {
        body.get(self.name).filter(|_| self.header.is_none()).map(normalize_integer)
    }

    /// A key that was repeated gives a list.
    pub(crate) fn in_query(&self, query: &Value) -> Option<Value> {
        let value = self.in_body(query)?;
        Some(value.as_str().map(|text| self.parse(text)).unwrap_or(value))
    }

    pub(crate) fn in_headers<'a>(&self, header: impl Fn(&str) -> Option<&'a str>) -> Option<Value> {
        header(self.header?).map(|text| self.parse(text))
    }

    pub(crate) fn in_acp_params(&self, params: &Value) -> Option<Value> {
        let value = normalize_integer(match self.acp {
            AcpPlace::SameName => params.get(self.name)?,
            AcpPlace::At(pointers) => {
                pointers.iter().find_map(|pointer| params.pointer(pointer))?
            }
        });
        match self.on_wrong_type {
            OnWrongType::Dropped if !self.has_type_of(&value) => None,
            OnWrongType::Stringified if !self.has_type_of(&value) => Some(stringify(&value).into()),
            _ => Some(value),
        }
    }

    pub(crate) fn has_type_of(&self, value: &Value) -> bool {
        match self.kind {
            FieldType::String => as_text(value).is_some(),
            FieldType::Integer => value.is_u64(),
            FieldType::Boolean => value.is_boolean(),
            FieldType::Array => value.is_array(),
            FieldType::Object => value.is_object(),
        }
    }

    /// Parses a query or header value. Text of the wrong type stays a string, for the handler to
    /// refuse.
    fn parse(&self, text: &str) -> Value {
        let safe = |number: &u64| *number < 1 << 53 && !text.starts_with('+');
        match (self.kind, text) {
            (FieldType::Boolean, "true") => true.into(),
            (FieldType::Boolean, "false") => false.into(),
            (FieldType::Integer, _) => {
                text.parse().ok().filter(safe).map_or_else(|| text.into(), Into::into)
            }
            _ => text.into(),
        }
    }

    pub(super) fn describe(&self, routes: &[&str], has_method: bool) -> Value {
        let header = self.header.map(|name| format!("header {name}"));
        let rest = routes.first().filter(|_| self.header.is_none()).map(|route| match route {
            _ if route.contains(&format!("{{{}}}", self.name)) => "path".to_owned(),
            _ if route.starts_with('P') => "body".to_owned(),
            _ => "query".to_owned(),
        });
        let acp = match self.acp {
            AcpPlace::SameName => Some(format!("/{}", self.name)),
            AcpPlace::At(pointers) => pointers.first().map(|&pointer| pointer.to_owned()),
        };
        let acp = acp.filter(|_| has_method).or(header.clone());
        json!({"name": self.name, "type": self.kind, "rest": rest.or(header), "acp": acp})
    }
}

/// JavaScript can't tell 3.0 from 3.
fn normalize_integer(value: &Value) -> Value {
    let number = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 9e15);
    number.map_or_else(|| value.clone(), |number| (number as i64).into())
}

fn stringify(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(stringify)).join(","),
        Value::Object(_) => "[object Object]".into(),
        other => other.to_string(),
    }
}
