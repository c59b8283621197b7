local Lamp = {}
function Lamp:EnterLit() self.isLit = true end
function Lamp:UpdateLit() return self.machine.time >= 2 and "Dark" end
function Lamp:EnterDark() self.isLit = false end

Test.Case("a lamp goes out by itself", function()
    Lamp.machine = StateMachine(Lamp, "Dark")
    Lamp.machine:Switch("Lit")
    Lamp.machine:Update(1)
    Test.Equal(Lamp.isLit, true)
    Lamp.machine:Update(1)
    Test.Equal({ Lamp.machine.state, Lamp.machine.previous }, { "Dark", "Lit" })
end)
