local Driver = require "spec.support.driver"
local open_sample = require "spec.workbench.sample_scene"

local folder, driver

before_each(function()
  folder, driver = open_sample()
end)
after_each(function() driver:close() end)

describe("the inspector", function()
  it("stays shut until an agent is clicked", function()
    assert.is_nil(driver:find("Inspector"))
    driver:click_at(driver:on_screen(4.2, 4))
    driver:expect("rex #2", "tags: dog", "awake", "sit", "bones", "3")
  end)

  it("leaves a running scene its clicks if it reads the pointer, unless Ctrl is down", function()
    driver:lua("world:pointer()")
    driver.workbench:pause(false)
    driver:click_at(driver:on_screen(4, 4))
    assert.is_nil(driver.workbench.viewport.selected)
    driver:send { "key", "Left Ctrl", true, true }
    driver:click_at(driver:on_screen(4, 4))
    assert.equal(2, driver.workbench.viewport.selected)
  end)

  it("says who is in the way of a blocked body, and selects them on a click", function()
    driver:lua [[world:spawn({ name = "cart", x = 16.9, y = 8, driven = true }):seek(20, 8)]]
    driver:lua [[world:find("cart"):set { avoid = "push" }]]
    driver:select("cart")
    assert.is_nil(driver:find("blocked:"))
    driver:step(90)
    driver:expect("blocked:")
    driver:click("cat #1 is in the way")
    assert.equal(1, driver.workbench.viewport.selected)
  end)

  it("finds agents by name, id or state", function()
    for word, id in pairs { RE = 2, ["旺"] = 3, ["#1"] = 1, ["3"] = 3, sit = 2 } do
      driver:select(word)
      assert.equal(id, driver.workbench.viewport.selected)
    end
    driver:key("ctrl+f")
    driver:send { "text", "sit" }
    driver:click("旺财 #3")
    assert.equal(3, driver.workbench.viewport.selected)
  end)

  it("finds agents by tag, by machine, and by their title", function()
    driver:lua("world:find('cat'):add_tag('Prey') world:find('rex'):remove_tag('dog')")
    for word, id in pairs { prey = 1, dog = 2, [" 旺财 #3 "] = 3 } do
      driver:select(word)
      assert.equal(id, driver.workbench.viewport.selected)
    end
    driver:select("wolf")
    driver:expect("no agent matches 'wolf'")
  end)

  it("gives a long key room, and shows what is cut short when it is pointed at", function()
    local motto = ("long "):rep(12)
    driver:select("rex")
    driver:lua(("self.a_rather_long_field_name = %q"):format(motto))
    driver:expect("a_rather_long_field_name")
    local value = driver:find('^"long.*…$')
    driver:send { "motion", value.x, value.y }
    driver:expect('"' .. motto .. '"')
  end)

  it(
    "escapes only the bytes of a string that are no UTF-8",
    function() assert.equal([["猫\xFE狗\x80\xE7"]], driver:lua([["猫\xFE狗\x80\xE7"]])) end
  )

  it("shows the time in each state, and the time left on a rule", function()
    driver:select("rex")
    driver:step(18)
    driver:expect("0.3 s   dog.lua:5", "→ play", "in 0.7 s", "→ startled")
  end)

  it("shows a transition's cause, a tree's scores, and where a coroutine waits", function()
    driver:select("rex")
    driver:step(120)
    driver:expect("sit → play", "when after(1)", "dog.lua:7", "dig", "0.25", "fetch", "0.75")
    driver:expect("awaits thrown, 8.0 s left", "dog.lua:11")
  end)

  it("finds a transition's edge again after a reload", function()
    driver:select("rex")
    driver:lua("self:fire('bang')")
    folder:edit("dog.lua", "local dog", "\nlocal dog")
    driver:await("^reloaded")
    driver:click("Ways out")
    driver:expect("sit → startled", "dog.lua:4")
  end)

  it("shows the source of a row that is clicked", function()
    driver:select("rex")
    driver:click("→ startled")
    driver:expect("Source", 'local dog = wits.machine("dog", { on = { bang = "startled" } })')
  end)

  it("shows suspended states with their stopped clocks", function()
    driver:select("rex")
    driver:step(30)
    driver:lua("self:fire('bang')")
    driver:step(60)
    driver:expect("sit (suspended)", "0.5 s   dog.lua:5", "1.0 s   dog.lua:15", "→ back")
  end)

  it("shows events that were ignored or refused, from before it was opened too", function()
    driver:lua("for _ = 1, 2 do world:broadcast('whistle') end world:broadcast('lost')")
    driver:select("rex")
    driver:expect("whistle ×2", "refused in sit", "lost", "ignored in sit")
  end)

  it("fires an event, with a payload", function()
    driver:select("rex")
    driver:click("Fire an event")
    driver:click("payload, in Lua")
    driver:enter("world.params.pace * 21")
    driver:click("bang")
    driver:expect("sit → startled", "with 42")
  end)

  it("offers an event that only a coroutine awaits", function()
    driver:select("rex")
    driver:step(120)
    driver:click("Fire an event")
    driver:click("thrown")
    assert.is_nil(driver:find("^awaits"))
  end)

  it("unfolds tables, and edits a field inside them", function()
    driver:select("rex")
    driver:click("kennel")
    driver:click("size")
    driver:click("width")
    driver:enter("self.bones * 3")
    assert.equal("9", driver:lua("self.kennel.size.width"))
  end)

  it("edits a param, the world's data and a body", function()
    driver:key("ctrl+i")
    driver:click("pace")
    driver:enter("7")
    driver:click("weather")
    driver:enter("'雨'")
    driver:click("rex #2")
    driver:click("Body")
    driver:click("radius")
    driver:enter("2")
    assert.equal(
      '7, "雨", 2',
      driver:lua("world.params.pace, world.data.weather, self:get('radius')")
    )
  end)

  it("says why an edit failed, and changes nothing", function()
    driver:select("rex")
    driver:click("bones")
    driver:enter("three")
    driver:expect("unknown global 'three'.*", "3")
    assert.is_nil(driver.workbench.fault)
  end)

  it("drags an agent", function()
    local x, y = driver:on_screen(4.1, 4)
    local far_x, far_y = driver:on_screen(7.1, 6)
    driver:send(
      { "button", x, y, 1, true },
      { "motion", far_x, far_y },
      { "button", far_x, far_y, 1, false }
    )
    assert.equal("7, 6", driver:lua("self:position()"))
  end)

  it("follows an agent", function()
    driver:select("rex")
    driver:click("Follow")
    driver:send { "wheel", 12 }
    driver:key("ctrl+i")
    local view, x, y = driver.workbench.viewport.camera.view, driver:on_screen(4, 4)
    assert.near(view.width / 2, x, 1)
    assert.near(view.height / 2, y, 1)
  end)

  it("keeps the last sight of an agent that despawns", function()
    driver:select("rex")
    driver:key("ctrl+d")
    driver:key("ctrl+g")
    driver:lua("self:despawn()")
    driver:step(2)
    driver:expect("rex #2", "despawned", "bones")
    driver:click("bones")
    driver:enter("1")
    driver:expect("that agent has despawned")
  end)

  it("keeps the causes of the transitions of an agent that despawns", function()
    driver:select("rex")
    driver:step(61)
    driver:lua("self:despawn()")
    driver:expect("despawned", "sit → play", "when after(1)", "dog.lua:7")
  end)

  it("says that an agent has despawned, however long its name", function()
    driver:select("rex")
    driver:lua("self.name = ('名'):rep(1e5)")
    driver:lua("self:despawn()")
    driver:expect("^despawned$")
  end)

  it("shows huge, cyclic, deep and ill-formed values, and runs no metamethod", function()
    driver:select("rex")
    driver:lua [[
      local function trap() world.data.weather = "trapped" end
      self.a_cycle = {} self.a_cycle.again = self.a_cycle
      self.a_list = {} for i = 1, 2e5 do self.a_list[i] = i end
      self.a_text, self["a\xFF\n"] = ("\xFF"):rep(1e6), 0 / 0
      self.a_trap = setmetatable({}, {
        __index = trap, __len = trap, __pairs = trap, __tostring = trap })
      for _ = 1, 1e4 do self.deep = { self.deep } end
      self.name, self[{}] = {}, coroutine.create(trap)
    ]]
    driver:click("Ways out")
    driver:expect("rex #2", "%(200000%).*", '"\\xFF\\xFF.*')
    driver:click("a_trap")
    driver:click("a_cycle")
    for _ = 1, 3 do
      driver:click("again")
    end
    driver:click("a_cycle")
    driver:click("a_list")
    driver:send({ "motion", 1100, 600 }, { "wheel", -32 })
    driver:expect("over 900 more")
    assert.equal('"fine"', driver:lua("world.data.weather"))
  end)
end)

describe("the inspector, on a map", function()
  it("tells a body with no way from one that is too wide", function()
    driver:close()
    folder:write(
      "gap.map",
      "type octile\nheight 3\nwidth 9\nmap\n...@...@.\n.......@.\n...@...@.\n"
    )
    folder:write(
      "main.lua",
      [[return { world = { map = "gap.map" }, setup = function(world)
        world:spawn({ name = "ogre", x = 1.5, y = 1.5, radius = 1 }):follow { { 5.5, 1.5 } }
        world:spawn({ name = "imp", x = 5.5, y = 1.5 }):follow { { 8.5, 1.5 } }
      end }]]
    )
    driver = Driver.open(folder.path)
    driver:step(60)
    driver:select("ogre")
    driver:expect("too wide for any way")
    driver:select("imp")
    driver:expect("there is no way")
  end)
end)
