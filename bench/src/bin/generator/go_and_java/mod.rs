//! What the adapters of Go and Java cost, over a kept connection on loopback. It needs `.ci/setup/{client-tools,java}`.
//!
//! Each server listens twice in one process, without the adapter and then with it, and prints the two ports.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::{fs, iter};

use hephkit_bench::{Contender, Row, race, run, workspace_root};

use crate::{hephgen, registries};

const CODES: usize = 2000;
const SETTINGS: &str = "include: [heph]\ntargets: [go, java]\npackages: { go: example.com/acme, java: acme }\n";
const JARS: [&str; 5] =
    ["jackson-annotations", "jackson-core", "jackson-databind", "jakarta-annotation-api", "tomcat10-embed-core"];
/// Enough for the JVM to compile what is hot.
const WARM_UP_REQUESTS: usize = 20_000;

pub fn rows() {
    let project = registries::project("errors", (0..CODES).map(registries::error));
    let write = |path: &str, text: &str| fs::write(project.path().join(path), text).unwrap();
    write("spec/hephgen.yaml", &(fs::read_to_string(project.path().join("spec/hephgen.yaml")).unwrap() + SETTINGS));
    run(&mut hephgen(&project, "generate"));

    let go = Some(workspace_root().join("target/tools/go/bin/go")).filter(|path| path.exists());
    write(
        "go.mod",
        "module app\ngo 1.22\nrequire example.com/acme v0.0.0\nreplace example.com/acme => ./generated/go\n",
    );
    write("main.go", include_str!("main.go"));
    run(Command::new(go.unwrap_or("go".into())).current_dir(&project).arg("build"));
    compare("net/http", &mut Command::new(project.path().join("app")));

    let class_path =
        String::from_iter(iter::once("classes".into()).chain(JARS.map(|it| format!(":/usr/share/java/{it}.jar"))));
    write("Server.java", include_str!("Server.java"));
    let compile = ["-cp", &class_path, "-sourcepath", "generated/java/src/main/java", "-d", "classes", "Server.java"];
    run(Command::new("javac").current_dir(&project).args(compile));
    compare("Tomcat", Command::new("java").current_dir(&project).args(["-cp", &class_path, "Server"]));
}

fn compare(framework: &str, server: &mut Command) {
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut ports = BufReader::new(server.stdout.take().unwrap()).lines().map(|line| line.unwrap().parse().unwrap());
    let [mut plain, mut adapted] = [(); 2].map(|()| Connection::to(ports.next().unwrap()));
    let jobs = [
        ("a successful request", "/ok", "no adapter", 1.0 / 1.05),
        ("an unknown route", "/nowhere", "its own 404", 1.0),
        ("a code with a member", "/refused", "its own error", 1.0),
    ];
    for (_, path, ..) in jobs.iter().cycle().take(WARM_UP_REQUESTS * jobs.len()) {
        assert_eq!(plain.get(path), adapted.get(path), "{path}");
    }
    for (job, path, peer, target) in jobs {
        let [ours, theirs] = race([Contender::new(|| adapted.get(path)), Contender::new(|| plain.get(path))]);
        Row::new(format!("{framework}: {job}"), ours).against(peer, theirs).target(target).print();
    }
    // A server ends when its input does, so none outlives a failed run.
    server.wait().unwrap();
}

struct Connection(BufReader<TcpStream>);

impl Connection {
    fn to(port: u16) -> Self {
        Self(BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap()))
    }

    /// Reads the whole response, and returns its status.
    fn get(&mut self, path: &str) -> u16 {
        const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
        let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nTraceparent: {TRACEPARENT}\r\n\r\n");
        self.0.get_mut().write_all(request.as_bytes()).unwrap();
        let head = Vec::from_iter((&mut self.0).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        self.0.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
        head[0].split(' ').nth(1).unwrap().parse().unwrap()
    }
}
