local wits = require "wits"

local faults

local function crowd(machine, count, options)
  faults, options = {}, options or {}
  options.on_fault = options.on_fault or function(fault) table.insert(faults, fault) end
  local world = wits.world(options)
  for i = 1, count do
    world:spawn { brain = machine, x = i }
  end
  return world
end

local function hearing(action)
  local machine = wits.machine("crier")
  machine:state("listen", { on = { news = { action = action } } })
  return machine
end

describe("a storm", function()
  it("of broadcasts is one fault that shows the cycle, and spares other machines", function()
    local world = crowd(hearing(function(self) self.world:broadcast("news") end), 12)
    local clerk, ticks = wits.machine("clerk"), 0
    clerk:state("count", { stay = function() ticks = ticks + 1 end })
    world:spawn { brain = clerk }
    world:broadcast("news")
    world:step(3)
    assert.matches(
      "runaways_spec.lua:%d+: a storm.*broadcast 'news' in 'listen' %-> .*stopped 12 agents",
      faults[#faults].message
    )
    assert.is_true(#faults <= 4)
    assert.equal(3, ticks)
  end)

  it("of spawns names the state", function()
    local germ = wits.machine("germ")
    germ:state("split", {
      enter = function(self)
        self.world:spawn { brain = germ }
        self.world:spawn { brain = germ }
      end,
    })
    crowd(germ, 1, { limits = { agents = 500 } })
    assert.matches("a storm.*spawn in 'split'", faults[#faults].message)
    assert.is_true(#faults <= 4)
  end)

  it("is not a crowd that tries to spawn into a full world", function()
    local refused = 0
    local gunner = hearing(function(self)
      if not pcall(self.world.spawn, self.world, {}) then refused = refused + 1 end
    end)
    local world = crowd(gunner, 20, { limits = { agents = 25 } })
    local captain = wits.machine("captain")
    captain:state("wait", { on = { go = { action = function() world:broadcast("news") end } } })
    world:spawn({ brain = captain }):fire("go")
    assert.same({ {}, 16 }, { faults, refused })
  end)

  it("of edits ends long before the machine is full", function()
    local grower, count = wits.machine("grower"), 0
    local function grow(self)
      for _ = 1, 2 do
        count = count + 1
        grower:state("twig " .. count, {})
        self:fire("news")
      end
    end
    grower:state("listen", { on = { news = { action = grow } } })
    crowd(grower, 1):agents()[1]:fire("news")
    assert.matches("a storm.*event 'news' in 'listen'", faults[1].message)
    assert.is_true(count < 500)
  end)

  it("is not an alarm that everyone passes on to everyone once", function()
    local heard = 0
    local world = crowd(
      hearing(function(self)
        heard = heard + 1
        if self.told then return end
        self.told = true
        self.world:broadcast("news")
      end),
      1100,
      { limits = { events = 50000 } }
    )
    world:agents()[1]:fire("news")
    assert.same({ {}, 1 + 1100 * 1100 }, { faults, heard })
  end)
end)

describe("a cycle that a crowd shares", function()
  it("is followed to its full length only for the first hundred", function()
    local calls = 0
    local world = crowd(
      hearing(function(self)
        calls = calls + 1
        self:fire("news")
      end),
      300
    )
    for _, agent in ipairs(world:agents()) do
      agent:fire("news")
    end
    assert.same({ 300, 100 * 1000 + 200 * 16 }, { #faults, calls })
  end)
end)

describe("an endless loop", function()
  local tries
  local function impatient(options)
    tries, options.limits = 0, { seconds = 0.05 }
    return options
  end
  local function spin()
    tries = tries + 1
    repeat
    until false
  end

  it("in a shared state faults all who are in it, but is run for only a few", function()
    local idler, clerk, ticks = wits.machine("idler"), wits.machine("clerk"), 0
    idler:state("spin", { stay = spin })
    clerk:state("count", { stay = function() ticks = ticks + 1 end })
    local world = crowd(idler, 500, impatient {})
    world:spawn { brain = clerk }
    world:step(2)
    assert.same({ 500, 8, 2 }, { #faults, tries, ticks })
    assert.matches("^[^:]*runaways_spec.lua:%d+: script ran too long.*not run", faults[500].message)
  end)

  it("that depends on the agent spares the others in its state", function()
    local idler, calls = wits.machine("idler"), 0
    idler:state("spin", {
      stay = function(self)
        if self.id == 2 then spin() end
        calls = calls + 1
      end,
    })
    crowd(idler, 50, impatient {}):step()
    assert.same({ 1, 49 }, { #faults, calls })
  end)

  it("in on_fault is run for only a few faults", function()
    local clumsy = wits.machine("clumsy")
    clumsy:state("trip", { stay = function() error "ouch" end })
    local world = crowd(clumsy, 100, impatient { on_fault = spin })
    assert.error_matches(function() world:step() end, "ouch")
    assert.equal(8, tries)
  end)

  for place, stay in pairs {
    ["a spec's own coroutine"] = function() coroutine.wrap(spin)() end,
    ["a plain search"] = function() ("a"):rep(4e6):find(("a"):rep(2e6) .. "b", 1, true) end,
  } do
    it("is stopped in " .. place, function()
      local idler = wits.machine("idler")
      idler:state("spin", { stay = stay })
      crowd(idler, 1, impatient {}):step()
      assert.matches("runaways_spec.lua:%d+: script ran too long", faults[1].message)
    end)
  end
end)

describe("the kind of a fault", function()
  local listen, worlds = require("wits.faults").listen, require "wits.world"

  local function spin()
    while true do
    end
  end

  local function heard_from(state, agents, limits)
    local world, heard = wits.world { limits = limits, on_fault = function() end }, {}
    listen(
      worlds.internals(world),
      function(fault, kind) table.insert(heard, { kind = kind, message = fault.message }) end
    )
    local machine = wits.machine("m")
    machine:state("a", state)
    for _ = 1, agents do
      world:spawn { brain = machine }
    end
    world:step(2)
    assert.equal(agents, #heard)
    return heard
  end

  it("does not depend on what an error says", function()
    local function lie() error("script ran too long: or so it says") end
    for _, fault in ipairs(heard_from({ stay = lie }, 20)) do
      assert.equal("error", fault.kind)
      assert.not_matches("was not run", fault.message)
    end
  end)

  it("is time for every overrun, and the message quotes the user's own limit", function()
    for _, key in ipairs { "stay", "run" } do
      local heard = heard_from({ [key] = spin }, 12, { seconds = 0.02 })
      for _, fault in ipairs(heard) do
        assert.equal("time", fault.kind)
        assert.matches("the limit of 0.02 s", fault.message, 1, true)
      end
      assert.not_matches("stopped early", heard[1].message)
      assert.matches("stopped early", heard[2].message)
    end
  end)

  it("is memory for a script that holds too much", function()
    local function hoard(self)
      for size = 1, math.huge do
        self[size] = ("x"):rep(1 << 20)
      end
    end
    local memory = collectgarbage("count") * 1024 + (16 << 20)
    assert.equal("memory", heard_from({ stay = hoard }, 1, { memory = memory })[1].kind)
  end)
end)
