//! A Git host on loopback: `git http-backend` behind a login, with or without LFS.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use loam_team::git::Remote;
use serde_json::{Value, json};

use super::fixture::Hub;

pub(super) const LOGIN: &str = "ann:opensesame";
const ENCODED_LOGIN: &str = "Basic YW5uOm9wZW5zZXNhbWU=";

#[derive(Clone)]
pub(super) struct Server {
    address: String,
    root: PathBuf,
    has_lfs: bool,
}

struct Request {
    method: String,
    target: String,
    headers: BTreeMap<String, String>,
    body: Vec<u8>,
}

type Response = (String, String, Vec<u8>);

impl Server {
    /// It serves until the process ends.
    pub(super) fn start(hub: &Hub, has_lfs: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), root: hub.folder.path().into(), has_lfs };
        let serving = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serving = serving.clone();
                thread::spawn(move || serving.serve(&stream));
            }
        });
        server
    }

    pub(super) fn remote(&self, login: Option<&str>, name: &str) -> Remote {
        let login = login.map(|login| format!("{login}@")).unwrap_or_default();
        Remote::new(&format!("http://{login}{}/{name}", self.address), Path::new("."), false).unwrap()
    }

    pub(super) fn large_files(&self) -> PathBuf {
        self.root.join("large")
    }

    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let request = Request::read(stream)?;
        let (status, headers, body) = if let Some(hash) = request.target.strip_prefix("/large/") {
            self.large_file(&request, &self.large_files().join(hash))
        } else if request.header("authorization") != ENCODED_LOGIN {
            ("401 Unauthorized".into(), "WWW-Authenticate: Basic realm=\"hub\"\r\n".into(), Vec::new())
        } else if self.has_lfs && request.target.ends_with("/info/lfs/objects/batch") {
            self.batch(&serde_json::from_slice(&request.body).unwrap())
        } else {
            self.backend(&request)
        };
        let head = format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
        stream.write_all(&[head.into_bytes(), body].concat()).ok()
    }

    fn large_file(&self, request: &Request, path: &Path) -> Response {
        if request.method == "GET" {
            return ("200 OK".into(), String::new(), fs::read(path).unwrap());
        }
        fs::create_dir_all(self.large_files()).and_then(|()| fs::write(path, &request.body)).unwrap();
        ("200 OK".into(), String::new(), Vec::new())
    }

    fn batch(&self, asked: &Value) -> Response {
        let operation = asked["operation"].as_str().unwrap();
        let answer = |object: &Value| {
            let (mut answer, hash) = (object.clone(), object["oid"].as_str().unwrap());
            if operation == "download" && !self.large_files().join(hash).exists() {
                answer["error"] = json!({ "code": 404, "message": "No such object" });
            } else {
                answer["authenticated"] = json!(true);
                answer["actions"] = json!({ operation: { "href": format!("http://{}/large/{hash}", self.address) } });
            }
            answer
        };
        let body = json!({ "objects": Vec::from_iter(asked["objects"].as_array().unwrap().iter().map(answer)) });
        ("200 OK".into(), "Content-Type: application/vnd.git-lfs+json\r\n".into(), body.to_string().into())
    }

    fn backend(&self, request: &Request) -> Response {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let mut backend = Command::new("git");
        backend.arg("http-backend").env("GIT_PROJECT_ROOT", &self.root).envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "ann"),
            ("REQUEST_METHOD", &request.method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("CONTENT_TYPE", request.header("content-type")),
            ("HTTP_CONTENT_ENCODING", request.header("content-encoding")),
            ("GIT_PROTOCOL", request.header("git-protocol")),
        ]);
        let mut backend = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        backend.stdin.take().unwrap().write_all(&request.body).ok();
        let printed = backend.wait_with_output().unwrap().stdout;
        let end = printed.windows(4).position(|run| run == b"\r\n\r\n").unwrap();
        let headers = String::from_utf8_lossy(&printed[..end + 2]).into_owned();
        let status = headers.lines().find_map(|line| line.strip_prefix("Status: ")).unwrap_or("200 OK").to_owned();
        (status, headers, printed[end + 4..].to_vec())
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let lines: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let mut words = lines.first()?.split(' ').map(str::to_owned);
        let headers = lines.iter().filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut request = Self { method: words.next()?, target: words.next()?, headers, body: Vec::new() };
        request.body = vec![0; request.header("content-length").parse().unwrap_or(0)];
        reader.read_exact(&mut request.body).ok().map(|()| request)
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}
