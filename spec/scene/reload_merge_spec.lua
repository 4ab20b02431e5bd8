-- What a reload does to the things that play wrote into module-level tables and variables.
local folder = require "spec.support.folder"
local list_merge = require "wits.reload.list_merge"
local support = require "spec.scene.support"
local wits = require "wits"

-- Loads `module` as M, and runs `setup` with the world's data as `data`.
local function play(module, setup, files)
  local scene = folder(files or {})
  scene:write("m.lua", module)
  local main =
    'local M = require "m"\nreturn { setup = function(world) local data = world.data\n%s\nend }'
  scene:write("main.lua", main:format(setup))
  local world = wits.load(scene.path)
  local function edit(old, new)
    if old then scene:edit("m.lua", old, new) end
    return select(2, assert(world:reload()))
  end
  return world.data, edit, world
end

describe("a held export", function()
  it("keeps added, changed and removed keys at any depth, through many reloads", function()
    local data, edit = play(
      "return { version = 1, gold = 0, fee = 1, shop = { open = true, stock = { axe = 1 } } }",
      "data.m = M; M.gold, M.fee, M.owner, M.shop.stock.bow, M.shop.open = 9, nil, 'ann', 2, false"
    )
    for version = 2, 4 do
      assert.equal("reloaded m.lua", edit("version = " .. version - 1, "version = " .. version))
      local shop = { open = false, stock = { axe = 1, bow = 2 } }
      assert.same({ version = version, gold = 9, owner = "ann", shop = shop }, data.m)
    end
  end)

  it("takes an edit to the very key that play changed, and names it", function()
    local data, edit = play(
      "return { gold = 0, fee = 1, tax = 1, bag = { 'map' } }",
      "data.m = M; M.gold, M.fee, M.tax, M.bag = 9, nil, 5, {}"
    )
    local text =
      edit("gold = 0, fee = 1, tax = 1, bag = { 'map' }", "fee = 2, tax = 1, bag = { 'key' }")
    assert.equal("reloaded m.lua: reset what play had changed in m.bag, m.fee, m.gold", text)
    assert.same({ fee = 2, tax = 5, bag = { "key" } }, data.m)
    assert.equal("reloaded with no script changed", edit())
  end)

  it("keeps a replaced value when only what the old one referred to is edited", function()
    local data, edit = play(
      [[local Cat = { noise = "mew" }; Cat.__index = Cat
      local LOUD = 1
      local function call() return LOUD end
      return { Cat = Cat, pet = setmetatable({}, Cat), kind = Cat, call = call }]],
      [[data.m = M; M.pet, M.kind = setmetatable({ age = 3 }, M.Cat), "none"
      M.call = function() return M.Cat.noise end]]
    )
    edit("mew", "purr")
    assert.equal("reloaded m.lua", edit("LOUD = 1", "LOUD = 2"))
    local m = data.m
    assert.same({ 3, "purr", "none", "purr" }, { m.pet.age, m.pet.noise, m.kind, m.call() })
  end)

  it("keeps a metatable that play set, and keys and values that are the scripts' own", function()
    local data, edit = play(
      "return { Base = { hp = 1 }, orc = {}, run = function() return 'walk' end }",
      "data.m = M; setmetatable(M.orc, { __index = M.Base }); M[M.Base] = { M.run }"
    )
    edit("hp = 1", "hp = 2")
    edit("walk", "dash")
    assert.same({ 2, "dash" }, { data.m.orc.hp, data.m[data.m.Base][1]() })
  end)

  it("may be held by a payload alone, or be world.data itself", function()
    local world, bob, scene = support.with_brain(
      [[m:state("a", { on = { mail = { action = function(self, box) self.box = box end } } })]],
      { ["box.lua"] = "return { size = 1 }", ["save.lua"] = "return { size = 1 }" }
    )
    world.data, world:require("box").letter = world:require "save", "hi"
    world.data.slot = 3
    bob:fire_after(0.1, "mail", world:require "box")
    scene:edit("box.lua", "1", "2")
    scene:edit("save.lua", "1", "2")
    assert(world:reload())
    world:run(0.2)
    assert.same({ { size = 2, letter = "hi" }, { size = 2, slot = 3 } }, { bob.box, world.data })
    assert.equal(world:require "save", world.data)
  end)

  for name, case in pairs {
    ["both append"] = { "table.insert(M, 'p')", "'a', 'b', 'c', 'e'", "a b c e p" },
    ["play pops, the edit prepends"] = { "table.remove(M)", "'e', 'a', 'b', 'c'", "e a b" },
    ["play shifts, the edit replaces"] = { "table.remove(M, 1)", "'a', 'b', 'e'", "b e" },
    ["play reorders, the edit replaces"] = { "M[1], M[3] = 'c', 'a'", "'e', 'b', 'c'", "c b e" },
    ["play appends, the edit reorders"] = { "M[4] = 'p'", "'c', 'a', 'b'", "c a b p" },
    ["play appends, the edit removes"] = { "M[4] = 'p'", "'b', 'c'", "b c p" },
    ["both replace"] = { "M[1], M[2] = 'p', 'q'", "'a', 'e', 'c'", "p e c" },
    ["play makes a hole"] = { "M[2] = nil", "'a', 'b', 'e'", "a" },
  } do
    it("merges a list when " .. name, function()
      local data, edit = play("return { 'a', 'b', 'c' }", "data.m = M; " .. case[1])
      edit("'a', 'b', 'c'", case[2])
      edit()
      local items = {}
      for position, item in ipairs(data.m) do
        items[position] = item
      end
      assert.equal(case[3], table.concat(items, " "))
    end)
  end
end)

it("a merge of lists loses no addition and undoes no removal", function()
  local function varied(base, prefix, random)
    local list, removed = table.move(base, 1, #base, 1, {}), {}
    local is_growing = random(2) == 1
    for count = 1, random(0, 3) do
      if is_growing then table.insert(list, random(#list + 1), prefix .. count) end
      if not is_growing and list[1] then removed[table.remove(list, random(#list))] = true end
    end
    return list, removed
  end
  math.randomseed(7)
  for _ = 1, 500 do
    local base = table.move({ "a", "b", "c", "d", "e" }, 1, math.random(0, 5), 1, {})
    local played, gone = varied(base, "p", math.random)
    local new, cut = varied(base, "n", math.random)
    local expected, found = {}, {}
    for _, list in ipairs { played, new } do
      for _, item in ipairs(list) do
        expected[item] = not (gone[item] or cut[item]) and 1 or nil
      end
    end
    for _, item in ipairs((list_merge.merge(base, played, new))) do
      found[item] = (found[item] or 0) + 1
    end
    assert.same(expected, found)
  end
end)

describe("a class hierarchy", function()
  local STYLES = {
    ["prototypes that set __index as they make objects"] = [[
      local Root = {}
      function Root:extend() self.__index = self; return setmetatable({}, self) end
      Root.new = Root.extend
      return Root]],
    ["a chain of metatables"] = [[
      local Root = {}
      Root.__index = Root
      function Root:new() return setmetatable({}, self) end
      function Root:extend()
        local class = setmetatable({ super = self }, self)
        class.__index = class
        return class
      end
      return Root]],
    ["copies of the parent"] = [[
      local Root = {}
      function Root:new() return setmetatable({}, self) end
      function Root:extend()
        local class = {}
        for key, value in pairs(self) do class[key] = value end
        class.__index = class
        return class
      end
      return Root]],
    ["method tables that parents push to their subclasses"] = [[
      local function define(class, key, value)
        class.methods[key] = value
        for child in pairs(class.children) do define(child, key, value) end
      end
      local function make(parent)
        local class = { methods = {}, super = parent }
        class.children = setmetatable({}, { __mode = "k" })
        for key, value in pairs(parent and parent.methods or {}) do class.methods[key] = value end
        class.methods.__index = class.methods
        if parent then parent.children[class] = true end
        class.extend = make
        function class:new() return setmetatable({ class = self }, self.methods) end
        return setmetatable(class, { __index = class.methods, __newindex = define })
      end
      return make()]],
  }
  local ANIMALS = [[
    local Animal = require("root"):extend()
    function Animal.speak() return "v1" end
    local Dog = Animal:extend()
    Dog.born, Dog.all, Dog.seen = 0, {}, setmetatable({}, { __mode = "k" })
    function Dog.breed(class)
      local dog = class:new()
      Dog.born, Dog.seen[dog] = Dog.born + 1, true
      table.insert(Dog.all, dog)
      return dog
    end
    return { Dog = Dog }]]

  it("keeps what play wrote into a parent that only an __index function knows", function()
    local data, edit = play(
      [[local Named, Armed = { names = 0 }, { reach = 1 }
      function Named.christen() Named.names = Named.names + 1 end
      local function inherit(parents)
        return setmetatable({}, { __index = function(_, key)
          for _, parent in ipairs(parents) do if parent[key] then return parent[key] end end
        end })
      end
      return inherit { Named, Armed }]],
      "data.knight = setmetatable({}, { __index = M }); data.knight.christen()"
    )
    assert.equal("reloaded m.lua", edit("reach = 1", "reach = 2"))
    assert.same({ 1, 2 }, { data.knight.names, data.knight.reach })
  end)

  for style, root in pairs(STYLES) do
    it("keeps its counters, registries and late subclasses, with " .. style, function()
      local data, edit, world = play(
        ANIMALS,
        [[data.rex = M.Dog:breed()
        data.pup = M.Dog:extend():breed()
        function M.Dog.fetch() return "stick" end]],
        { ["root.lua"] = root }
      )
      for version = 2, 4 do
        assert.equal("reloaded m.lua", edit("v" .. version - 1, "v" .. version))
        local Dog = world:require("m").Dog
        assert.same({ "v" .. version, "v" .. version }, { data.rex.speak(), data.pup.speak() })
        assert.same({ version, version, "stick" }, { Dog.born, #Dog.all, data.rex.fetch() })
        assert.is_true(Dog.all[1] == data.rex and Dog.seen[data.pup])
        Dog:breed()
      end
      local hash = world:hash()
      edit()
      assert.equal(hash, world:hash())
    end)
  end
end)

describe("a reload", function()
  it("keeps a local table that the world holds as one table, where play's values win", function()
    local world, bob, scene = support.with_brain [[
      local score = { points = 0, goal = 5 }
      m:state("a", { enter = function(self) self.score = self.score or score end,
        stay = function() score.points = score.points + 1 end })]]
    world:step(3)
    scene:edit("brain.lua", "points = 0, goal = 5", "points = 100, goal = 6")
    assert.not_matches("reset", select(2, world:reload()))
    world:step(3)
    assert.same({ points = 6, goal = 6 }, bob.score)
  end)

  it("lets an old exit undo its enter, with the old constants and the shared counts", function()
    local world, bob, scene = support.with_brain [[
      local Post, on_duty = { bonus = 1, manned = 0 }, {}
      function Post.leave() Post.manned = Post.manned - 1 end
      m:state("a", {
        enter = function(self)
          self.post, self.on_duty, self.power = Post, on_duty, (self.power or 0) + Post.bonus
          Post.manned, on_duty[#on_duty + 1] = Post.manned + 1, self
        end,
        exit = function(self)
          Post.leave()
          self.power, self.was_listed = self.power - Post.bonus, next(on_duty) ~= nil
          table.remove(on_duty)
        end,
      })]]
    for bonus = 2, 4 do
      scene:edit("brain.lua", "bonus = " .. bonus - 1, "bonus = " .. bonus)
      assert.equal("reloaded brain.lua: 1 agent restarted in a", select(2, world:reload()))
      assert.same(
        { bonus, 1, 1, true },
        { bob.power, bob.post.manned, #bob.on_duty, bob.was_listed }
      )
    end
  end)

  it("lets a closure with old code share a class's count, however many reloads follow", function()
    local data, edit = play(
      [[local M = { count = 0 }
      function M.ticker() return function() M.count = M.count + 1 end end
      return M]],
      "data.m, data.tick = M, M.ticker(); data.tick()"
    )
    edit("+ 1", "+ 2")
    for _ = 1, 220 do
      edit()
    end
    data.tick()
    assert.equal(2, data.m.count)
  end)

  it("keeps an old exit's first write to a held table, and shows it the old constants", function()
    local world, bob, scene = support.with_brain [[
      local Inn = { tally = { left = 0 }, perks = { luck = 1 }, fees = { 5 } }
      m:state("a", {
        enter = function(self) self.inn = Inn end,
        exit = function(self)
          Inn.tally.left, Inn.last, self.fees = Inn.tally.left + 1, self.name, #Inn.fees
          for _, perk in pairs(Inn.perks) do self.perk = perk end
        end,
      })]]
    scene:edit("brain.lua", "luck = 1 }, fees = { 5", "luck = 2 }, fees = { 5, 6")
    assert.equal("reloaded brain.lua: 1 agent restarted in a", select(2, world:reload()))
    local inn = { tally = { left = 1 }, perks = { luck = 2 }, fees = { 5, 6 }, last = "bob" }
    assert.same({ inn, 1, 1 }, { bob.inn, bob.perk, bob.fees })
  end)

  it("lets a closure with old code share plain data, however many reloads follow", function()
    local data, edit = play(
      [[local M, seen = { stats = { hits = 0 } }, {}
      function M.ticker()
        return function() M.stats.hits, seen[#seen + 1] = M.stats.hits + 1, true end, seen
      end
      return M]],
      "data.m, data.tick, data.seen = M, M.ticker()"
    )
    edit("hits + 1", "hits + 2")
    for count = 1, 4 do
      data.tick()
      edit()
      assert.same({ count, count }, { data.m.stats.hits, #data.seen })
    end
  end)

  it("runs no __eq of a key", function()
    local data, edit = play("return {}", "data.m = M; M[setmetatable({}, { __eq = error })] = 1")
    edit()
    assert.equal(1, select(2, next(data.m)))
  end)

  it("lets a coroutine wait on if the table that it changed is kept", function()
    local world, bob = support.with_brain [[
      local log = { laps = 0 }
      m:state("a", { run = function(self)
        self.log, self.starts = log, (self.starts or 0) + 1
        while true do log.laps = log.laps + 1; self:wait(1) end
      end })]]
    world:run(0.5)
    assert.equal("reloaded with no script changed", select(2, world:reload()))
    world:run(1)
    assert.same({ 1, 2 }, { bob.starts, bob.log.laps })
  end)

  it("finds an export among the arguments of a waiting function", function()
    local world, bob, scene = support.with_brain(
      [[local function linger(self, ...) self:wait(1); self.box = ... end
      m:state("a", { run = function(self) linger(self, self.parcel) end }):state "b"]],
      { ["box.lua"] = "return { size = 1 }" }
    )
    bob:switch "b"
    bob.parcel = world:require "box"
    bob:switch "a"
    world:step()
    scene:edit("box.lua", "1", "2")
    assert(world:reload())
    world:run(1.5)
    assert.equal(2, bob.box.size)
  end)

  it("names the locals, globals and fields that it reset", function()
    local _, edit = play(
      [[WAVE = 1
      local kills, cache, untouched = 0, { paths = {} }, { 1 }
      local M = { speed = 1 }
      function M.play() WAVE, kills, cache.paths[7], M.speed = 2, untouched[1], true, 2 end
      return M]],
      "M.play()"
    )
    local names = "WAVE, cache.paths, kills, m.speed"
    assert.equal(
      "reloaded with no script changed: reset what play had changed in " .. names,
      edit()
    )
    assert.equal("reloaded with no script changed", edit())
  end)

  it("is brief about many", function()
    local _, edit = play(
      "local M = { big = {} }; for i = 1, 50 do M['t' .. i] = {} end; return M",
      "for i = 1, 50 do M['t' .. i].x, M.big['k' .. i] = i, i end"
    )
    assert.matches("in m%.big, m%.t1%.x, [%w., ]+ and 45 more$", edit())
  end)

  it("follows variables that only an edge uses", function()
    local world, bob, scene = support.with_brain [[
      local hits, POWER = 0, 1
      local function arm(self) hits, self.power = hits + 1, function() return POWER end end
      m:state("a", { on = { arm = { action = arm } } })]]
    bob:fire "arm"
    scene:edit("brain.lua", "0, 1", "0, 2")
    assert.matches("reset what play had changed in hits$", select(2, world:reload()))
    assert.equal(2, bob.power())
  end)

  it("keeps fields put on a machine in use, and reports edits to its states as dropped", function()
    local world = support.with_brain [[m:state "a"]]
    local machine = world:require "brain"
    machine.alarms = 2
    machine:state "b"
    assert.matches("dropped run%-time edits to machine 'm'$", select(2, world:reload()))
    assert.equal("reloaded with no script changed", select(2, world:reload()))
    assert.equal(2, world:require("brain").alarms)
  end)
end)
