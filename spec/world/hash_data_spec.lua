local new_folder = require "spec.support.folder"
local levels = require "spec.support.levels"
local wits = require "wits"

local machine = wits.machine("m"):state("a", { on = { go = "a" } })

local function hash_of(fill, ...)
  local world = wits.world()
  local agent, other = world:spawn { brain = machine }, world:spawn {}
  world.data.value = fill(agent, other, ...)
  return world:hash()
end

local function assert_all_differ(fills)
  local seen = {}
  for name, fill in pairs(fills) do
    local hash = hash_of(fill)
    assert.equal(hash, hash_of(fill), name)
    assert.is_nil(seen[hash], name)
    seen[hash] = name
  end
end

local function ring(length)
  local first = {}
  local last = first
  for _ = 2, length do
    last.next = {}
    last = last.next
  end
  last.next = first
  return first
end

describe("the hash of data", function()
  it("tells apart contents, shapes, keys and references", function()
    local shared = {}
    assert_all_differ {
      none = function() end,
      empty = function() return {} end,
      nested = function() return { stock = { wood = 1 } } end,
      more = function() return { stock = { wood = 2 } } end,
      list = function() return { 1, 2 } end,
      reversed = function() return { 2, 1 } end,
      a_to_b = function() return { a = "b" } end,
      b_to_a = function() return { b = "a" } end,
      shared = function() return { shared, shared } end,
      copied = function() return { {}, {} } end,
      loop = function() return ring(1) end,
      ring = function() return ring(2) end,
      set = function() return { [{ a = 1, b = 2 }] = true, [{ a = 3, b = 4 }] = true } end,
      mixed_set = function() return { [{ a = 1, b = 4 }] = true, [{ a = 3, b = 2 }] = true } end,
      map = function() return { [{ { 1 } }] = { 1 }, [{ { 2 } }] = { 2 } } end,
      crossed_map = function() return { [{ { 1 } }] = { 2 }, [{ { 2 } }] = { 1 } } end,
      agent = function(agent) return agent end,
      other = function(_, other) return other end,
      agent_key = function(agent) return { [agent] = 1 } end,
      other_key = function(_, other) return { [other] = 1 } end,
      departed = function(_, other) return other, other:despawn() end,
      departed_field = function(_, other)
        other.hp = 1
        return other, other:despawn()
      end,
      timer = function(agent) return agent:fire_after(1, "go"), agent:fire_after(2, "go") end,
      other_timer = function(agent)
        return select(2, agent:fire_after(1, "go"), agent:fire_after(2, "go"))
      end,
      machine = function() return machine end,
      other_machine = function() return wits.machine("n") end,
      metatable = function() return setmetatable({}, { __index = { hp = 1 } }) end,
      other_metatable = function() return setmetatable({}, { __index = { hp = 2 } }) end,
      fn = function() return print end,
      coroutine = function() return coroutine.create(print) end,
    }
  end)

  it("ignores the order of building a random graph, and notices any one change", function()
    local function graph(_, _, seed, backwards, changed)
      math.randomseed(seed)
      local nodes, fields = {}, {}
      for i = 1, 12 do
        nodes[backwards and 13 - i or i] = {}
      end
      for i = 2, 12 do
        fields[#fields + 1] = { math.random(i - 1), i % 2 == 0 and nodes[i] or i, nodes[i] }
        fields[#fields + 1] = { i, "link", nodes[math.random(12)] }
        fields[#fields + 1] = { i, "number", i }
      end
      for i = 1, #fields do
        local field = fields[backwards and #fields + 1 - i or i]
        nodes[field[1]][field[2]] = field[3]
      end
      if changed then
        local node = nodes[changed]
        node.link = node.link == nodes[2] and nodes[3] or nodes[2]
      end
      return nodes[1]
    end
    for seed = 1, 40 do
      local hash = hash_of(graph, seed)
      assert.equal(hash, hash_of(graph, seed, true))
      assert.not_equal(hash, hash_of(graph, seed, false, 2 + seed % 11))
    end
  end)

  it("tells the handles of two links apart", function()
    local function hash_with(chosen)
      local world = levels.world { "...." }
      local links = { world:link({ 0, 0 }, { 3, 0 }), world:link({ 1, 0 }, { 2, 0 }) }
      world.data.link = links[chosen]
      return world:hash()
    end
    assert.equal(hash_with(1), hash_with(1))
    assert.not_equal(hash_with(1), hash_with(2))
  end)

  it("reaches the end of a long linked list", function()
    local function list(_, _, last)
      for _ = 1, 100000 do
        last = { last }
      end
      return last
    end
    assert.not_equal(hash_of(list, 1), hash_of(list, 2))
  end)

  it("covers an order that an interrupt has set aside", function()
    local function interrupted(x)
      local brain = wits.machine("brain"):state("walk"):state("stunned", { interrupt = true })
      local world = wits.world()
      local agent = world:spawn { brain = brain }
      agent:seek(x, 0)
      agent:switch("stunned")
      return world:hash()
    end
    assert.equal(interrupted(1), interrupted(1))
    assert.not_equal(interrupted(1), interrupted(2))
  end)

  it("runs no metamethod", function()
    local hostile = { __index = error, __pairs = error, __len = error, __eq = error }
    local heir = setmetatable({}, hostile)
    hash_of(function() return { setmetatable({}, hostile), setmetatable({}, heir) } end)
  end)

  it("counts the entries of a weak table that the world keeps alive, and no others", function()
    local function memory(_, other, grudge, extra)
      return setmetatable({ [other] = { grudge }, [extra or other] = { grudge } }, { __mode = "k" })
    end
    assert.equal(hash_of(memory, 1), hash_of(memory, 1, {}))
    assert.not_equal(hash_of(memory, 1), hash_of(memory, 2))
  end)

  it("covers findings, suspended payloads and events that wait for a faulted agent", function()
    local function after(found, suspended, waiting)
      local tree, brain = wits.tree, wits.machine("brain")
      local look = tree.condition(function() return { found } end)
      brain:state("idle", { on = { go = "work" } })
      brain:state("work", { tree = tree.sequence { look, tree.wait(9) } })
      brain:state("stunned", { interrupt = true, act = function() error "stuck" end })
      local world = wits.world { on_fault = function() end }
      local agent = world:spawn { brain = brain }
      agent:fire("go", { suspended })
      world:step()
      agent:switch("stunned")
      world:step()
      agent:fire("go", { waiting })
      return world:hash()
    end
    assert.equal(after(1, 1, 1), after(1, 1, 1))
    for _, other in ipairs { after(2, 1, 1), after(1, 2, 1), after(1, 1, 2) } do
      assert.not_equal(after(1, 1, 1), other)
    end
  end)
end)

describe("the hash of a scene's code", function()
  local FILES = {
    ["tools.lua"] = [[
      local tools = { Axe = {}, Saw = {} }
      tools.Axe.__index, tools.Saw.__index = tools.Axe, tools.Saw
      function tools.Axe:use() return 1 end
      function tools.Saw:use() return 1 end
      function tools.chop() end
      function tools.rest() end
      return tools]],
    ["main.lua"] = [[
      local tools, calls, notes = require "tools", 0, { show = function() end }
      return {
        params = { pace = 1 },
        setup = function(world)
          local data, count = world.data, 0
          data.tool, data.job, data.tools = setmetatable({}, tools.Axe), tools.chop, tools
          data.notes, notes.seen = notes, true
          function data.count() count, calls = count + 1, calls + 1 end
        end,
      }]],
  }

  it("covers which class or function is held, a closure's variables and changed params", function()
    local folder <close> = new_folder(FILES)
    local seen = {}
    for name, change in pairs {
      nothing = function() end,
      class = function(data) setmetatable(data.tool, data.tools.Saw) end,
      job = function(data) data.job = data.tools.rest end,
      method = function(data) data.tools.chop = data.tools.rest end,
      export = function(data) data.tools.worn = 1 end,
      closure = function(data) data.count() end,
      param = function(_, world) world.params.pace = 2 end,
    } do
      local world = wits.load(folder.path)
      change(world.data, world)
      assert.is_nil(seen[world:hash()], name)
      seen[world:hash()] = name
    end
  end)

  it("is not changed by a reload that leaves the data alone", function()
    local folder <close> = new_folder(FILES)
    local world = wits.load(folder.path)
    world.data.count()
    local hash = world:hash()
    for _, edit in ipairs {
      { "main.lua", "return", "return" },
      { "main.lua", "return", "-- a comment\nreturn" },
      { "main.lua", "pace = 1", "pace = 2" },
      { "main.lua", "calls + 1", "calls + 2" },
      { "tools.lua", "return 1", "return 2" },
      { "tools.lua", "return tools", "function tools.Axe:hone() end return tools" },
    } do
      folder:edit(table.unpack(edit))
      assert.is_true(world:reload())
      assert.equal(hash, world:hash(), edit[3])
    end
  end)
end)
