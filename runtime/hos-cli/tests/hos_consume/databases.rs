//! Where a store's tables go, what a command may create, and PostgreSQL as operators set it up.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::address::Address;
use crate::cluster::Cluster;
use crate::serve::configured;
use crate::server::{Server, exchange, request};
use crate::support::{ALL, Folder, Run};

/// What the first release wrote, and printed of it. These files must never be regenerated.
pub const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hos_consume/stored-by-0.1.0");
const NON_CREATING: [&str; 5] = ["state", "conflicts", "situations", "export", "purge"];

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{STORED}/{name}")).unwrap()
}

/// Ingests the stored events again as those of `tenant`, which raises two situations.
fn ingest(folder: &Folder, store: &str, tenant: &str) -> Run {
    let events = stored("export.jsonl").replace("harbour", tenant).replace(r#""id":""#, &format!(r#""id":"{tenant}"#));
    folder.write("new.jsonl", events);
    folder.run(&format!("hos ingest new.jsonl {ALL} --json --store '{store}'"))
}

#[track_caller]
fn assert_refused(run: &Run, words: &str) {
    assert!(run.code == 2 && run.stderr.contains(words), "{run:?}");
}

#[track_caller]
fn assert_as_stored(folder: &Folder, store: &str) {
    let options = format!("--tenant harbour --store '{store}'");
    let contents = folder.ok(&format!("for what in state conflicts situations; do hos $what --json {options}; done"));
    assert_eq!(contents.stdout, stored("contents.json"));
    assert_eq!(folder.ok(&format!("hos export {options}")).stdout, stored("export.jsonl"));
}

fn first_release() -> Cluster {
    let cluster = Cluster::create();
    cluster.sql(&stored("postgres.sql"));
    cluster
}

fn tables_in(cluster: &Cluster, schema: &str) -> String {
    cluster.sql(&format!("SELECT tablename FROM pg_tables WHERE schemaname = '{schema}'"))
}

#[test]
fn a_sqlite_store_of_the_first_release_opens_whole() {
    let folder = Folder::new();
    fs::copy(format!("{STORED}/hos.db"), folder.path("hos.db")).unwrap();
    assert_as_stored(&folder, "sqlite:hos.db");
    assert_eq!(ingest(&folder, "sqlite:hos.db", "upland").json()["situations"], 2);
    assert_as_stored(&folder, "sqlite:hos.db");
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn a_postgres_store_of_the_first_release_is_read_on_a_standby_and_upgraded_under_a_publication() {
    let folder = Folder::new();
    let primary = first_release();
    primary.sql("CREATE PUBLICATION everything FOR ALL TABLES");
    assert_as_stored(&folder, &primary.standby().url());
    assert_as_stored(&folder, &primary.url());
    assert_eq!(primary.sql("SELECT version FROM hephkit_schema"), "1");

    assert_eq!(ingest(&folder, &primary.url(), "upland").json()["situations"], 2);
    assert_eq!(primary.sql("SELECT string_agg(ordinal::text, ' ' ORDER BY ordinal) FROM hos_situations"), "1 2 3 4");
    assert_as_stored(&folder, &primary.url());
    // Under a publication, this fails on any table whose rows cannot be identified.
    for table in tables_in(&primary, "public").lines() {
        primary.sql(&format!("DELETE FROM {table}"));
    }
}

#[test]
fn a_command_that_reads_leaves_another_sqlite_file_as_it_is() {
    let folder = Folder::new();
    folder
        .ok("mkdir data; python3 -c \"import sqlite3; sqlite3.connect('data/app.db').execute('CREATE TABLE t (x)')\"");
    folder.write("data/empty.db", "");
    let files = || folder.ok("cksum data/*").stdout;
    let before = files();
    for command in NON_CREATING {
        for name in ["app", "empty", "absent"] {
            let run = folder.run(&format!("hos {command} --store sqlite:data/{name}.db"));
            assert_refused(&run, &format!("there is no store at data/{name}.db"));
        }
    }
    assert_eq!(files(), before);
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn a_command_that_reads_creates_nothing_in_postgres() {
    let folder = Folder::new();
    let cluster = Cluster::create();
    for command in NON_CREATING {
        assert_refused(&folder.run(&format!("hos {command} --store '{}'", cluster.url())), "there is no store at");
    }
    assert_eq!(tables_in(&cluster, "public"), "");
}

#[test]
fn only_its_owner_can_read_a_new_sqlite_store_and_a_later_choice_is_kept() {
    let (folder, ..) = configured();
    let modes = || {
        let _server = Server::start_after(&folder, "umask 0;", "serve.yaml");
        ["hos.db", "hos.db-wal", "hos.db-shm"]
            .map(|name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777)
    };
    assert_eq!(modes(), [0o600; 3]);
    folder.ok("chmod 640 hos.db*");
    assert_eq!(modes(), [0o640; 3]);
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn only_the_first_schema_of_the_search_path_is_used() {
    let folder = Folder::new();
    let cluster = first_release();
    let on = |path: &str| format!("{}&options=-c%20search_path%3D{path}", cluster.url());

    assert_refused(&ingest(&folder, &on("staging,public"), "upland"), "the schema staging, which does not exist");
    let after_user = on("%22%24user%22,staging,public");
    assert_refused(&ingest(&folder, &after_user, "upland"), "the schema staging, which does not exist");
    cluster.sql(r#"CREATE SCHEMA staging; CREATE SCHEMA "Blue-1""#);
    let both = "set `search_path=public` to keep that store, or `search_path=staging` to start a new one";
    assert_refused(&ingest(&folder, &on("staging,public"), "upland"), both);
    assert_refused(&folder.run(&format!("hos export --store '{}'", on("STAGING,public"))), both);
    assert_refused(&ingest(&folder, &on("%22Blue-1%22,public"), "upland"), r#"`search_path="Blue-1"` to start"#);
    assert_eq!(tables_in(&cluster, "staging"), "");

    assert_as_stored(&folder, &on("public"));
    assert_eq!(ingest(&folder, &on("staging"), "upland").code, 0);
    assert_eq!(ingest(&folder, &on("staging,public"), "valley").code, 0);
    let tenants =
        |schema| cluster.sql(&format!("SELECT split_part(place, '/', 1) FROM {schema}.hos_properties ORDER BY 1"));
    assert_eq!([tenants("public"), tenants("staging")], ["harbour", "upland\nvalley"]);
}

/// The first release did this if an idempotency store had made `hephkit_schema` in the later schema.
#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn tables_whose_version_is_noted_in_a_later_schema_open_whole() {
    let folder = Folder::new();
    let cluster = first_release();
    cluster.sql("ALTER SCHEMA public RENAME TO staging; CREATE SCHEMA public");
    cluster.sql("ALTER TABLE staging.hephkit_schema SET SCHEMA public");
    let store = format!("{}&options[search_path]=staging,public", cluster.url());
    assert_as_stored(&folder, &store);
    assert_eq!(ingest(&folder, &store, "upland").code, 0);
    assert_as_stored(&folder, &store);
    assert_eq!(tables_in(&cluster, "public"), "hephkit_schema");
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn the_first_delivery_after_a_switchover_succeeds() {
    let (folder, [desk, _], event) = configured();
    let primary = Cluster::create();
    let address = Address::of(&primary);
    let server = Server::start(&folder, &format!("serve.yaml --store '{}'", address.url()));
    let deliver = || exchange(&server.address, &request("desk", &desk, &event)).unwrap().status;
    let standby = primary.standby();

    address.move_to(&standby);
    primary.stop("fast");
    primary.start();
    assert_eq!([deliver(), deliver(), deliver()], [503; 3]);
    address.move_to(&primary);
    assert_eq!(deliver(), 200);
}

#[test]
#[ignore = "needs PostgreSQL's server programs and PgBouncer"]
fn pgbouncer_works_in_session_mode_and_is_refused_where_it_would_not() {
    let folder = Folder::new();
    let cluster = Cluster::create();
    // From 1.24 on, PgBouncer keeps prepared statements unless it is told not to. Before 1.21 it has no such setting.
    let version = folder.ok("/usr/sbin/pgbouncer --version").stdout;
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    let forgetful = if minor >= 21 { "max_prepared_statements = 0" } else { "" };
    for settings in [
        "pool_mode = transaction",
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 5",
        "pool_mode = statement",
    ] {
        let bouncer = cluster.bouncer(&format!("{settings}\n{forgetful}"));
        for _on_used_connections_too in 0..2 {
            assert_refused(&ingest(&folder, &bouncer.url, "upland"), "pooler in transaction or statement mode");
        }
    }
    {
        let bouncer = cluster.bouncer("ignore_startup_parameters = options");
        let run = ingest(&folder, &format!("{}&options[search_path]=staging", bouncer.url), "upland");
        assert_refused(&run, "a pooler drops it, and with it the search_path");
    }
    assert_eq!(tables_in(&cluster, "public"), "");

    let bouncer = cluster.bouncer("");
    assert_eq!(ingest(&folder, &bouncer.url, "upland").json()["situations"], 2);
    assert_eq!(folder.contents(&bouncer.url), folder.contents(&cluster.url()));
}
