-- The client's side of a player: it follows the avatar with the camera, and turns input into messages.
local Player = {
    hud = Field.Asset("World", { required = true }),
    spellbook = Field.Asset("World", { required = true }),
    marker = Field.Entity({ required = true }),   -- Lies beneath what a spell would hit
    offset = Math.Vector3(0, 15, 11.5),           -- From the avatar to the camera
}
Player.Network = { runsOn = "Client" }

local Spell, Screens, Cover = require("Spell"), require("Screens"), require("Cover")
local V = Math.Vector3

function Player:OnStart()
    Screens._spellbook = self.spellbook
    Game.Activate(self.hud)
end

function Player:OnUpdate(dt)
    local avatar = Network.GetAvatar()
    if not avatar then return end
    local place = avatar.transform.worldPosition * V(1, 0, 1) + self.offset + V(0, 0, -2)
    self.transform.position = self._hasArrived and Math.Damp(self.transform.position, place, 7, dt) or place
    self._hasArrived = true

    if Input.WasPressed("spellbook") or Input.WasPressed("pause") then Screens.ToggleSpellbook() end
    local isBusy = Screens.IsSpellbookOpen()
    local stick = isBusy and V.Zero or Input.GetAxis("move")
    avatar:Send(avatar, "Walk", { way = V(stick.x, 0, -stick.y) })

    local target = not isBusy and self:Aim(avatar)
    if target then self.marker.transform.worldPosition = target.transform.worldPosition + V(0, 0.06, 0) end
    if self.marker:IsActive() ~= (target ~= false) then self.marker:SetActive(target ~= false) end
    if isBusy then return end
    if Input.WasPressed("use") then avatar:Send(avatar, "Reach") end
    if (Input.IsDown("fire") or Input.IsDown("cast")) and Screens.GetCharge() == 1 then self:Cast(avatar, target) end
end

-- What is in sight, in range and nearest to the mouse; false if nothing is. Keys and gamepads take the nearest, and favour guards.
function Player:Aim(avatar)
    if Input.IsDown("fire") or Input.GetMouseMotion() ~= V.Zero then self._usesMouse = true end
    if Input.IsDown("cast") then self._usesMouse = false end
    local here, range = avatar.transform.worldPosition, avatar:GetComponent("Wizard").range
    local ray = self._usesMouse and Input.GetMouseRay()
    local point = ray and ray.direction.y < 0 and ray.origin + ray.direction * ((0.8 - ray.origin.y) / ray.direction.y) or here

    local best, least = false, math.huge
    for _, thing in self.world:FindTagged("mortal") do
        local there = thing.transform.worldPosition
        local isFair = Network.GetOwner(thing) ~= avatar and thing:GetComponent("Health").points > 0
        local miss = there:Distance(point) + ((ray or thing:HasComponent("Guard")) and 0 or range)
        if isFair and there:Distance(here) <= range and miss < least and not Cover.IsBetween(avatar, thing) then
            best, least = thing, miss
        end
    end
    return best
end

function Player:Cast(avatar, target)
    local spell = Spell.Compose(avatar:GetComponent("Composer"), Spell.GetRunes())
    if not Spell.NeedsTarget() then target = avatar end
    if not spell.message or not target then return Screens.Complain(spell.reason or "Nothing is in sight") end
    avatar:Send(target, spell.message)
    Screens.Recharge(avatar:GetComponent("Wizard"):GetRecharge(spell.cost))
end

return Player
