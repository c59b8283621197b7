use super::Run;

#[test]
fn the_examples_of_the_guide_do_what_it_says() {
    let guide = include_str!("../../../../../docs/playing.md").replace("\r\n", "\n");
    let examples = guide.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut classes = Vec::from_iter(examples.map(|text| (text.trim_end().rsplit(' ').next().unwrap(), text)));
    let director = "C = {} function C:OnStart()
        local world = self.world
        if require('Score')._restarts > 0 then return print('restarted') end
        local enemy, boss, lift = world:Spawn('Enemy', { speed = 4 }), world:Spawn('Boss'), world:Spawn('Lift')
        local first, second = self.entity:CreateComponent('Fire'), self.entity:CreateComponent('Fire')
        first:Ignite(enemy) second:Ignite(boss)
        Time.At(1.75, function() second:Douse() print(math.round(enemy.transform.position.z), boss:GetComponent('Enemy'):GetSpeed()) end)
        Time.At(2.75, function() print(enemy:IsValid(), boss:GetComponent('Health').points, lift.transform.position.y) end)
        Time.At(5, function() print(math.round(lift.transform.position.y * 100)) self.entity:GetComponent('Referee'):Restart() end)
        end";
    classes.push(("Director", director));
    let mut run = Run::start(&classes, "add('e', 'Director'):CreateComponent('Referee', { level = world })");
    assert_eq!(run.said(301), "-7 3; false 40 3; 0; restarted");
}
