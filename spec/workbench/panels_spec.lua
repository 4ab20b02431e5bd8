local Desk = require "spec.support.desk"
local in_arena = require "spec.support.in_arena"
local new_folder = require "spec.support.folder"
local system = require "wits.platform.system"
local theme = require "wits.app.viewer.theme"
local wits = require "wits"
local yard = require "spec.workbench.yard"

local PANEL_KEYS = { "ctrl+i", "ctrl+d", "ctrl+l", "ctrl+b", "ctrl+p", "ctrl+o" }

describe("the workbench", function()
  local folder, desk

  before_each(function()
    folder = new_folder(yard)
    desk = Desk.open(folder.path)
  end)

  after_each(function()
    desk:close()
    folder:remove()
  end)

  local function ticks() return desk.session.status.ticks end

  describe("console", function()
    it("takes expressions and statements, and keeps its variables", function()
      assert.equal("there is no self: select an agent", desk:lua("self"))
      desk:select("rex")
      desk:lua("spare = self.bones + 1")
      assert.equal(
        "4, { size = {…}, x = 1, y = 2 }, cat #1",
        desk:lua("spare, self.kennel, world:find 'cat'")
      )
    end)

    it("survives errors, and is contained like a script", function()
      assert.matches("near <eof>", desk:lua("x ="))
      assert.matches("scripts cannot use files", desk:lua("io.open('x')"))
      assert.matches("cannot step its own world", desk:lua("world:step()"))
      assert.is_string(desk:lua("error(setmetatable({}, { __tostring = error }))"))
      assert.same({ "2", false }, { desk:lua("1 + 1"), desk.viewer.fault ~= nil })
    end)

    it(
      "does not round a number to look like another",
      function() assert.equal("0.9999999, 1234567.5", desk:lua("1 - 1e-7, 1234567.5")) end
    )

    it("stops an endless loop", function()
      desk:close()
      desk = Desk.open(folder.path, { limits = { seconds = 0.3 } })
      assert.matches("ran too long", desk:lua("while true do end"))
    end)

    it("edits its line, pastes, and recalls earlier ones", function()
      desk:key("ctrl+l")
      desk:send { "text", "'猫狗x'" }
      for _, key in ipairs { "left", "backspace", "left", "delete", "ctrl+v", "return" } do
        desk:key(key)
      end
      desk:expect('"猫pasted"')
      desk:enter("40")
      desk:key("up")
      desk:enter(" + 2")
      desk:expect("42")
    end)

    it("keeps keys from the scene until Escape", function()
      desk:key("ctrl+l")
      desk:send({ "key", "A", true }, { "key", "Escape", true }, { "key", "B", true })
      desk:step(1)
      assert.equal("false, true", desk:lua("world:key_down('a'), world:key_down('b')"))
    end)

    it("breaks long lines between words, and inside one only if it must", function()
      local fold = require("wits.app.viewer.text").fold
      assert.same({ "over the ", "limit" }, fold("over the limit", 8, 9))
      assert.same({ "a ", "bcdefg", "hi 猫", "猫猫" }, fold("a bcdefghi 猫\n猫猫", 6, 9))
    end)

    it("logs prints, reloads and faults", function()
      desk:key("ctrl+l")
      desk:lua("print()")
      assert.same({ "print", "" }, { desk:last_line().kind, desk:last_line().text })
      folder:edit("dog.lua", "self:seek(cat)", "self:seek(kat)")
      desk:await("^reloaded")
      desk:lua("world:find('rex'):switch('chase')")
      assert.equal("fault", desk:last_line().kind)
      assert.matches("dog.lua:13: unknown global 'kat'", desk:last_line().text)
    end)
  end)

  describe("breakpoints", function()
    local function add(entry)
      desk:key("ctrl+b")
      desk:enter(entry)
      desk:key("ctrl+b")
    end

    it("stop right after the tick that enters a state, and select the agent", function()
      add("play")
      desk:step(500)
      assert.same({ 60, 2 }, { ticks(), desk.viewer.stage.selected })
      desk:expect("stopped at tick 60: rex #2: sit → play (dog.lua:5)")
    end)

    it("stop at a parent only when it is entered", function()
      add("awake")
      desk:step(70)
      assert.equal(70, ticks())
      desk:lua("local rex = world:find('rex') rex:switch('chase', rex) rex:fire_after(0.5, 'lost')")
      desk:step(70)
      assert.equal(100, ticks())
    end)

    it("stop when a condition comes to hold, and not while it holds", function()
      desk:select("rex")
      add("self:time_in_state() > 0.5")
      desk:step(500)
      assert.equal(31, ticks())
      desk:step(500)
      assert.equal(91, ticks())
    end)

    it("show a condition's error, and let none change the world", function()
      add("world:spawn {}")
      desk:key("ctrl+b")
      desk:step(5)
      assert.same({ 5, 3 }, { ticks(), desk.session.status.agents })
      desk:expect("cannot change the world")
    end)

    it("stop at a transition that the user causes", function()
      add("startled")
      desk:lua("world:find('rex'):fire('bang')")
      desk:expect("stopped at tick 0: rex #2: sit → startled on bang (dog.lua:3)")
    end)

    it("try a condition on each agent, when it is narrowed to none", function()
      add("self.bones > 3")
      desk:step(5)
      for id = 2, 3 do
        desk.viewer:edit { edit = "console", code = "self.bones = 4", agent = id }
        desk:frame()
        assert.same(
          { id, id - 1 },
          { desk.viewer.stage.selected, desk.viewer.breakpoints.list[1].hits }
        )
      end
    end)

    it("refuse an assignment as a condition, at once", function()
      desk:select("rex")
      add("self.bones = 0")
      desk:key("ctrl+b")
      desk:expect("^not an expression")
      desk:step(2)
      assert.equal("3", desk:lua("self.bones"))
    end)

    it("say so when a condition raises for everyone, or its agent is gone", function()
      add("self.bonez > 3")
      desk:select("rex")
      add("self.bones > 3")
      desk:lua("self:despawn()")
      desk:key("ctrl+b")
      desk:expect("attempt to compare", "that agent has despawned")
    end)

    for what, code in pairs {
      ["a loop"] = "(function() while self do end end)()",
      ["a library call"] = "('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)",
    } do
      it("switch off a condition that is stuck in " .. what, function()
        desk:close()
        desk = in_arena(Desk.open, folder.path, { limits = { seconds = 0.3 } })
        add(code)
        assert.is_true(desk.viewer.breakpoints.list[1].off)
        desk:expect("^switched off")
        desk:step(100)
        assert.equal(100, ticks())
      end)
    end

    it("can be narrowed to one agent, switched off and removed", function()
      add("play")
      desk:select("旺财")
      desk:key("ctrl+b")
      desk:click("anyone")
      desk:step(500)
      assert.equal(3, desk.viewer.stage.selected)
      desk:click("dog enters play")
      desk:key("ctrl+r")
      desk:step(100)
      assert.equal(100, ticks())
      local who = desk:find("#3")
      desk:click_at(who.x + 45, who.y)
      assert.same({}, desk.viewer.breakpoints.list)
    end)

    it("run on to the selected agent's next transition", function()
      desk:select("rex")
      desk:key("f10")
      desk:await("^stopped")
      assert.same(
        { 60, true, {} },
        { ticks(), desk.viewer.pace.paused, desk.viewer.breakpoints.list }
      )
    end)
  end)

  describe("diagram", function()
    local function fill_of(name)
      local word = desk:find(name)
      return desk.viewer.screen:pixel(word.x, word.y + 10)
    end

    before_each(function() desk:key("ctrl+d") end)

    it("lights the selected agent's state, and counts the agents in each", function()
      desk:select("rex")
      desk:key("ctrl+i")
      desk:await("^chase$")
      assert.same({ theme.accent, theme.button }, { fill_of("sit"), fill_of("play") })
      desk:expect("2")
      desk:lua("self:switch('play')")
      assert.same({ theme.button, theme.accent }, { fill_of("sit"), fill_of("play") })
      desk:expect("1")
    end)

    it("flashes the edge that anyone takes, and marks the selected agent's last", function()
      desk:await("^chase$")
      assert.equal(theme.dim, desk:find("when after(1)").color)
      desk:step(60)
      assert.equal(theme.warning, desk:find("when after(1)").color)
      desk:select("rex")
      desk:key("ctrl+i")
      desk:lua("self:fire('bang')")
      assert.same(
        { theme.warning, theme.ink },
        { desk:find("bang").color, desk:find("calm").color }
      )
    end)

    it("picks out the edges that leave the state under the pointer", function()
      local chase = desk:await("^chase$")
      desk:send { "motion", chase.x, chase.y }
      assert.same({ theme.ink, theme.dim }, { desk:find("lost").color, desk:find("calm").color })
    end)

    it("ties each label to its own edge", function()
      desk:await("^chase$")
      local tied = 0
      for _, arrow in ipairs(desk.viewer.ui:state("diagram").layout.arrows) do
        if arrow.caption then
          local x0, y0, x1, y1 = table.unpack(arrow.tie)
          assert.near(arrow.caption.width / 2, math.abs(x0 - arrow.caption.x), 2)
          assert.near(0, math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2), 30)
          tied = tied + 1
        end
      end
      assert.equal(7, tied)
    end)

    it("shows a tree with its running node and scores", function()
      desk:select("rex")
      desk:key("ctrl+i")
      desk:step(70)
      desk:click("play tree")
      desk:await("^fetch$")
      assert.same({ theme.good, theme.button }, { fill_of("fetch"), fill_of("dig") })
      desk:expect("0.25", "0.75")
    end)

    it("sets a breakpoint on an edge, which outlasts a reload", function()
      desk:await("^chase$")
      desk:click("when after(1)")
      folder:edit("dog.lua", "return dog", "dog:state('\"}\\n<睡\\xFF>') return dog")
      desk:await("^<睡")
      desk:step(500)
      assert.equal(60, ticks())
    end)

    it("says so when Graphviz is missing", function()
      local path = os.getenv("PATH")
      finally(function() system.setenv("PATH", path) end)
      system.setenv("PATH", folder.path)
      desk:click("play tree")
      desk:expect("The diagram needs Graphviz")
    end)

    it("refuses a machine that is too large", function()
      folder:edit("dog.lua", "return dog", "for i = 1, 1001 do dog:state('s' .. i) end return dog")
      desk:await("too many to lay out")
    end)
  end)

  describe("overlays", function()
    local function overlay()
      return desk.viewer:ask("overlays", { selected = 2, senses = "selected" })[1]
    end

    it("have each agent's own ranges, cones and target", function()
      assert.same({ { range = 2.5, tag = "cat" } }, overlay().senses)
      desk:lua("world:find('rex'):switch('chase', world:find('cat'))")
      assert.same({ x = 18, y = 8, shunned = false }, overlay().target)
      local cone, side = overlay().senses[1].cone, 3 * math.sqrt(0.5)
      assert.near(4 + side, cone[3], 1e-6)
      assert.near(4 - side, cone[4], 1e-6)
    end)

    it("switch between the selected agent, all and none", function()
      desk:select("rex")
      desk:expect("cat 2.5 m")
      desk:key("ctrl+1")
      desk:key("ctrl+1")
      assert.is_nil(desk:find("cat 2.5 m"))
    end)

    it("colour agents by state, with a legend", function()
      desk:lua("world:find('rex'):switch('play')")
      desk:key("ctrl+4")
      local screen = desk.viewer.screen
      assert.equal(theme.categories[2], screen:pixel(desk:on_screen(4, 4.4)))
      assert.equal(theme.categories[1], screen:pixel(desk:on_screen(10, 2.4)))
    end)
  end)

  it("gives the tick's cost by phase and state", function()
    desk:key("ctrl+p")
    desk:step(70)
    desk:await("a tick$")
    desk:expect("motion", "play score", "dog.lua:9")
  end)

  it("never lets panels overlap, in a window of any size", function()
    for _, size in ipairs { { 1280, 800, 1 }, { 320, 240, 2 }, { 700, 1000, 1.5 } } do
      local small <close> =
        Desk.open(folder.path, { width = size[1], height = size[2], density = size[3] })
      for _, key in ipairs(PANEL_KEYS) do
        small:key(key)
      end
      local view = small.viewer.stage.camera.view
      local boxes, area = { { x = 0, y = 0, width = view.width, height = view.height } }, 0
      for _, place in ipairs(small.viewer.dock.places) do
        if place.panel.side then table.insert(boxes, place.box) end
      end
      for i, a in ipairs(boxes) do
        area = area + a.width * a.height
        for _, b in ipairs { table.unpack(boxes, i + 1) } do
          local across = a.x + a.width <= b.x or b.x + b.width <= a.x
          assert.is_true(across or a.y + a.height <= b.y or b.y + b.height <= a.y)
        end
      end
      assert.equal(size[1] * size[2], area)
    end
  end)

  it("keeps the first switches in a narrow window", function()
    local narrow <close> = Desk.open(folder.path, { width = 640, height = 420 })
    narrow:expect("F1 keys", "inspector")
    assert.is_nil(narrow:find("overlays"))
  end)

  it("closes the keys at Escape, which the scene does not see", function()
    desk:key("f1")
    desk:send { "key", "Escape", true }
    desk:step(1)
    assert.is_nil(desk:find("Keys"))
    assert.equal("false", desk:lua("world:key_down('escape')"))
  end)

  it("resizes a side by its edge", function()
    desk:key("ctrl+i")
    desk:send(
      { "button", 940, 300, 1, true },
      { "motion", 840, 310 },
      { "button", 840, 310, 1, false }
    )
    assert.equal(840, desk.viewer.stage.camera.view.width)
  end)

  for _, scene in ipairs { "patrol", "crowd", "stealth", "village" } do
    it("leaves the hash of " .. scene .. " as it is headless", function()
      local watched <close> = Desk.open("scripts/" .. scene)
      for _, key in ipairs { "ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4", table.unpack(PANEL_KEYS) } do
        watched.viewer.parts.by_key[key].perform(watched.viewer)
      end
      local code = "self:nearest(nil, 9) and world:random() + math.random() > 2"
      table.insert(watched.viewer.breakpoints.list, { code = code, agent = 2 })
      for frame = 1, 20 do
        watched.viewer:select(frame % 5 + 1)
        watched:step(20)
      end
      local world = wits.load("scripts/" .. scene)
      world:step(400)
      assert.equal(world:hash(), watched.session:result().hash)
    end)
  end
end)
