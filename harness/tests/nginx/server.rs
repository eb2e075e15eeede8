//! An nginx of the test's own, on a free loopback port, configured as `docs/guide/nginx.md` says.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

const DOCS: &str = include_str!("../../../docs/guide/nginx.md");
const DOCUMENTED_LISTEN: &str = "127.0.0.1:8080";
const DOCUMENTED_DAEMON: &str = "http://127.0.0.1:4170";

#[derive(Clone)]
pub(crate) struct Config {
    main: &'static str,
    site: String,
}

impl Config {
    /// The configuration in the docs.
    pub(crate) fn tuned() -> Self {
        let block = DOCS.split("```nginx").nth(1).and_then(|rest| rest.split("```").next());
        Self { main: "", site: block.expect("docs/guide/nginx.md has an nginx block").into() }
    }

    /// Nothing but `proxy_pass`.
    pub(crate) fn untuned() -> Self {
        let location = format!("location / {{ proxy_pass {DOCUMENTED_DAEMON}; }}");
        Self { main: "", site: format!("server {{ listen {DOCUMENTED_LISTEN}; {location} }}") }
    }

    pub(crate) fn replacing(self, old: &str, new: &str) -> Self {
        assert!(self.site.contains(old), "the configuration has no {old:?}");
        Self { site: self.site.replace(old, new), ..self }
    }

    /// Adds directives outside the `http` block.
    pub(crate) fn with_main(self, main: &'static str) -> Self {
        Self { main, ..self }
    }

    /// The settings outside the site are those of Debian's nginx.conf, but for paths and the number of workers.
    fn file(&self, listen: &str, upstream: &str) -> String {
        let site =
            self.site.replace(DOCUMENTED_LISTEN, listen).replace(DOCUMENTED_DAEMON, upstream);
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|module| format!("{module}_temp_path {module};"))
            .concat();
        format!(
            "{} daemon off; pid pid; error_log log notice; events {{ worker_connections 768; }}
             http {{ sendfile on; tcp_nopush on; gzip on; access_log off; {temporary} {site} }}",
            self.main
        )
    }
}

pub(crate) struct Nginx {
    pub(crate) url: String,
    master: Child,
    folder: TempDir,
}

impl Nginx {
    pub(crate) fn start(config: &Config, upstream: &str) -> Self {
        let folder = TempDir::new().unwrap();
        // Under root, the workers run as another user.
        fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).unwrap();
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let listen = socket.local_addr().unwrap().to_string();
        let file = folder.path().join("nginx.conf");
        fs::write(&file, config.file(&listen, upstream)).unwrap();
        // nginx inherits the sockets that `NGINX` lists, so nobody else can take the port meanwhile.
        let master = Command::new("nginx")
            .args(["-e", "log", "-p"])
            .args([folder.path(), "-c".as_ref(), &file])
            .env("NGINX", "0;")
            .stdin(OwnedFd::from(socket))
            .spawn()
            .expect("nginx is on the PATH");
        Self { url: format!("http://{listen}"), master, folder }
    }

    /// Does what `nginx -s reload` does, and waits until the old worker has stopped accepting.
    pub(crate) async fn reload(&self) {
        self.signal(Signal::HUP);
        while !self.log().contains("gracefully shutting down") {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.master), signal).unwrap();
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
        if !self.master.wait().is_ok_and(|status| status.success()) {
            eprintln!("nginx failed:\n{}", self.log());
        }
    }
}
