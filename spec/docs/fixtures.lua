-- Files that the manual speaks of, and does not show.
return {
  map = [[
<map orientation="orthogonal" width="10" height="2" tilewidth="10" tileheight="10">
 <layer name="floor" width="10" height="2"><data encoding="csv">
  0,0,0,0,0,0,0,0,0,0,
  0,0,0,0,0,0,0,0,0,0
 </data></layer>
 <objectgroup name="routes">
  <object id="1" type="patrol" x="15" y="15">
   <properties><property name="speed" type="float" value="2"/></properties>
   <polyline points="0,0 70,0"/>
  </object>
  <object id="2" x="0" y="0" width="20" height="10"><text>Keep out</text></object>
 </objectgroup>
</map>
]],
  door = [[
local wits = require "wits"
local door = wits.machine("door")
door:state("shut", { on = { push = "open" } })
door:state("open")
door:state("locked", { on = { unlock = "shut" } })
return { setup = function(world) world:spawn { brain = door } end }
]],
}
