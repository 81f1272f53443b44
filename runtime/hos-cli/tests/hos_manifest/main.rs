//! `hos manifest`, run as a user runs it.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use hephkit_hos::signing::{Header, KeySet, PrivateKey, Publication, SignedManifest};
use serde_json::{Value, json};
use tempfile::TempDir;
use test_support::tls;

const MANIFEST: &str = include_str!("../../../hos/tests/hos_signing/manifest.json");
const VERIFY: &str = "verify manifest.json --jwks jwks.json";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("manifest.json", MANIFEST);
        folder
    }

    fn signed() -> Self {
        let folder = Self::new();
        folder.hos("keygen --key old.key --kid old --jwks jwks.json", 0);
        folder.hos("sign manifest.json --key old.key", 0);
        folder
    }

    #[track_caller]
    fn run(&self, command: &mut Command, exit_code: i32) -> String {
        let output = command.current_dir(&self.0).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "{command:?}\n{printed}");
        printed
    }

    #[track_caller]
    fn hos(&self, arguments: &str, exit_code: i32) -> String {
        self.run(Command::new(env!("CARGO_BIN_EXE_hos")).arg("manifest").args(arguments.split(' ')), exit_code)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }
}

#[test]
fn the_commands_of_the_manual_work_in_order() {
    let folder = Folder::new();
    manual::Session::of("docs/hos/signing.md").follow(&folder.0, env!("CARGO_BIN_EXE_hos"));
    folder.hos(VERIFY, 0);
    assert!(!folder.read("jwks.json").contains(r#""2027""#));
}

#[test]
fn a_key_is_private_and_nothing_overwrites_it() {
    let folder = Folder::signed();
    let before = (folder.read("old.key"), folder.read("jwks.json"));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(folder.0.path().join("old.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert!(folder.hos("keygen --key old.key --jwks jwks.json", 2).contains("never overwritten"));
    assert!(folder.hos("keygen --key new.key --jwks jwks.json --kid old", 2).contains("already has"));
    assert!(folder.hos("keygen --key new.key --jwks old.key", 2).contains("not a key set"));
    assert!(folder.hos("keygen --key new.key --jwks new.key", 2).contains("not a key set"));
    folder.hos("keygen --key other.key --jwks other.json", 0);
    for out in ["old.key", "jwks.json", "manifest.json"] {
        assert!(folder.hos(&format!("sign manifest.json --key other.key --out {out}"), 2).contains("overwrite"));
    }
    assert_eq!((folder.read("old.key"), folder.read("jwks.json")), before);
    assert!(!folder.0.path().join("new.key").exists());
}

#[test]
fn keys_made_at_the_same_moment_all_reach_the_set() {
    let folder = &Folder::new();
    std::thread::scope(|scope| {
        for number in 0..16 {
            scope.spawn(move || folder.hos(&format!("keygen --key {number}.key --jwks jwks.json"), 0));
        }
    });
    assert_eq!(folder.read("jwks.json").matches(r#""kid""#).count(), 16);
}

#[test]
fn signing_takes_a_valid_manifest_a_private_key_and_any_positive_lifetime() {
    let folder = Folder::signed();
    let lifetime = |name| Header::of(&folder.read(name)).map(|header| header.exp - header.iat).unwrap();
    folder.write("plain", format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n")));
    folder.hos("sign plain --key old.key --days 0.5", 0);
    folder.hos("verify plain --jwks jwks.json", 0);
    assert_eq!((lifetime("manifest.jws"), lifetime("plain.jws")), (90 * 86_400, 43_200));

    for days in ["0", "NaN", "1e300", "1e12"] {
        folder.hos(&format!("sign plain --key old.key --days {days}"), 2);
    }
    assert!(folder.hos("sign plain --key jwks.json", 2).contains("not a private key"));
    folder.write("plain", MANIFEST.replace("at-least", "exactly"));
    assert!(folder.hos("sign plain --key old.key", 1).contains("/delivery/guarantee"));
}

#[test]
fn verification_reports_the_signature_and_the_manifest_apart() {
    let folder = Folder::signed();
    let json =
        |flags: &str, exit_code| folder.hos(&format!("{VERIFY} --json{flags}"), exit_code).parse::<Value>().unwrap();
    let good = json("", 0);
    assert_eq!((&good["valid"], &good["producer"]), (&json!(true), &json!("urn:example:pms")));
    assert_eq!(good["manifest"], json!({"valid": true, "errors": []}));
    assert_eq!([&good["signature"]["header"]["kid"], &good["signature"]["key"]["kid"]], ["old", "old"]);

    let late = json(" --at 2999-01-01T00:00:00+02:00", 1);
    assert_eq!([&late["signature"]["error"], &late["signature"]["header"]["alg"]], ["expired", "Ed25519"]);
    assert_eq!([&late["valid"], &late["signature"]["valid"], &late["manifest"]["valid"]], [false, false, true]);

    folder.write("manifest.json", "{}");
    assert!(folder.hos(VERIFY, 1).contains("[events/signed-manifests]"));
    folder.hos("verify manifest.json", 2);
    folder.hos("verify manifest.json --jwks manifest.jws", 2);
    folder.hos("verify manifest.jws --jws manifest.jws --jwks jwks.json", 2);
}

#[test]
fn json_without_a_canonical_form_is_malformed_and_not_unreadable() {
    let folder = Folder::signed();
    for value in [r#""\ud800""#, "1e999"] {
        folder.write("manifest.json", MANIFEST.replace("90", value));
        let report: Value = folder.hos(&format!("{VERIFY} --json"), 1).parse().unwrap();
        assert_eq!([&report["signature"]["error"], &report["producer"]], ["malformed", "urn:example:pms"]);
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::signed();
    let keys = folder.0.path().join("jwks.json");
    fs::set_permissions(&keys, fs::Permissions::from_mode(0o604)).unwrap();
    folder.hos("keygen --key new.key --jwks jwks.json", 0);
    assert_eq!(keys.metadata().unwrap().permissions().mode() & 0o777, 0o604);
}

#[test]
fn a_key_is_retired_only_when_its_signatures_are_known_to_have_expired() {
    let retire = "retire --jwks jwks.json --jws manifest.jws --kid";
    let folder = Folder::signed();
    folder.hos("keygen --key new.key --kid new --jwks jwks.json", 0);
    folder.hos("sign manifest.json --key old.key --days 1", 0);
    let longest = Header::of(&folder.read("manifest.jws.history")).unwrap().expiry();
    folder.hos("sign manifest.json --key new.key", 0);
    assert!(folder.hos(&format!("{retire} old --unused"), 1).contains(&longest));

    fs::remove_file(folder.0.path().join("manifest.jws.history")).unwrap();
    assert!(folder.hos(&format!("{retire} old"), 1).contains("on record"));

    let old = PrivateKey::from_jwk(folder.read("old.key").as_bytes()).unwrap();
    let day = Duration::from_secs(86_400);
    folder.write("manifest.jws", old.sign(MANIFEST.as_bytes(), SystemTime::now() - 2 * day, day).unwrap().jws);
    folder.hos("sign manifest.json --key new.key", 0);
    folder.hos(&format!("{retire} old"), 0);
    folder.hos(&format!("{retire} old"), 2);
    folder.hos(VERIFY, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_url_is_verified_over_tls_and_never_over_plain_http() {
    let folder = Folder::signed();
    let signed = SignedManifest { manifest: MANIFEST.into(), jws: folder.read("manifest.jws") };
    let keys = KeySet::from_json(folder.read("jwks.json").as_bytes()).unwrap();
    let server = tls::Server::start(Publication::new(&signed, &keys).unwrap().router()).await;
    folder.write("ca.pem", &server.ca_pem);

    let url = format!("{}/.well-known/hos/manifest.json?token=hush", server.origin);
    let printed = [
        folder.hos(&format!("verify {url} --ca ca.pem"), 0),
        folder.hos(&format!("verify {url}"), 2),
        folder.hos(&format!("verify {} --ca ca.pem", url.replace("https", "http")), 2),
    ];
    assert!(printed[2].contains("must start with https://") && !printed.concat().contains("hush"), "{printed:?}");
}

#[test]
#[ignore = "needs Node.js and .ci/setup/jose"]
fn signatures_and_keys_cross_with_jose_in_both_directions() {
    let jose = |folder: &Folder, arguments: &[&str], exit_code| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hos_manifest/jose.mjs");
        let tools = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/jose");
        folder.run(Command::new("node").args([script, tools]).args(arguments), exit_code)
    };
    for algorithm in ["Ed25519", "ES256"] {
        let folder = Folder::new();
        folder.hos(&format!("keygen --key our.key --jwks jwks.json --alg {algorithm}"), 0);
        folder.hos("sign manifest.json --key our.key", 0);
        assert_eq!(jose(&folder, &["verify"], 0).trim(), Header::of(&folder.read("manifest.jws")).unwrap().kid);

        jose(&folder, &["sign", algorithm], 0);
        folder.hos(VERIFY, 0);
        folder.hos("sign manifest.json --key theirs.key", 0);
        jose(&folder, &["verify"], 0);

        folder.write("manifest.json", MANIFEST.replace("90", "91"));
        jose(&folder, &["verify"], 1);
    }
}
