//! Importing from OpenAPI.

use manual::Session;
use serde_json::{Value, json};

use crate::adoption::INIT;
use crate::adoption::import::{entries, init_from, load};
use crate::project::{Project, assert_has};

/// A document whose one operation has these JSON responses.
fn document(responses: &[(&str, Value)], schemas: Value) -> String {
    let response = |(status, content): &(&str, Value)| {
        ((*status).to_owned(), json!({"description": "", "content": {"application/json": content}}))
    };
    let responses: serde_json::Map<_, _> = responses.iter().map(response).collect();
    let paths = json!({"/a": {"get": {"responses": responses}}});
    format!("{:#}", json!({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}))
}

fn named(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

fn import(responses: &[(&str, Value)], schemas: Value) -> Project {
    init_from("api.json", document(responses, schemas), 0).0
}

/// The `body` setting, on one line.
fn body(team: &Project) -> String {
    let settings = team.read("spec/hephgen.yaml");
    let (_, rest) = settings.split_once("\nbody:\n").unwrap_or_default();
    Vec::from_iter(rest.lines().take_while(|line| line.starts_with(' ')).map(str::trim)).join(", ")
}

#[test]
fn all_of_narrows_a_shared_enum_to_each_status() {
    let narrowed = |codes: Value| json!({"schema": {"allOf": [named("Error"), {"properties": {"code": codes}}]}});
    let team = import(
        &[
            ("200", json!({"example": {"code": "fine"}})),
            ("400", narrowed(json!({"enum": ["bad", "odd"]}))),
            ("409", narrowed(json!({"const": "odd"}))),
        ],
        json!({"Error": {"properties": {
            "code": {"enum": ["bad", "odd", "unused"], "x-enum-descriptions": ["It is bad.", "", ""]},
            "message": {"type": "string", "example": "Something."},
        }}}),
    );
    assert_eq!(entries(&team), ["\"bad\"|[400]|Bad||It is bad.", "\"odd\"|[400, 409]|Odd||"]);
    assert_eq!(body(&team), "media_type: application/json, detail: /message, code: /code");
}

#[test]
fn an_example_says_more_about_the_status_than_an_enum_that_every_response_shares() {
    let schemas = json!({
        "Envelope": {"properties": {"error": named("Error")}},
        "Error": {"properties": {
            "code": {"enum": [1001, 1002], "x-enum-varnames": ["NO_USER", "BUSY"]},
            "message": {},
            "errors": {"items": {"properties": {"code": {"enum": ["required", "too_long"]}}}},
        }},
    });
    let example = json!({"error": {"code": 1001, "message": "No such user."}});
    let mut responses = vec![
        ("404", json!({"schema": named("Envelope"), "example": example})),
        ("503", json!({"schema": named("Envelope")})),
    ];
    let team = import(&responses, schemas.clone());
    assert_eq!(entries(&team), ["1001|[404]|No user|No such user.|", "1002|[404, 503]|Busy||"]);
    assert_eq!(body(&team), "media_type: application/json, detail: /error/message, code: /error/code");
    assert_eq!(load(&team).errors[0].variant, "NoUser");

    responses.push(("default", json!({"schema": named("Envelope")})));
    assert_eq!(entries(&import(&responses, schemas))[1], "1002|[]|Busy||");
}

#[test]
fn codes_are_found_in_unions_and_discriminators_that_refer_to_each_other() {
    let mapping = json!({"gone": "#/components/schemas/Gone", "busy": "#/components/schemas/Busy"});
    let team = import(
        &[("410", json!({"schema": named("Gone")})), ("503", json!({"schema": named("Busy")}))],
        json!({
            "Error": {
                "properties": {"code": {"type": "string"}, "innererror": named("Error")},
                "oneOf": [named("Gone"), named("Busy")],
                "discriminator": {"propertyName": "code", "mapping": mapping},
            },
            "Gone": {"allOf": [named("Error")]},
            "Busy": {"allOf": [named("Error")]},
        }),
    );
    assert_eq!(entries(&team), ["\"gone\"|[410]|Gone||", "\"busy\"|[503]|Busy||"]);

    let branches = json!([{"const": "a", "title": "First", "description": "One."}, {"const": "b"}, {"type": "null"}]);
    let team = import(&[("4XX", json!({"schema": {"properties": {"error": {"oneOf": branches}}}}))], json!({}));
    assert_eq!(entries(&team), ["\"a\"|[]|First||One.", "\"b\"|[]|B||"]);
}

#[test]
fn the_member_that_tells_errors_apart_is_the_code() {
    let cases = [
        (json!({"error": {"code": 404, "status": "NO_USER"}}), "status: /error/code, code: /error/status"),
        (
            json!({"errors": [{"status": "404", "code": "no_user", "detail": "D"}]}),
            "detail: /errors/0/detail, code: /errors/0/code",
        ),
        (json!({"error": "no_user", "error_description": "D"}), "detail: /error_description, code: /error"),
        (json!([{"errorCode": "NO_USER", "message": "D"}]), "detail: /0/message, code: /0/errorCode"),
        (
            json!({"type": "urn:acme:no-user", "title": "T", "status": 404}),
            "type: /type, title: /title, status: /status",
        ),
        (json!({"type": "/problems/no-user", "title": "T"}), "title: /title, code: /type"),
    ];
    for (example, expected) in cases {
        let team = import(&[("404", json!({"examples": {"one": {"value": example}}}))], json!({}));
        assert_eq!(body(&team), format!("media_type: application/json, {expected}"));
        team.write("seen.txt", format!("HTTP/2 404\ncontent-type: application/json\n\n{example}"));
        team.run("audit seen.txt", 0);
    }
}

#[test]
fn audit_holds_the_api_to_no_title_or_type_that_the_document_does_not_give() {
    let problem = json!({"properties": {
        "type": {"example": "https://acme.example/some-problem"},
        "title": {"example": "Some problem"},
        "code": {"enum": ["gone", "busy"]},
    }});
    let team = import(&[("default", json!({"schema": problem}))], json!({}));
    let sent = json!({"type": "urn:acme:gone", "title": "No longer there", "code": "gone"});
    team.write("seen.txt", format!("HTTP/2 410\ncontent-type: application/json\n\n{sent}"));
    team.run("audit seen.txt", 0);
}

#[test]
fn codes_may_share_a_type_and_an_example_may_be_written_as_text() {
    let example = |code: &str| json!({"value": json!({"type": "https://acme.example/bad", "code": code}).to_string()});
    let team = import(&[("400", json!({"examples": {"a": example("a"), "b": example("b")}}))], json!({}));
    assert_eq!(Vec::from_iter(load(&team).errors.iter().map(|it| &it.type_url)), ["https://acme.example/bad"; 2]);
}

#[test]
fn problems_of_the_type_about_blank_are_told_apart_by_their_status() {
    let body = |status: u16, title: &str| json!({"type": "about:blank", "title": title, "status": status});
    let bodies = [body(404, "Not Found"), body(410, "Gone")];
    let team = import(&[("404", json!({"example": bodies[0]})), ("410", json!({"example": bodies[1]}))], json!({}));
    assert_eq!(entries(&team), ["\"http-404\"|[404]|Not Found||", "\"http-410\"|[410]|Gone||"]);
    let response = |body: Value| format!("HTTP/2 {}\ncontent-type: application/json\n\n{body}\n", body["status"]);
    team.write("seen.txt", bodies.map(response).concat());
    assert_has(&team.run("audit seen.txt", 0), &["1  http-404", "1  http-410"]);
}

#[test]
fn a_problem_that_has_a_type_and_lacks_the_code_that_the_others_have_is_reported() {
    let problem = |uri: &str, code: Value| json!({"schema": {"properties": {"type": {"const": uri}, "code": code}}});
    let responses = [("400", problem("urn:a:bad", json!({"const": "bad"}))), ("403", problem("urn:a:no", json!({})))];
    assert_has(&init_from("api.json", document(&responses, json!({})), 1).1, &["`urn:a:no`", "imported 1 of 2"]);
}

#[test]
fn a_document_in_several_files_is_followed_and_what_cannot_be_is_reported() {
    let api = "\
openapi: 3.0.3
paths:
  /a:
    get:
      responses:
        429: {$ref: 'common/errors.yaml#/Slow'}
        500: {$ref: 'https://acme.example/errors.yaml#/Broken'}
        501: {$ref: '#/nowhere'}
        401:
          content: {application/json: {example: {error: invalid_token}}}
";
    let common = "\
Slow:
  description: The quota is used up.
  headers: {Retry-After: {required: true}, X-Trace: {}}
  content: {application/json: {schema: {$ref: '#/Body'}}}
Body: {properties: {code: {enum: [slow_down]}}}
";
    let team = Project::empty().with("api/api.yaml", api).with("api/common/errors.yaml", common);
    let printed = team.run(&format!("{INIT} --from api/api.yaml"), 1);
    assert_has(&printed, &["api.yaml:7:", "does not use the network", "api.yaml:8:", "nothing is there"]);
    assert_has(&printed, &["api.yaml:10:", "`invalid_token` is at `/error`", "imported 1 of 2 codes"]);
    assert_eq!(entries(&team), ["\"slow_down\"|[429]|Slow down||The quota is used up."]);
    assert_eq!(load(&team).errors[0].headers, ["Retry-After"]);
}

#[test]
fn a_document_without_codes_or_with_too_many_forms_is_refused() {
    let open = json!({"schema": {"properties": {"code": {"type": "string", "example": "string"}}}});
    assert_has(&init_from("api.json", document(&[("400", open)], json!({})), 1).1, &["gives a code"]);

    let either = json!({"oneOf": [{"properties": {"code": {"const": "a"}}}, {"type": "object"}]});
    let product = json!({"schema": {"allOf": vec![either; 40]}});
    assert_has(&init_from("api.json", document(&[("400", product)], json!({})), 1).1, &["too many ways"]);
}

#[test]
fn the_manual_takes_a_live_api_to_a_gate() {
    Project::empty().follow(Session::of("docs/catalogue/live-api.md"));
}

#[test]
fn loosening_leaves_a_released_body_alone() {
    let api = document(&[("402", json!({"example": {"error": {"code": "declined", "message": "No."}}}))], json!({}));
    let team = Project::empty().with("api.json", api);
    team.run(INIT, 0);
    team.run("release 1.0.0", 0);
    assert_has(&team.run("import api.json --loosen", 0), &["imported 1 of 1", "another shape than the catalogue's"]);
    team.run("generate", 0);
}

#[test]
fn what_is_no_error_gives_no_code() {
    let with_enum = |member: &str| json!({"properties": {member: {"enum": ["active", "resolved"]}}});
    let open = || vec![("404", json!({"schema": {"properties": {"message": {}}}}))];
    let cases = [
        (vec![("default", json!({"schema": with_enum("type")}))], json!({})),
        (vec![("default", json!({"example": {"type": "article", "title": "News"}}))], json!({})),
        (vec![("400", json!({"example": {"status": "ERROR", "message": "No."}}))], json!({})),
        (open(), json!({"DefaultValue": with_enum("code"), "IsTerrorist": with_enum("code")})),
        (open(), json!({"PatientProblem": with_enum("status")})),
    ];
    for (responses, schemas) in cases {
        let (_, printed) = init_from("api.json", document(&responses, schemas), 1);
        assert_has(&printed, &["no error response in this document gives a code"]);
    }
    let named_as_an_error = [("default", json!({"schema": named("ApiError")}))];
    assert_eq!(entries(&import(&named_as_an_error, json!({"ApiError": with_enum("type")}))).len(), 2);
    let beside_a_success = [("200", json!({})), ("default", json!({"schema": with_enum("type")}))];
    assert_eq!(entries(&import(&beside_a_success, json!({}))).len(), 2);
    assert_eq!(entries(&import(&open(), json!({"ApiErrors": with_enum("code")}))).len(), 2);
}

#[test]
fn one_sentence_among_many_codes_does_not_hide_them() {
    let codes = Vec::from_iter((0..8).map(|number| format!("bad_{number}")));
    let responses = [
        ("400", json!({"schema": {"properties": {"error": {"enum": codes}}}})),
        ("422", json!({"example": {"error": "No query"}})),
    ];
    assert_eq!(entries(&import(&responses, json!({}))).len(), 9);
}

#[test]
fn an_object_that_is_called_status_is_not_the_status() {
    let status = json!({"properties": {"errorCode": {"enum": ["BUSY"]}, "errorMessage": {}}});
    let team = import(&[("400", json!({"schema": {"properties": {"status": status}}}))], json!({}));
    assert_eq!(body(&team), "media_type: application/json, detail: /status/errorMessage, code: /status/errorCode");
}

#[test]
fn a_fault_far_along_a_line_has_its_true_column() {
    let source = format!(r#"[{}{{"code": "a", "status": 400}}, {{"code": "<", "title": "B"}}]"#, " ".repeat(5000));
    let (_, printed) = init_from("errors.json", &source, 1);
    assert_has(&printed, &[" --> errors.json:1:50"]);
}
