<game name="Sample" init="Yard">
  <settings><id value="sample"/><multiplayer><avatar value="Walker"/></multiplayer></settings>
  <folder name="Spare" folder="" alwaysInclude="true"/>
  <texture key="1000000000000001" file="planks.png"/>
  <sound key="1000000000000002" file="beep.wav"/>
  <font key="1000000000000003" file="wedge.ttf"/>
  <model key="1000000000000004" file="rig.gltf"/>
  <material key="1000000000000005" name="Tar">
    <color value="#204060"/><texture value="planks"/><mapping><tilingU value="2"/></mapping>
  </material>
  <script key="1000000000000006" name="Door"><text><![CDATA[
local Door = {
    speed = 2, -- Metres a second
    label = "Gate",
    travel = Math.Vector3(0, 3, 0),
    hits = Field.Integer(3, { min = 1, max = 9 }),
    mood = Field.Enum("calm", { "calm", "angry" }),
    creak = Field.Asset("Sound"),
    stops = Field.List(Field.Entity()),
    mesh = Inject("Mesh"),
}
Door.Network = { runsOn = "Both", replicated = { "speed", "stops" } }

function Door:OnStart()
    print(self.label, self.speed, self.mood, #self.stops)
    if Network.IsServer() then
        self.entity:Send(self.entity, "Open", { time = 0.1 })
        self.mesh:SetMaterial({ metallic = 1 })
    end
end

function Door:OnUpdate()
    local avatar = Network.IsClient() and not Network.IsServer() and Network.GetAvatar()
    if avatar then
        avatar:Send(avatar, "Stride", { way = Math.Vector3(1, 0, 0) })
        avatar:Send(self.entity, "Knock", { words = "Hello", beats = { 1, 2 } })
    end
end

return Door
]]></text></script>
  <script key="1000000000000007" name="Knock"><text><![CDATA[
local Knock = { words = "", at = Field.Entity(), beats = Field.List(Field.Number(0)) }
Knock.Network = { fromClients = true, toClients = true }

function Knock:Apply(from, to)
    to:GetComponent("Door").speed += 1
end

return Knock
]]></text></script>
  <script key="1000000000000008" name="Stride"><text><![CDATA[
local Stride = { way = Math.Vector3(0, 0, 0) }
Stride.Network = { fromClients = true, predicted = true }

function Stride:Apply(from, to)
    to:GetComponent("Character"):Move(self.way)
end

return Stride
]]></text></script>
  <graph key="1000000000000009" name="Open" entry="ask">
    <parameter name="time" kind="Number"><default value="1"/><min value="0"/></parameter>
    <node id="ask" message="Branch"><test value="Tag"/><tag value="gate"/><wire exit="Yes" to="lift"/></node>
    <node id="lift" message="Move"><by y="3"/><bind field="seconds" to="$time"/></node>
  </graph>
  <type key="100000000000000a" name="Walker"><component class="Character"/></type>
  <type key="100000000000000b" name="Post">
    <component class="Mesh"><shape value="Cylinder"/><material value="Tar"/></component>
    <entity name="Lamp"><component class="Light"><range value="4"/></component></entity>
    <entity name="Bell"><component class="Sound"><sound value="beep"/></component></entity>
  </type>
  <type key="100000000000000c" name="Tall post" extends="Post">
    <component class="Transform"><scale y="2"/></component>
    <remove child="Bell"/>
  </type>
  <world key="100000000000000d" name="Yard">
    <settings><gravity y="-5"/><sky><image value="planks"/></sky></settings>
    <entity name="Ground"><component class="Terrain"><cellsX integer="6"/><cellsZ integer="6"/></component></entity>
    <entity name="Gate" tags="gate heavy">
      <component class="Transform"><position x="2"/><rotation y="90"/></component>
      <component class="Mesh"/>
      <component class="Door"><mood value="angry"/><creak value="beep"/><stops><item value="East/Lamp"/></stops></component>
      <component class="Door" label="Spare" enabled="false">return { speed = 0.5, label = "Tür &lt;2&gt;" }</component>
    </entity>
    <entity name="East" type="Tall post">
      <override child="Lamp"><component class="Light"><color value="1 0.5 0"/></component><entity name="Moth"/></override>
    </entity>
    <entity name="West" type="Post"><remove class="Mesh"/></entity>
    <entity name="Flag" type="rig"/>
    <entity name="Ball">
      <component class="Transform"><position y="3"/></component>
      <component class="RigidBody"/><component class="Collider"><shape value="Sphere"/></component>
      <component class="Joint"><other value="Wall"/></component><component class="Particles"/>
    </entity>
    <entity name="Wall" locked="true"><component class="Transform"><position z="2"/></component><component class="Brush"/></entity>
    <entity name="Guard"><component class="NavAgent"/><component class="Sprite"/></entity>
    <entity name="Round"><component class="Path"><points><item x="1"/><item z="1"/></points></component></entity>
    <entity name="Own">
      <component class="Network"><scope value="Client"/></component><component class="Camera"/>
      <entity name="Score"><component class="Text"><text value="A"/><font value="wedge"/></component><component class="Rect"/></entity>
    </entity>
  </world>
</game>
