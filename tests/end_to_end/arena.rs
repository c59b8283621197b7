//! The arena template, alone and with a server and two clients.

use crate::running::Running;
use crate::support::{Desk, assert_mentions};

/// Casts from the sanctuary, then steps out and casts until something burns. The second player then leaves.
const BOT: &str = "
    local Bot, Screens = {}, require('Screens')
    function Bot:OnStart()
        Time.Run(function()
            Time.Wait(function() return #Network.GetAvatars() == 2 end)
            local me = Network.GetAvatar()
            Input.Simulate('cast', true)
            Time.Wait(function() return string.find(Screens.GetComplaint(), 'sanctuary') end)
            print('refused')
            while #self.world:FindAll('Burning') == 0 do
                Input.Simulate('move', Math.Vector3(0, me.transform.position.z > 6 and 1 or 0, 0))
                Time.Wait()
            end
            print('something burns')
            if me:GetName() == 'Amber' then Game.Quit() end
        end)
    end
    return Bot";

#[test]
fn it_passes_its_check_and_plays_alone() {
    let desk = Desk::with_template("arena");
    assert_mentions(&desk.ok("check", &[]), &["No problems found"]);
    assert_mentions(&desk.ok("play", &["--headless", "--frames", "300"]), &["Azure enters the arena"]);
}

#[test]
fn two_clients_cast_spells_that_the_servers_rules_judge() {
    let desk = Desk::with_template("arena");
    desk.write("Bot.lua", BOT);
    desk.ok("import", &["Bot.lua"]);
    desk.lua(
        "world:Find('Client'):CreateComponent('Bot') world:Find('Keg').transform.position = Math.Vector3(0, 0, 1)",
    );
    let mut server = Running::start(&mut desk.command(&["serve", "p.mud", "--listen", "127.0.0.1:0"]));
    let address = server.expect("Listening on ");
    let join = || {
        Running::start(&mut desk.command(&["play", "p.mud", "--headless", "--frames", "36000", "--connect", &address]))
    };
    let _first = join();
    server.expect("Azure enters the arena");
    let mut second = join();
    second.expect("refused");
    second.expect("something burns");
    let (code, lines) = second.finish();
    assert!(code == Some(0) && !lines.iter().any(|line| line.contains("error")), "{lines:?}");
}

#[test]
fn its_rules_hold_after_a_message_is_renamed() {
    let desk = Desk::with_template("arena");
    desk.ok("mv", &["Scripts/Damage", "Scripts/Wound"]);
    assert_mentions(&desk.ok("test", &["Spells"]), &["passed, 0 failed"]);
}
