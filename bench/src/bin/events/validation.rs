//! Parsing and validating, beside `jsonschema` on the same text.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use hephkit_bench::{Contender, Row, best_of, race, time_and_peak_of, time_once, workspace_root};
use hephkit_hos::Event;
use jsonschema::{Registry, Validator};
use serde_json::Value;

use crate::workplace::Workplace;

const LINES: usize = 1_000_000;

pub fn rows() {
    let peer = peer();
    let examples = json_files(&workspace_root().join("generated/examples/events"));
    let usual =
        Vec::from_iter(examples.iter().map(|it| Event::from_json(it.to_string().as_bytes()).unwrap().to_json()));
    let sorted = Vec::from_iter(examples.iter().map(|it| in_order(it, &|name| name.bytes().map(u64::from).collect())));
    let shuffled = Vec::from_iter((1..=8).flat_map(|seed: u64| {
        let scramble = move |name: &str| {
            vec![name.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15))]
        };
        examples.iter().map(move |it| in_order(it, &scramble))
    }));
    for (order, texts) in [("usual order", usual), ("sorted, `data` before `type`", sorted), ("shuffled", shuffled)] {
        let [ours, theirs] = race([
            Contender::new(|| {
                texts.iter().for_each(|text| assert!(black_box(Event::from_json(black_box(text))).is_ok()))
            }),
            Contender::new(|| texts.iter().for_each(|text| assert!(is_valid(&peer, black_box(text))))),
        ])
        .map(|time| time.per(texts.len() as u64));
        Row::new(format!("Parse and validate an event, all types, {order}"), ours)
            .against("jsonschema", theirs)
            .target(2.5)
            .print();
    }
    write(&examples);
    command(&peer, &examples);
}

fn write(examples: &[Value]) {
    let events = Vec::from_iter(examples.iter().map(|it| Event::from_json(it.to_string().as_bytes()).unwrap()));
    let [ours, theirs] = race([
        Contender::new(|| events.iter().for_each(|event| _ = black_box(event.to_json()))),
        Contender::new(|| examples.iter().for_each(|value| _ = black_box(serde_json::to_vec(value)))),
    ])
    .map(|time| time.per(examples.len() as u64));
    Row::new("Write an event, all types", ours).against("serde_json, from a `Value`", theirs).print();
}

/// `jsonschema` with the published schemas, or with ours where those are not at hand.
pub fn peer() -> Validator {
    let options = jsonschema::options().should_validate_formats(true);
    let Some(folder) = std::env::var_os("HEPHKIT_REFERENCE").map(|root| PathBuf::from(root).join("hos/schemas")) else {
        return options
            .build(&read_json(&workspace_root().join("generated/schemas/events/event.schema.json")))
            .unwrap();
    };
    let schemas = json_files(&folder).into_iter().map(|schema| (schema["$id"].as_str().unwrap().to_owned(), schema));
    let registry = Registry::new().extend(schemas).unwrap().prepare().unwrap();
    options.with_registry(&registry).build(&read_json(&folder.join("events.schema.json"))).unwrap()
}

fn is_valid(peer: &Validator, text: &[u8]) -> bool {
    peer.is_valid(&serde_json::from_slice(text).unwrap())
}

/// `hos validate` as a whole process, on a file in which one line in twenty is a redelivery.
fn command(peer: &Validator, examples: &[Value]) {
    let workplace = Workplace::with_streams(&[]);
    let path = workplace.path("events.jsonl");
    let texts = Vec::from_iter(
        examples
            .iter()
            .map(|it| String::from_utf8(Event::from_json(it.to_string().as_bytes()).unwrap().to_json()).unwrap()),
    );
    let mut file = BufWriter::new(File::create(&path).unwrap());
    for line in 0..LINES {
        let fact = if line % 20 == 19 { line - 7 } else { line };
        let text = texts[fact % texts.len()].replace("event_1", &format!("event_{fact}"));
        writeln!(file, "{}", text.replace("property_1", &format!("property_{}", fact % 200))).unwrap();
    }
    file.flush().unwrap();

    let hos = workplace.hos("validate events.jsonl");
    let validate_alone = || {
        let mut file = BufReader::with_capacity(128 * 1024, File::open(&path).unwrap());
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line).unwrap() > 0 {
            assert!(is_valid(peer, &line));
            line.clear();
        }
    };
    let [ours, peak, theirs] = best_of(3, || {
        let [ours, peak] = time_and_peak_of(&hos);
        [ours, peak, time_once(validate_alone)]
    });
    Row::new("`hos validate`, a million lines with stream checks", ours)
        .peak(peak)
        .against("jsonschema, validation alone", theirs)
        .target(1.0)
        .print();
}

/// `value` as text, with the members of each object ordered by `key`.
fn in_order(value: &Value, key: &dyn Fn(&str) -> Vec<u64>) -> Vec<u8> {
    let Value::Object(object) = value else { return value.to_string().into_bytes() };
    let mut members = Vec::from_iter(object);
    members.sort_by_key(|(name, _)| key(name));
    let members =
        members.iter().map(|(name, value)| [format!("{name:?}:").into_bytes(), in_order(value, key)].concat());
    [&b"{"[..], &Vec::from_iter(members).join(&b','), b"}"].concat()
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn json_files(folder: &Path) -> Vec<Value> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()));
    paths.sort();
    paths.iter().map(|path| read_json(path)).collect()
}
