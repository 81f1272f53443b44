//! PostgreSQL URLs and `PG*` variables, beside what psql makes of them.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd};

use crate::cluster::Cluster;
use crate::support::{ALL, Folder};

const UNTRUSTED: &str = "certificate is not signed by a trusted authority";
const WRONG_NAME: &str = "certificate is not for this host name";

/// What psql and `hos` each do. The text is part of the message from `hos`.
enum Expected {
    BothConnect,
    BothRefuse(&'static str),
    OnlyPsqlConnects(&'static str),
}
use Expected::{BothConnect, BothRefuse, OnlyPsqlConnects};

#[track_caller]
fn compare(folder: &Folder, variables: &str, url: &str, expected: Expected) {
    let psql = folder.run(&format!("HOME=$PWD {variables} psql -Xwc SELECT '{url}'"));
    let hos = folder.run(&format!("HOME=$PWD {variables} hos ingest - {ALL} --store '{url}'"));
    let (psql_connects, refusal) = match expected {
        BothConnect => (true, None),
        BothRefuse(words) => (false, Some(words)),
        OnlyPsqlConnects(words) => (true, Some(words)),
    };
    assert_eq!(psql.code == 0, psql_connects, "{variables} {url}: {psql:?}");
    assert_eq!(hos.code, if refusal.is_some() { 2 } else { 0 }, "{variables} {url}: {hos:?}");
    assert!(hos.stderr.contains(refusal.unwrap_or_default()), "{variables} {url}: {hos:?}");
    assert!(!hos.stderr.contains("hunter2"), "{hos:?}");
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut authority = CertificateParams::new(["db.test".to_owned()]).unwrap();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap()
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn a_certificate_is_checked_at_least_as_strictly_as_by_psql() {
    let folder = Folder::new();
    let ours = authority("Ours");
    folder.write("ours.crt", ours.pem());
    folder.write("other.crt", authority("Other").pem());
    folder.write("namesake.crt", authority("Ours").pem());
    folder.write("empty.crt", "");
    folder.write("marked.crt", format!("\u{feff}{}", ours.pem().replace('\n', "\r\n")));
    folder.write("key.crt", ours.key().serialize_pem());
    let key = KeyPair::generate().unwrap();
    let mut certificate = CertificateParams::new(["db.test".to_owned()]).unwrap();
    let cluster = Cluster::with_tls(&certificate.signed_by(&key, &ours).unwrap().pem(), &key.serialize_pem());
    let at = |host, query| format!("postgres://postgres@{host}:{}/postgres?hostaddr=127.0.0.1&{query}", cluster.port);

    for (variables, query, expected) in [
        ("", "sslmode=require", BothConnect),
        ("", "ssl=true", BothConnect),
        ("", "sslmode=require&sslrootcert=ours.crt", BothConnect),
        ("", "sslmode=verify-ca&sslrootcert=ours.crt", BothConnect),
        ("", "sslmode=verify-full&sslrootcert=ours.crt", BothConnect),
        ("", "sslmode=disable&sslrootcert=other.crt", BothConnect),
        ("", "sslmode=verify-full", BothRefuse("there is no root certificate")),
        ("", "sslmode=verify-ca", BothRefuse("there is no root certificate")),
        ("", "sslmode=verify-full&sslrootcert=marked.crt", BothConnect),
        ("", "sslmode=require&sslrootcert=key.crt", BothRefuse("no certificate in PEM format")),
        ("", "sslmode=require&sslrootcert=other.crt", BothRefuse(UNTRUSTED)),
        ("", "sslmode=require&sslrootcert=namesake.crt", BothRefuse(UNTRUSTED)),
        ("", "ssl=true&sslrootcert=other.crt", BothRefuse(UNTRUSTED)),
        ("", "sslmode=verify-ca&sslrootcert=other.crt", BothRefuse(UNTRUSTED)),
        ("", "sslmode=verify-full&sslrootcert=system", BothRefuse(UNTRUSTED)),
        ("", "sslmode=verify-full&sslrootcert=hunter2", BothRefuse("`sslrootcert`")),
        ("", "sslmode=require&sslrootcert=empty.crt", BothRefuse("no certificate in PEM format")),
        ("", "sslmode=require&channel_binding=require", BothRefuse("`channel_binding`")),
        ("", "sslrootcert=other.crt", OnlyPsqlConnects(UNTRUSTED)),
        ("", "sslmode=require&sslcert=hunter2&sslkey=hunter2", OnlyPsqlConnects("`sslcert`")),
        ("PGSSLROOTCERT=other.crt", "sslmode=require", BothRefuse(UNTRUSTED)),
        ("PGSSLROOTCERT=other.crt", "sslmode=require&sslrootcert=ours.crt", BothConnect),
        ("PGSSLROOTCERT=other.crt PGSSLMODE=require", "", BothRefuse(UNTRUSTED)),
        ("PGSSLROOTCERT=ours.crt PGSSLMODE=verify-full", "", BothConnect),
    ] {
        compare(&folder, variables, &at("db.test", query), expected);
    }
    compare(&folder, "", &at("other.test", "sslmode=verify-full&sslrootcert=ours.crt"), BothRefuse(WRONG_NAME));
    compare(&folder, "", &at("other.test", "sslmode=verify-ca&sslrootcert=ours.crt"), OnlyPsqlConnects(WRONG_NAME));

    folder.ok("mkdir .postgresql; cp other.crt .postgresql/root.crt");
    compare(&folder, "", &at("db.test", "sslmode=require"), BothRefuse(UNTRUSTED));
    folder.ok("cp ours.crt .postgresql/root.crt");
    compare(&folder, "", &at("db.test", "sslmode=verify-full"), BothConnect);
    folder.write(".postgresql/root.crl", "");
    compare(&folder, "", &at("db.test", "sslmode=verify-full"), OnlyPsqlConnects("root.crl"));
    folder.ok("rm .postgresql/root.crl");

    certificate.not_after = date_time_ymd(2020, 1, 1);
    for (certificate, key, expected) in [
        (certificate.signed_by(&key, &ours).unwrap().pem(), &key, BothRefuse("certificate has expired")),
        (ours.pem(), ours.key(), OnlyPsqlConnects("certificate is an authority's own")),
    ] {
        cluster.stop("fast");
        cluster.set_certificate(&certificate, &key.serialize_pem());
        cluster.start();
        compare(&folder, "", &at("db.test", "sslmode=verify-full"), expected);
    }
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn a_parameter_is_honoured_or_refused_by_name_and_never_shown() {
    let folder = Folder::new();
    let key = KeyPair::generate().unwrap();
    let cluster =
        Cluster::with_tls(&CertificateParams::default().self_signed(&key).unwrap().pem(), &key.serialize_pem());
    cluster.stop("fast");
    cluster.configure("ssl = off");
    cluster.start();

    const NO_TLS: &str = "does not support TLS";
    for (variables, query, expected) in [
        ("", "connect_timeout=5&application_name=a%20b&client_encoding=utf8&password=hunter2", BothConnect),
        ("", "channel_binding=prefer&gssencmode=disable&target_session_attrs=any&sslmode=allow", BothConnect),
        ("", "connect_timeout=0", BothConnect),
        ("", "ssl=true", BothRefuse(NO_TLS)),
        ("", "requiressl=1", BothRefuse(NO_TLS)),
        ("", "sslmode=disable&sslmode=require", BothRefuse(NO_TLS)),
        ("", "ssl_mode=verify-full", BothRefuse("did you mean `sslmode`?")),
        ("", "sslmode=hunter2", BothRefuse("`sslmode`")),
        ("", "port=hunter2", BothRefuse("`port`")),
        ("", "pasword=hunter2", BothRefuse("`pasword`")),
        ("", "password=a&hunter2", BothRefuse("percent-encode")),
        ("", "password=a#hunter2&sslmode=require", BothRefuse("percent-encode")),
        ("", "gssencmode=require", BothRefuse("`gssencmode`")),
        ("", "service=hunter2", BothRefuse("`service`")),
        ("", "target_session_attrs=read-write", BothConnect),
        ("", "target_session_attrs=primary", BothConnect),
        ("", "target_session_attrs=prefer-standby", BothConnect),
        ("", "target_session_attrs=hunter2", BothRefuse("`target_session_attrs`")),
        (
            "PGTARGETSESSIONATTRS=read-write",
            "options=-c%20default_transaction_read_only%3Don",
            BothRefuse("`PGTARGETSESSIONATTRS`"),
        ),
        ("", "target_session_attrs=standby", BothRefuse("`target_session_attrs`")),
        ("", "sslpassword=hunter2", OnlyPsqlConnects("`sslpassword`")),
        ("", "sslcrl=hunter2", OnlyPsqlConnects("`sslcrl`")),
        ("", "ssl_min_protocol_version=TLSv1.3", OnlyPsqlConnects("`ssl_min_protocol_version`")),
        ("", "host=127.0.0.1,127.0.0.1", OnlyPsqlConnects("one host")),
        ("PGSSLMODE=require", "", BothRefuse(NO_TLS)),
        ("PGSSLMODE=require", "sslmode=disable", BothConnect),
        ("PGSSLMODE=verify_full", "", BothRefuse("`PGSSLMODE`")),
        ("PGREQUIRESSL=1", "", BothRefuse(NO_TLS)),
        ("PGCHANNELBINDING=require", "", BothRefuse("`PGCHANNELBINDING`")),
        ("PGCHANNELBINDING=require", "channel_binding=disable", BothConnect),
        ("PGSERVICE=hunter2", "", BothRefuse("`PGSERVICE`")),
        ("PGHOSTADDR=hunter2", "", BothRefuse("`PGHOSTADDR`")),
        ("PGPORT=hunter2", "", BothConnect),
        ("PGHOST=a,b", "", BothConnect),
    ] {
        compare(
            &folder,
            variables,
            &format!("postgres://postgres@127.0.0.1:{}/postgres?{query}", cluster.port),
            expected,
        );
    }
}
