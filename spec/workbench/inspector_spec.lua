local open_yard = require "spec.workbench.yard"

local folder, desk

before_each(function()
  folder, desk = open_yard()
end)
after_each(function() desk:close() end)

describe("the inspector", function()
  it("stays shut until an agent is clicked", function()
    assert.is_nil(desk:find("Inspector"))
    desk:click_at(desk:on_screen(4.2, 4))
    desk:expect("rex #2", "tags: dog", "awake", "sit", "bones", "3")
  end)

  it("leaves a running scene its clicks if it reads the pointer, unless Ctrl is down", function()
    desk:lua("world:pointer()")
    desk.viewer:pause(false)
    desk:click_at(desk:on_screen(4, 4))
    assert.is_nil(desk.viewer.stage.selected)
    desk:send { "key", "Left Ctrl", true, true }
    desk:click_at(desk:on_screen(4, 4))
    assert.equal(2, desk.viewer.stage.selected)
  end)

  it("finds agents by name, id or state", function()
    for word, id in pairs { RE = 2, ["旺"] = 3, ["#1"] = 1, ["3"] = 3, sit = 2 } do
      desk:select(word)
      assert.equal(id, desk.viewer.stage.selected)
    end
    desk:key("ctrl+f")
    desk:send { "text", "sit" }
    desk:click("旺财 #3")
    assert.equal(3, desk.viewer.stage.selected)
  end)

  it("finds agents by tag, by machine, and by their title", function()
    desk:lua("world:find('cat'):add_tag('Prey') world:find('rex'):remove_tag('dog')")
    for word, id in pairs { prey = 1, dog = 2, [" 旺财 #3 "] = 3 } do
      desk:select(word)
      assert.equal(id, desk.viewer.stage.selected)
    end
    desk:select("wolf")
    desk:expect("no agent matches 'wolf'")
  end)

  it("gives a long key room, and shows what is cut short when it is pointed at", function()
    local motto = ("long "):rep(12)
    desk:select("rex")
    desk:lua(("self.a_rather_long_field_name = %q"):format(motto))
    desk:expect("a_rather_long_field_name")
    local value = desk:find('^"long.*…$')
    desk:send { "motion", value.x, value.y }
    desk:expect('"' .. motto .. '"')
  end)

  it(
    "escapes only the bytes of a string that are no UTF-8",
    function() assert.equal([["猫\xFE狗\x80\xE7"]], desk:lua([["猫\xFE狗\x80\xE7"]])) end
  )

  it("shows the time in each state, and the time left on a rule", function()
    desk:select("rex")
    desk:step(18)
    desk:expect("0.3 s   dog.lua:5", "→ play", "in 0.7 s", "→ startled")
  end)

  it("shows a transition's cause, a tree's scores, and where a coroutine waits", function()
    desk:select("rex")
    desk:step(120)
    desk:expect("sit → play", "when after(1)", "dog.lua:7", "dig", "0.25", "fetch", "0.75")
    desk:expect("awaits thrown, 8.0 s left", "dog.lua:11")
  end)

  it("finds a transition's edge again after a reload", function()
    desk:select("rex")
    desk:lua("self:fire('bang')")
    folder:edit("dog.lua", "local dog", "\nlocal dog")
    desk:await("^reloaded")
    desk:click("Ways out")
    desk:expect("sit → startled", "dog.lua:4")
  end)

  it("shows the source of a row that is clicked", function()
    desk:select("rex")
    desk:click("→ startled")
    desk:expect("Source", 'local dog = wits.machine("dog", { on = { bang = "startled" } })')
  end)

  it("shows suspended states with their stopped clocks", function()
    desk:select("rex")
    desk:step(30)
    desk:lua("self:fire('bang')")
    desk:step(60)
    desk:expect("sit (suspended)", "0.5 s   dog.lua:5", "1.0 s   dog.lua:15", "→ back")
  end)

  it("shows events that were ignored or refused, from before it was opened too", function()
    desk:lua("for _ = 1, 2 do world:broadcast('whistle') end world:broadcast('lost')")
    desk:select("rex")
    desk:expect("whistle ×2", "refused in sit", "lost", "ignored in sit")
  end)

  it("fires an event, with a payload", function()
    desk:select("rex")
    desk:click("Fire an event")
    desk:click("payload, in Lua")
    desk:enter("world.params.pace * 21")
    desk:click("bang")
    desk:expect("sit → startled", "with 42")
  end)

  it("offers an event that only a coroutine awaits", function()
    desk:select("rex")
    desk:step(120)
    desk:click("Fire an event")
    desk:click("thrown")
    assert.is_nil(desk:find("^awaits"))
  end)

  it("unfolds tables, and edits a field inside them", function()
    desk:select("rex")
    desk:click("kennel")
    desk:click("size")
    desk:click("width")
    desk:enter("self.bones * 3")
    assert.equal("9", desk:lua("self.kennel.size.width"))
  end)

  it("edits a param, the world's data and a body", function()
    desk:key("ctrl+i")
    desk:click("pace")
    desk:enter("7")
    desk:click("weather")
    desk:enter("'雨'")
    desk:click("rex #2")
    desk:click("Body")
    desk:click("radius")
    desk:enter("2")
    assert.equal(
      '7, "雨", 2',
      desk:lua("world.params.pace, world.data.weather, self:get('radius')")
    )
  end)

  it("says why an edit failed, and changes nothing", function()
    desk:select("rex")
    desk:click("bones")
    desk:enter("three")
    desk:expect("unknown global 'three'.*", "3")
    assert.is_nil(desk.viewer.fault)
  end)

  it("drags an agent", function()
    local x, y = desk:on_screen(4.1, 4)
    local far_x, far_y = desk:on_screen(7.1, 6)
    desk:send(
      { "button", x, y, 1, true },
      { "motion", far_x, far_y },
      { "button", far_x, far_y, 1, false }
    )
    assert.equal("7, 6", desk:lua("self:position()"))
  end)

  it("follows an agent", function()
    desk:select("rex")
    desk:click("Follow")
    desk:send { "wheel", 12 }
    desk:key("ctrl+i")
    local view, x, y = desk.viewer.stage.camera.view, desk:on_screen(4, 4)
    assert.near(view.width / 2, x, 1)
    assert.near(view.height / 2, y, 1)
  end)

  it("keeps the last sight of an agent that despawns", function()
    desk:select("rex")
    desk:key("ctrl+d")
    desk:key("ctrl+g")
    desk:lua("self:despawn()")
    desk:step(2)
    desk:expect("rex #2", "despawned", "bones")
    desk:click("bones")
    desk:enter("1")
    desk:expect("that agent has despawned")
  end)

  it("keeps the causes of the transitions of an agent that despawns", function()
    desk:select("rex")
    desk:step(61)
    desk:lua("self:despawn()")
    desk:expect("despawned", "sit → play", "when after(1)", "dog.lua:7")
  end)

  it("says that an agent has despawned, however long its name", function()
    desk:select("rex")
    desk:lua("self.name = ('名'):rep(1e5)")
    desk:lua("self:despawn()")
    desk:expect("^despawned$")
  end)

  it("shows huge, cyclic, deep and ill-formed values, and runs no metamethod", function()
    desk:select("rex")
    desk:lua [[
      local function trap() world.data.weather = "trapped" end
      self.a_cycle = {} self.a_cycle.again = self.a_cycle
      self.a_list = {} for i = 1, 2e5 do self.a_list[i] = i end
      self.a_text, self["a\xFF\n"] = ("\xFF"):rep(1e6), 0 / 0
      self.a_trap = setmetatable({}, {
        __index = trap, __len = trap, __pairs = trap, __tostring = trap })
      for _ = 1, 1e4 do self.deep = { self.deep } end
      self.name, self[{}] = {}, coroutine.create(trap)
    ]]
    desk:click("Ways out")
    desk:expect("rex #2", "%(200000%).*", '"\\xFF\\xFF.*')
    desk:click("a_trap")
    desk:click("a_cycle")
    for _ = 1, 3 do
      desk:click("again")
    end
    desk:click("a_cycle")
    desk:click("a_list")
    desk:send({ "motion", 1100, 600 }, { "wheel", -32 })
    desk:expect("over 900 more")
    assert.equal('"fine"', desk:lua("world.data.weather"))
  end)
end)
