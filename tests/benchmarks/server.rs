//! A server with 10,000 entities and 64 clients, over real connections on loopback.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::RecvTimeoutError::Timeout;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use loam_edit::{Command, Project};
use loam_net::{Event, Host, Peer, Terms};
use loam_player::{Address, Conditions, NetworkState, PlayOptions, PlayThread, Role, StepClock};
use loam_runtime::{MOST_CLIENT_PACKET_BYTES, MOST_SERVER_PACKET_BYTES, PROTOCOL_VERSION};
use loam_scene::codec::Codec;
use loam_scene::{AssetSource, struct_codec};

const CLIENTS: usize = 64;
const SETTLING: Duration = Duration::from_secs(4);
const MEASURED: Duration = Duration::from_secs(10);

/// A field 500 metres across, with the avatars spread over it. The argument is how many of every ten entities move.
const LEVEL: &str = "
    local world, moving = Editor.OpenWorld('Worlds/Main'), tonumber((...))
    for i = 0, 9999 do
        local it = world:CreateEntity('thing')
        it.transform.position = Math.Vector3(i % 100 * 5, 0, i // 100 * 5)
        it:CreateComponent('Mesh')
        if i % 10 < moving then it:CreateComponent('Wanderer') end
    end
    for i = 0, 63 do
        local it = world:CreateEntity('spawn')
        it.transform.position = Math.Vector3(75 + i % 8 * 50, 0, 75 + i // 8 * 50)
        it:AddTag('spawn')
    end
    local avatar = world:CreateEntity('avatar')
    avatar:CreateComponent('Mesh')
    avatar:CreateComponent('Wanderer')
    Editor.GetSettings().multiplayer = { avatar = Editor.CreateType('Types/Avatar', avatar) }
    avatar:Destroy()";

/// It takes all that it is sent and answers at each step, but keeps no world, so that 64 of them leave the server its core.
struct LightClient {
    host: Host,
    steps: u64,
    event_bytes: u64,
    bytes: usize,
}

/// The runtime's form of a client's latest steps.
struct Steps {
    read: u64,
    newest: u64,
    orders: Vec<Vec<u32>>,
}

struct_codec!(Steps { read, newest, orders });

pub(crate) fn measure(directory: &Path) {
    for moving in [1, 10] {
        let mut project = Project::create(&directory.join(format!("server-{moving}.mud"))).unwrap();
        let script = include_str!("Wanderer.lua");
        project.run(Command::new("Add", |transaction| transaction.create_script(None, "Wanderer", script))).unwrap();
        let (project, built) = project.run_script("level", LEVEL, &[moving.to_string()], |_| ());
        built.unwrap();
        measure_server(&project, &format!("A server with 10,000 entities, {moving},000 moving, and {CLIENTS} clients"));
    }
}

fn measure_server(project: &Project, work: &str) {
    let (assets, world) = (project.assets().clone(), project.start_world().unwrap());
    let role = Role::Server { listen: Address::loopback(0), password: String::new() };
    let (options, (wake, woken)) = (PlayOptions { role, headless: true, ..PlayOptions::default() }, mpsc::channel());
    let waker = Arc::new(move || wake.send(()).unwrap_or_default());
    let server = PlayThread::start(assets.clone(), world, assets.world(world).unwrap(), options, waker);
    let next = || {
        woken.recv().unwrap();
        let frame = server.take_frame();
        assert_eq!((&frame.refusal, &frame.output[..]), (&None, &[][..]));
        let Some(NetworkState::Serving { address, clients, step_time }) = frame.network else { unreachable!() };
        (address, clients, step_time, frame.steps)
    };
    let terms = Terms {
        version: PROTOCOL_VERSION,
        project: assets.settings().get("id").and_then(|id| id.as_str()).unwrap().to_owned(),
        password: String::new(),
        largest_from_client: MOST_CLIENT_PACKET_BYTES,
        largest_from_server: MOST_SERVER_PACKET_BYTES,
        longest_silence: Duration::from_secs(30),
    };
    let address = next().0.into();
    let connect = |_| Host::connect(&address, terms.clone(), Conditions::default()).unwrap();
    let clients = (0..CLIENTS).map(connect).map(|host| LightClient { host, steps: 0, event_bytes: 0, bytes: 0 });
    let (mut clients, is_measuring) = (Vec::from_iter(clients), AtomicBool::new(false));

    let (mut times, mut steps) = (Vec::new(), Vec::new());
    std::thread::scope(|scope| {
        let (clients, is_measuring) = (&mut clients, &is_measuring);
        // The clients play until this is dropped.
        let (_playing, stop) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut clock = StepClock::starting(Instant::now());
            while stop.recv_timeout(clock.next_due().saturating_duration_since(Instant::now())) == Err(Timeout) {
                for _ in 0..clock.take_due(Instant::now()) {
                    clients.iter_mut().for_each(|client| client.step(is_measuring.load(SeqCst)));
                }
            }
        });
        let start = Instant::now();
        while next().1 < CLIENTS {
            assert!(start.elapsed() < Duration::from_secs(60), "not all clients have joined");
        }
        let start = Instant::now();
        while start.elapsed() < SETTLING + MEASURED {
            let (_, joined, time, step) = next();
            assert_eq!(joined, CLIENTS);
            if start.elapsed() > SETTLING {
                is_measuring.store(true, SeqCst);
                times.push(time);
                steps.push((step, Instant::now()));
            }
        }
    });
    let ((first, begun), (last, ended)) = (steps[0], steps[steps.len() - 1]);
    let rate = (last - first) as f64 / (ended - begun).as_secs_f64();
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [mean, slow] = [mean, times[times.len() * 99 / 100]].map(|time| time.as_secs_f64() * 1e3);
    let kilobytes = clients.iter().map(|client| client.bytes as f64 / 1e3 / MEASURED.as_secs_f64());
    let (least, most) = kilobytes.fold((f64::MAX, 0.0_f64), |(least, most), it| (least.min(it), most.max(it)));
    assert!(least > 0.0, "a client was not served");
    println!("| {work} | {rate:.1} steps a second |");
    println!("| One step of it, with receiving and sending | {mean:.2} ms on average; 99 in 100 under {slow:.2} ms |");
    println!("| What each client is sent | {least:.0} to {most:.0} kB a second |");
}

impl LightClient {
    /// It speaks just enough of the protocol for the server to take it for one that keeps up.
    fn step(&mut self, is_measuring: bool) {
        const EVENTS: u8 = 1;
        const STEPS: u32 = 2;
        for event in self.host.take_events() {
            match event {
                Event::Packet(_, packet) => {
                    self.event_bytes += if packet[0] == EVENTS { packet.len() as u64 } else { 0 };
                    self.bytes += if is_measuring { packet.len() } else { 0 };
                }
                Event::Left(_, reason) => panic!("a client was dropped: {reason}"),
                _ => {}
            }
        }
        self.steps += 1;
        let steps = Steps { read: self.event_bytes, newest: self.steps, orders: vec![Vec::new()] };
        self.host.send_datagram(Peer::SERVER, (STEPS, steps).to_bytes());
    }
}
