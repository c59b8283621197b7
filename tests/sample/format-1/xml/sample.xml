<?xml version="1.0" encoding="UTF-8"?>
<game version="1" name="Sample" init="Yard #100000000000000d">
  <settings replace="true">
    <id value="sample"/>
    <multiplayer>
      <avatar asset="Walker #100000000000000a"/>
    </multiplayer>
  </settings>
  <folder name="Spare" folder="" alwaysInclude="true"/>
  <world name="Yard" folder="Worlds" key="100000000000000d">
    <settings>
      <gravity x="0" y="-5" z="0"/>
      <sky>
        <image asset="planks #1000000000000001"/>
      </sky>
    </settings>
    <entity name="Ground" key="1f03ad7869c9b80c" order="0">
      <component class="Terrain" key="50e6d4b6bc294820">
        <field name="#bulk">
          <field name="h-1,-1" data="6c9152dcb5eea92c289a10057799564a1b36aba71aa065d90873bdc576cf43a9"/>
          <field name="h-1,0" data="2eae69dd0a313bffe388b54fe9ee5ed39e66d1bdb1ea330f1cfa102695a1b388"/>
          <field name="h0,-1" data="f71009071a0e710ace8970893996f01f277b73d2999bf9d5fcf0bdd595cab2ee"/>
          <field name="h0,0" data="b903b3a05be2b30d28a4f76c76cb08b77a29119c5fa9d2bce5d7dd57bf23be89"/>
        </field>
        <cellsX integer="6"/>
        <cellsZ integer="6"/>
      </component>
    </entity>
    <entity name="Gate" key="4f158dcdea018725" order="1">
      <properties>
        <tags>
          <item value="gate"/>
          <item value="heavy"/>
        </tags>
      </properties>
      <component class="Transform">
        <position x="2" y="0" z="0"/>
        <rotation degrees="0 90 0"/>
      </component>
      <component class="Mesh" key="694f5381a6b87e8f"/>
      <component class="Door #1000000000000006" key="00ddba7b20ee85a2">
        <creak asset="beep #1000000000000002"/>
        <mood value="angry"/>
        <stops>
          <item entity="Lamp #21c405898f5712ea"/>
        </stops>
      </component>
      <component class="Door #1000000000000006" key="322512e6b405fbcf" label="Spare" enabled="false">
        <label value="Tür &lt;2&gt;"/>
        <speed value="0.5"/>
      </component>
    </entity>
    <entity name="East" type="Tall post #100000000000000c" key="56d2c4d603258e05" order="2">
      <override child="Lamp #61f1830f3f990a68" extended="Lamp">
        <component class="Light" key="5185844f3d66005d" override="true">
          <color r="1" g="0.5" b="0" a="1"/>
        </component>
        <entity name="Moth" key="7c0ed262fb5d1a5d" order="0"/>
      </override>
    </entity>
    <entity name="West" type="Post #100000000000000b" key="6489f19d800d0963" order="3">
      <remove class="Mesh" key="14f879b21696285e"/>
    </entity>
    <entity name="Flag" type="rig #1000000000000004" key="3eec56c29c7e0512" order="4"/>
    <entity name="Ball" key="017a4c015509a124" order="5">
      <component class="Transform">
        <position x="0" y="3" z="0"/>
      </component>
      <component class="RigidBody" key="799196627c234b17"/>
      <component class="Collider" key="0c0c6eae9de72bab">
        <shape value="Sphere"/>
      </component>
      <component class="Joint" key="68270d9dd89ec636">
        <other entity="Wall #185197591c3e2618"/>
      </component>
      <component class="Particles" key="6fd3c150de8f9e86"/>
    </entity>
    <entity name="Wall" key="185197591c3e2618" order="6">
      <properties>
        <locked value="true"/>
      </properties>
      <component class="Transform">
        <position x="0" y="0" z="2"/>
      </component>
      <component class="Brush" key="41d7f308d8c5efd9"/>
    </entity>
    <entity name="Guard" key="77ca9b209fcdf4d5" order="7">
      <component class="NavAgent" key="2b9668b397a30200"/>
      <component class="Sprite" key="6d185700a7678bff"/>
    </entity>
    <entity name="Round" key="505ac511d6050e79" order="8">
      <component class="Path" key="20d4ac0902d73400">
        <points>
          <item x="1" y="0" z="0"/>
          <item x="0" y="0" z="1"/>
        </points>
      </component>
    </entity>
    <entity name="Own" key="1bd85b4984abcc3c" order="9">
      <component class="Network" key="4fd5e84520e74b27">
        <scope value="Client"/>
      </component>
      <component class="Camera" key="0be0ecbded6daef7"/>
      <entity name="Score" key="7f52c2e79d124323" order="0">
        <component class="Text" key="019df8683574420d">
          <font asset="wedge #1000000000000003"/>
          <text value="A"/>
        </component>
        <component class="Rect" key="7dc0132a58b170bc"/>
      </entity>
    </entity>
    <entity name="Walkable area" key="23ddd75a05006f8b" order="10">
      <component class="NavMesh" key="23ddd75a05006f8c">
        <field name="#bulk">
          <field name="n-1,-1" data="ef7b2edcf3b26bce20863476133bd59bd459cd776275162a242ece7db0bd8c5a"/>
          <field name="n-1,0" data="417a24a41c1c21e48e2a8165133da610d86ef0ecade4571656290b57942374fe"/>
          <field name="n0,-1" data="11a630e7790aa8be608d0333393ef49350eef013683c050d828586229b047e7b"/>
          <field name="n0,0" data="e09bf07c47cb5049b3053b8afe034be5b05db49af3867feb9fde1eed52084416"/>
        </field>
      </component>
    </entity>
  </world>
  <type name="Walker" folder="Types" key="100000000000000a" root="Walker #719a6802a6349cf0">
    <component class="Character" key="418f5132b2fad8c5"/>
  </type>
  <type name="Post" folder="Types" key="100000000000000b" root="Post #00016c918ba6df89">
    <component class="Mesh" key="14f879b21696285e">
      <material asset="Tar #1000000000000005"/>
      <shape value="Cylinder"/>
    </component>
    <entity name="Lamp" key="3ec261e68375b565" order="0">
      <component class="Light" key="5185844f3d66005d">
        <range value="4"/>
      </component>
    </entity>
    <entity name="Bell" key="5a87aa5bfe405668" order="1">
      <component class="Sound" key="420863d2e547d1fd">
        <sound asset="beep #1000000000000002"/>
      </component>
    </entity>
  </type>
  <type name="Tall post" folder="Types" key="100000000000000c" extends="Post #100000000000000b" root="Tall post #78c62860a3e92566">
    <component class="Transform">
      <scale x="1" y="2" z="1"/>
    </component>
    <remove child="Bell #5a87aa5bfe405668"/>
  </type>
  <model name="arm" folder="Models" key="031b5c3b4505bb7e">
    <entity name="Upper" key="031b5c3b4505bb7f" order="0">
      <entity name="Lower" key="031b5c3b4505bb80" order="1">
        <component class="Transform">
          <position x="0" y="0.5" z="0"/>
        </component>
      </entity>
    </entity>
    <entity name="Sleeve" key="031b5c3b4505bb81" order="2">
      <component class="Mesh" key="000000000000000c">
        <mesh asset="plate (mesh) #031b5c3b4505bb89"/>
      </component>
      <component class="Skin" key="000000000000000f">
        <joints>
          <item entity="Upper #031b5c3b4505bb7f"/>
          <item entity="Lower #031b5c3b4505bb80"/>
        </joints>
      </component>
      <component class="Morph" key="0000000000000010">
        <targets>
          <item>
            <name value="bent"/>
            <weight value="0.5"/>
          </item>
        </targets>
      </component>
    </entity>
    <entity name="Stand" key="031b5c3b4505bb82" order="3">
      <component class="Transform">
        <position x="0" y="0" z="-2"/>
        <rotation x="0" y="0.70710677" z="-0.70710677" w="-0"/>
      </component>
      <entity name="lamp" key="031b5c3b4505bb83" order="4">
        <component class="Transform">
          <rotation x="0.70710677" y="0" z="0" w="-0.70710677"/>
        </component>
        <component class="Light" key="000000000000000d">
          <range value="100"/>
        </component>
      </entity>
      <entity name="eye" key="031b5c3b4505bb84" order="5">
        <component class="Transform">
          <rotation x="0.70710677" y="0" z="0" w="-0.70710677"/>
        </component>
        <component class="Camera" key="000000000000000e">
          <fieldOfView value="50"/>
          <near value="0.5"/>
        </component>
      </entity>
      <entity name="Post" key="031b5c3b4505bb85" order="6">
        <component class="Transform">
          <scale x="1" y="2" z="1"/>
        </component>
        <component class="Mesh" key="000000000000000c">
          <mesh asset="plate (mesh 5) #031b5c3b4505bb8a"/>
        </component>
      </entity>
    </entity>
    <mesh name="plate (mesh)" key="031b5c3b4505bb89" data="ae5e9b350d96f7c9a6b8985d4497db6b681eee625972fe260c49d8d34ab05b24">
      <imported>
        <content value="ae5e9b350d96f7c9a6b8985d4497db6b681eee625972fe260c49d8d34ab05b24"/>
        <name value="plate"/>
        <place integer="0"/>
        <values>
          <materials>
            <item asset="paint (material) #031b5c3b4505bb87"/>
            <item asset="paint (material) #031b5c3b4505bb87"/>
          </materials>
        </values>
      </imported>
    </mesh>
    <mesh name="plate (mesh 5)" key="031b5c3b4505bb8a" data="2d05cf7d5eb8eb378bec3be9ebfabcd87f1ad9ce91c47a5ca4d2845f7be385b0">
      <imported>
        <content value="2d05cf7d5eb8eb378bec3be9ebfabcd87f1ad9ce91c47a5ca4d2845f7be385b0"/>
        <name value="plate"/>
        <place integer="1"/>
        <values>
          <materials>
            <item asset="paint (material) #031b5c3b4505bb87"/>
            <item empty="reference"/>
            <item empty="reference"/>
          </materials>
        </values>
      </imported>
    </mesh>
    <material name="paint (material)" key="031b5c3b4505bb87">
      <imported>
        <content value="aa6f276ffb5e3c34f77e9ff8e8a39c4994df13c807347047c3de5d4acf1c3252"/>
        <name value="paint"/>
        <place integer="0"/>
        <values>
          <alphaMode value="Blend"/>
          <color r="1" g="1" b="1" a="0.5"/>
          <roughness value="0.492479"/>
          <texture asset="planks (texture) #031b5c3b4505bb86"/>
        </values>
      </imported>
    </material>
    <texture name="planks (texture)" key="031b5c3b4505bb86" data="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a">
      <imported>
        <content value="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a"/>
        <name value="planks"/>
        <place integer="0"/>
      </imported>
    </texture>
    <clip name="Swing (clip)" key="031b5c3b4505bb88" data="59d9c1b7c1dedea3999f18362a5e505362561f4784e134d9cc34c70e3f8c9dec">
      <imported>
        <content value="59d9c1b7c1dedea3999f18362a5e505362561f4784e134d9cc34c70e3f8c9dec"/>
        <name value="Swing"/>
        <place integer="0"/>
        <values>
          <finish value="1"/>
          <start value="0"/>
        </values>
      </imported>
    </clip>
    <imported>
      <extent>
        <max x="0.5" y="1" z="0"/>
        <min x="-0.49999994" y="0" z="-4"/>
      </extent>
      <nodes>
        <item>
          <id value="d2de15b91ae5423be85df6131142025a4c4ddc1378ea28d7aaa6a1751526877f"/>
          <key value="031b5c3b4505bb7f"/>
          <name value="Upper"/>
          <namePath value="970dc38c29dee355558ecb4e13166f882a42b494d7598e894412116620a4f270"/>
        </item>
        <item>
          <id value="d16aa38d4ce73f632a627e0553aa22c36bfe12f3754e2eea96d82aa5eeaca373"/>
          <key value="031b5c3b4505bb80"/>
          <name value="Lower"/>
          <namePath value="a5b307cbd39e1d1287014fe036e9df28e2e7beef557edf4d54774b1a5d5a77c3"/>
          <parent value="031b5c3b4505bb7f"/>
          <transform>
            <position x="0" y="0.5" z="0"/>
          </transform>
        </item>
        <item>
          <content value="ae5e9b350d96f7c9a6b8985d4497db6b681eee625972fe260c49d8d34ab05b24"/>
          <id value="a1df44def5829d2b301aba64bb6f481aac3f780b9817a747655b7a7b7582d64a"/>
          <key value="031b5c3b4505bb81"/>
          <meshName value="plate"/>
          <name value="Sleeve"/>
          <namePath value="8f073927285c78ae3d511eddeb6278041369ecf36d32f9dd86898847ee66eb93"/>
        </item>
        <item>
          <id value="77ba9867a8d00a9f7a1af261494345c968f94f639fde3cbeb74414ce281c7dcf"/>
          <key value="031b5c3b4505bb82"/>
          <name value="Stand"/>
          <namePath value="69270e3c63a700d38c847d32b6b684adff9e125ed392cf21775821863a9cb822"/>
          <transform>
            <position x="0" y="0" z="-2"/>
            <rotation x="0" y="0.70710677" z="-0.70710677" w="-0"/>
          </transform>
        </item>
        <item>
          <key value="031b5c3b4505bb83"/>
          <name value="lamp"/>
          <namePath value="bef71d3262fd68695b5a44332965aa79c8d6ed2d5438a6a8bd804bebc682c6d0"/>
          <parent value="031b5c3b4505bb82"/>
          <transform>
            <rotation x="0.70710677" y="0" z="0" w="-0.70710677"/>
          </transform>
        </item>
        <item>
          <key value="031b5c3b4505bb84"/>
          <name value="eye"/>
          <namePath value="f7a5992aba5f6bcb6ca3204a49357366f02a7a0bf09705ad5484963b8ef032a2"/>
          <parent value="031b5c3b4505bb82"/>
          <transform>
            <rotation x="0.70710677" y="0" z="0" w="-0.70710677"/>
          </transform>
        </item>
        <item>
          <content value="2d05cf7d5eb8eb378bec3be9ebfabcd87f1ad9ce91c47a5ca4d2845f7be385b0"/>
          <id value="b00d8049f79d7e6629285a3387e4bf494d819cba26ab1c2663cbd21696931365"/>
          <key value="031b5c3b4505bb85"/>
          <meshName value="plate"/>
          <name value="Post"/>
          <namePath value="70b822794bee974804062a3f19657d3292cee9d05bf8f0f67124c462bd2fd5f0"/>
          <parent value="031b5c3b4505bb82"/>
          <transform>
            <scale x="1" y="2" z="1"/>
          </transform>
        </item>
      </nodes>
    </imported>
  </model>
  <model name="crate" folder="Models" key="031b5c3b4505bb92">
    <settings>
      <frontAxis value="Z"/>
      <scale value="0.5"/>
    </settings>
    <entity name="Crate" key="031b5c3b4505bb93" order="0">
      <component class="Mesh" key="000000000000000c">
        <mesh asset="Crate (mesh) #031b5c3b4505bb97"/>
      </component>
    </entity>
    <mesh name="Crate (mesh)" key="031b5c3b4505bb97" data="fb375d8c1a869525ac3f099a5a095d237779fedc41940b1552dea3081afeca03">
      <imported>
        <content value="fb375d8c1a869525ac3f099a5a095d237779fedc41940b1552dea3081afeca03"/>
        <name value="Crate"/>
        <place integer="0"/>
        <values>
          <materials>
            <item asset="Wood (material) #031b5c3b4505bb96"/>
            <item asset="Wood (material) #031b5c3b4505bb96"/>
            <item asset="Wood (material) #031b5c3b4505bb96"/>
          </materials>
        </values>
      </imported>
    </mesh>
    <material name="Wood (material)" key="031b5c3b4505bb96">
      <imported>
        <content value="70981e0f1c95d04c6ea2c7ddb4144d8f55dd0ee68872ac13cd3950b9635a0670"/>
        <name value="Wood"/>
        <place integer="0"/>
        <values>
          <alphaMode value="Blend"/>
          <color r="0.5" g="0.25" b="0.125" a="0.75"/>
          <mapping>
            <offsetU value="0.5"/>
            <offsetV value="-1"/>
            <tilingU value="2"/>
            <tilingV value="2"/>
          </mapping>
          <normalMap asset="planks normals (texture) #031b5c3b4505bb95"/>
          <normalStrength value="0.5"/>
          <otherMappings>
            <item>
              <map value="normalMap"/>
            </item>
          </otherMappings>
          <roughness value="0.492479"/>
          <texture asset="planks (texture) #031b5c3b4505bb94"/>
        </values>
      </imported>
    </material>
    <texture name="planks (texture)" key="031b5c3b4505bb94" data="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a">
      <imported>
        <content value="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a"/>
        <name value="planks"/>
        <place integer="0"/>
      </imported>
    </texture>
    <texture name="planks normals (texture)" key="031b5c3b4505bb95" data="a41b2d1855e22db545ae3fa50d61e0e1e8d21eee1842b91ee43a995b02963aa7">
      <imported>
        <content value="a41b2d1855e22db545ae3fa50d61e0e1e8d21eee1842b91ee43a995b02963aa7"/>
        <name value="planks normals"/>
        <place integer="1"/>
      </imported>
    </texture>
    <imported>
      <extent>
        <max x="2" y="2" z="0"/>
        <min x="0" y="0" z="0"/>
      </extent>
      <nodes>
        <item>
          <content value="fb375d8c1a869525ac3f099a5a095d237779fedc41940b1552dea3081afeca03"/>
          <key value="031b5c3b4505bb93"/>
          <meshName value="Crate"/>
          <name value="Crate"/>
          <namePath value="7535d44ba960a2b79a6c5301ef07825c50a32121f26def9d1b0c9b3c3c80d7a6"/>
        </item>
      </nodes>
    </imported>
  </model>
  <model name="rig" folder="Models" key="1000000000000004">
    <entity name="Flag" key="031b5c3b4505bba1" order="0">
      <component class="Mesh" key="000000000000000c">
        <mesh asset="Flag (mesh) #031b5c3b4505bbad"/>
      </component>
      <component class="Skin" key="000000000000000f">
        <joints>
          <item entity="Foot #031b5c3b4505bba2"/>
          <item entity="Tip #031b5c3b4505bba3"/>
        </joints>
      </component>
      <component class="Morph" key="0000000000000010">
        <targets>
          <item>
            <name value="Billow"/>
            <weight value="0.25"/>
          </item>
        </targets>
      </component>
    </entity>
    <entity name="Foot" key="031b5c3b4505bba2" order="1">
      <entity name="Tip" key="031b5c3b4505bba3" order="2">
        <component class="Transform">
          <position x="0" y="1" z="0"/>
        </component>
      </entity>
    </entity>
    <entity name="Lamp" key="031b5c3b4505bba4" order="3">
      <component class="Transform">
        <position x="0" y="3" z="0"/>
      </component>
      <component class="Light" key="000000000000000d">
        <angle value="57.2958"/>
        <kind value="Spot"/>
        <range value="20"/>
        <softness value="1"/>
      </component>
      <component class="Camera" key="000000000000000e">
        <fieldOfView value="57.2958"/>
        <near value="0.5"/>
      </component>
    </entity>
    <entity name="Wire" key="031b5c3b4505bba5" order="4">
      <entity name="Wire 1" key="031b5c3b4505bba6" order="5">
        <component class="Transform">
          <position x="-1" y="0" z="0"/>
        </component>
        <component class="Mesh" key="000000000000000c">
          <mesh asset="Wire (mesh) #031b5c3b4505bbae"/>
        </component>
      </entity>
      <entity name="Wire 2" key="031b5c3b4505bba7" order="6">
        <component class="Transform">
          <position x="1" y="0" z="0"/>
        </component>
        <component class="Mesh" key="000000000000000c">
          <mesh asset="Wire (mesh) #031b5c3b4505bbae"/>
        </component>
      </entity>
      <entity name="Wire 3" key="031b5c3b4505bba8" order="7">
        <component class="Transform">
          <position x="1" y="2" z="0"/>
        </component>
        <component class="Mesh" key="000000000000000c">
          <mesh asset="Wire (mesh) #031b5c3b4505bbae"/>
        </component>
      </entity>
      <entity name="Wire 4" key="031b5c3b4505bba9" order="8">
        <component class="Transform">
          <position x="-1" y="2" z="0"/>
        </component>
        <component class="Mesh" key="000000000000000c">
          <mesh asset="Wire (mesh) #031b5c3b4505bbae"/>
        </component>
      </entity>
    </entity>
    <mesh name="Flag (mesh)" key="031b5c3b4505bbad" data="dc9f83ea52cc79cc32ba96566a6c7c86eddec9c6f93d5ec4b36c8f194ec59ec7">
      <imported>
        <content value="dc9f83ea52cc79cc32ba96566a6c7c86eddec9c6f93d5ec4b36c8f194ec59ec7"/>
        <name value="Flag"/>
        <place integer="0"/>
        <values>
          <materials>
            <item asset="Cloth (material) #031b5c3b4505bbab"/>
          </materials>
        </values>
      </imported>
    </mesh>
    <mesh name="Wire (mesh)" key="031b5c3b4505bbae" data="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3">
      <imported>
        <content value="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3"/>
        <name value="Wire"/>
        <place integer="1"/>
        <values>
          <materials>
            <item empty="reference"/>
          </materials>
        </values>
      </imported>
    </mesh>
    <material name="Cloth (material)" key="031b5c3b4505bbab">
      <imported>
        <content value="1ee97306d8fd45000c8c66372126c20888a5fd4ce779b663168285cc97a10c6f"/>
        <name value="Cloth"/>
        <place integer="0"/>
        <values>
          <doubleSided value="true"/>
          <mapping>
            <tilingU value="2"/>
            <tilingV value="2"/>
          </mapping>
          <normalMap asset="planks (texture) #031b5c3b4505bbaa"/>
          <otherMappings>
            <item>
              <map value="normalMap"/>
            </item>
          </otherMappings>
          <roughness value="1"/>
          <texture asset="planks (texture) #031b5c3b4505bbaa"/>
          <wrap value="Clamp"/>
          <wrapV value="Repeat"/>
        </values>
      </imported>
    </material>
    <texture name="planks (texture)" key="031b5c3b4505bbaa" data="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a">
      <imported>
        <content value="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a"/>
        <name value="planks"/>
        <place integer="0"/>
      </imported>
    </texture>
    <clip name="Wave (clip)" key="031b5c3b4505bbac" data="0f5bec5c878315e044b378a8cf8c85815d933d0e3d0611b3e706765f967d755c">
      <imported>
        <content value="0f5bec5c878315e044b378a8cf8c85815d933d0e3d0611b3e706765f967d755c"/>
        <name value="Wave"/>
        <place integer="0"/>
        <values>
          <finish value="1"/>
          <start value="0"/>
        </values>
      </imported>
    </clip>
    <imported>
      <extent>
        <max x="2" y="4" z="0.125"/>
        <min x="-2" y="0" z="0"/>
      </extent>
      <nodes>
        <item>
          <content value="dc9f83ea52cc79cc32ba96566a6c7c86eddec9c6f93d5ec4b36c8f194ec59ec7"/>
          <key value="031b5c3b4505bba1"/>
          <meshName value="Flag"/>
          <name value="Flag"/>
          <namePath value="40016cea50bca6d43478e6b9f1111b8970cb3919f45fbd882af17b85c9feaf36"/>
        </item>
        <item>
          <key value="031b5c3b4505bba2"/>
          <name value="Foot"/>
          <namePath value="6c80ccede92911f99ecc4eb074d04b2a348b87fff2c4dbca298c30775c5453c4"/>
        </item>
        <item>
          <key value="031b5c3b4505bba3"/>
          <name value="Tip"/>
          <namePath value="1261468da9a8ce0ac67f5af7482bf7b744cb436e99ce96f83bb9be025c6ff598"/>
          <parent value="031b5c3b4505bba2"/>
          <transform>
            <position x="0" y="1" z="0"/>
          </transform>
        </item>
        <item>
          <key value="031b5c3b4505bba4"/>
          <name value="Lamp"/>
          <namePath value="5dc77793f5838173ed48eb1cfdfff382583276b0bb8e7b63fcc4bd77bd176ce9"/>
          <transform>
            <position x="0" y="3" z="0"/>
          </transform>
        </item>
        <item>
          <key value="031b5c3b4505bba5"/>
          <name value="Wire"/>
          <namePath value="877d9e34a54108a1ad54782f52ae575b3ffe1def3308bbe5d05add3a19752fa9"/>
        </item>
        <item>
          <content value="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3"/>
          <key value="031b5c3b4505bba6"/>
          <meshName value="Wire"/>
          <name value="Wire 1"/>
          <namePath value="fe28b5b8b8d4fa60af4bcdd75539c99b5cc730fd4ebc7d5ee0848d949e92a380"/>
          <parent value="031b5c3b4505bba5"/>
          <transform>
            <position x="-1" y="0" z="0"/>
          </transform>
        </item>
        <item>
          <content value="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3"/>
          <key value="031b5c3b4505bba7"/>
          <meshName value="Wire"/>
          <name value="Wire 2"/>
          <namePath value="497adf3b9d817e59c7b5aedbfb9b764c299bc9f1c52f259b9b74f42d8c92a64e"/>
          <parent value="031b5c3b4505bba5"/>
          <transform>
            <position x="1" y="0" z="0"/>
          </transform>
        </item>
        <item>
          <content value="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3"/>
          <key value="031b5c3b4505bba8"/>
          <meshName value="Wire"/>
          <name value="Wire 3"/>
          <namePath value="cfb53f926eaf6ce8d28f1be825d0819fd0e654852afe0309e374a9d6e51465bc"/>
          <parent value="031b5c3b4505bba5"/>
          <transform>
            <position x="1" y="2" z="0"/>
          </transform>
        </item>
        <item>
          <content value="8f0f9b1951c6f983f0055f553facb500358d49cf66843d351237ec7b44ee3ac3"/>
          <key value="031b5c3b4505bba9"/>
          <meshName value="Wire"/>
          <name value="Wire 4"/>
          <namePath value="81101bb3a6ac483775cf6ef222d98b6ef3d706f4a53f6c157f7c27ee2543a1c0"/>
          <parent value="031b5c3b4505bba5"/>
          <transform>
            <position x="-1" y="2" z="0"/>
          </transform>
        </item>
      </nodes>
    </imported>
  </model>
  <material name="Tar" folder="Materials" key="1000000000000005">
    <color r="0.1254902" g="0.2509804" b="0.3764706" a="1"/>
    <mapping>
      <tilingU value="2"/>
    </mapping>
    <texture asset="planks #1000000000000001"/>
  </material>
  <texture name="planks" folder="Textures" key="1000000000000001" data="5d44603377ad32914089837e01b718f243a7ce01487e6c5973862536f5ac989a"/>
  <script name="Door" folder="Scripts" key="1000000000000006">
    <text><![CDATA[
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
]]></text>
  </script>
  <script name="Knock" folder="Scripts" key="1000000000000007">
    <text><![CDATA[
local Knock = { words = "", at = Field.Entity(), beats = Field.List(Field.Number(0)) }
Knock.Network = { fromClients = true, toClients = true }

function Knock:Apply(from, to)
    to:GetComponent("Door").speed += 1
end

return Knock
]]></text>
  </script>
  <script name="Stride" folder="Scripts" key="1000000000000008">
    <text><![CDATA[
local Stride = { way = Math.Vector3(0, 0, 0) }
Stride.Network = { fromClients = true, predicted = true }

function Stride:Apply(from, to)
    to:GetComponent("Character"):Move(self.way)
end

return Stride
]]></text>
  </script>
  <sound name="beep" folder="Sounds" key="1000000000000002" data="44368c9f109acecea23bd799449ee98a54b2d65542938d5f2273394b82fd709b">
    <seconds kept="true" value="0.025"/>
  </sound>
  <font name="wedge" folder="Fonts" key="1000000000000003" data="da328c83ea7588065c2735a534c9d79fcf9d0ee91c737063d81257859324338e"/>
  <source name="sketch" folder="Sources" key="3f4e2d7988c3f0b6" data="50c406e2bc80e32b36adef6ac33d4428a348b5d53f2fd1593f58cab3cbd3005b">
    <extension kept="true" value="kra"/>
  </source>
  <graph name="Open" folder="Graphs" key="1000000000000009" entry="ask">
    <parameter id="time" name="time" kind="Number">
      <default value="1"/>
      <min value="0"/>
    </parameter>
    <node id="ask" builtIn="Branch">
      <tag value="gate"/>
      <test value="Tag"/>
      <wire exit="Yes" to="lift"/>
    </node>
    <node id="lift" builtIn="Move">
      <by x="0" y="3" z="0"/>
      <bind field="seconds" to="$time"/>
    </node>
  </graph>
</game>
