use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{Desk, LOAM, assert_mentions};

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_packages_hold_the_programs_their_desktop_files_and_the_notices() {
    let desk = Desk::new();
    // Small stand-ins that run the real program, since compressing a debug build takes minutes.
    for program in ["built/loam", "built/loam-player"] {
        desk.write(program, format!("#!/bin/sh\nexec '{LOAM}' \"$@\"\n"));
        std::fs::set_permissions(desk.path(program), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../studio/packaging/package.py");
    let mut package = Command::new("python3");
    package.arg("-B").arg(script).args(["--binaries", "built", "--out", "out put"]).current_dir(desk.path(""));
    let made = output_of(&mut package);
    let packages = Vec::from_iter(made.lines());

    std::fs::create_dir(desk.path("installed")).unwrap();
    output_of(Command::new("tar").args(["-xf", packages[0], "--strip-components=1", "-C"]).arg(desk.path("installed")));
    let version = output_of(Command::new(desk.path("installed/bin/loam")).arg("--version"));
    assert_eq!(version.trim(), format!("loam {}", env!("CARGO_PKG_VERSION")));

    let shared = |path: &str| std::fs::read_to_string(desk.path("installed/share").join(path)).unwrap();
    assert_mentions(&shared("applications/loam.desktop"), &["Exec=loam %f", "MimeType=application/x-loam-project"]);
    let project = std::fs::read(desk.path("p.mud")).unwrap();
    let magic = format!(r#"offset="68" value="{}""#, String::from_utf8_lossy(&project[68..72]));
    assert_mentions(&shared("mime/packages/loam.xml"), &["application/x-loam-project", "*.mud", &magic]);
    assert_mentions(&shared("zsh/vendor-completions/_loam"), &["#compdef loam", "--template"]);
    let of_both = ["Roblox Corporation", "SIL OPEN FONT LICENSE", "Mozilla Public License", "rapier3d"];
    assert_mentions(&shared("doc/loam/THIRD-PARTY.txt"), &[&of_both[..], &["meshoptimizer", "rusqlite"]].concat());
    assert_mentions(&shared("doc/loam/PLAYER-NOTICES.txt"), &of_both);
    assert!(!shared("doc/loam/PLAYER-NOTICES.txt").contains("rusqlite"));

    // Systems that are not like Debian make only the archive.
    if Command::new("dpkg-deb").arg("--version").output().is_ok() {
        let listing = output_of(Command::new("dpkg-deb").args(["--contents", packages[1]]));
        assert_mentions(&listing, &["usr/bin/loam-player", "apps/loam.png", "apps/loam.svg", "doc/loam/copyright"]);
        assert!(listing.lines().all(|line| line.contains("root/root")), "{listing}");
    }
}

#[test]
fn bash_completes_commands_and_their_values() {
    let desk = Desk::new();
    desk.write("loam.bash", desk.raw(&["completions", "bash"]).out);
    let complete = |words: &str| {
        let script = format!(
            r#"source loam.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
               _loam loam "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[*]}}""#
        );
        output_of(Command::new("bash").args(["-c", &script]).current_dir(desk.path("")))
    };
    assert_eq!(complete("loam imp"), "import\n");
    assert_eq!(complete("loam resolve a.mud --th"), "--theirs\n");
    assert_eq!(complete("loam new a.mud --template pl"), "platformer\n");
}
