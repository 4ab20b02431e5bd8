-- The order of `pairs` and `next`, and what else might differ from one process to the next.
local folder = require "spec.support.folder"
local sandbox = require "wits.sandbox"
local wits = require "wits"

local ordered_next, ordered_pairs = sandbox._G.next, sandbox._G.pairs

local function keys_of(...)
  local keys = {}
  for key in ... do
    keys[#keys + 1] = key
  end
  return keys
end

local function set_of(list)
  local set = {}
  for position, key in ipairs(list) do
    set[key] = position
  end
  return set
end

local function objects(count)
  local makers = {
    function() return {} end,
    function()
      return function() return count end
    end,
    function() return coroutine.create(print) end,
    function() return ("x"):gmatch "." end,
    function() return io.tmpfile() end,
  }
  local list = {}
  for position = 1, count do
    list[position] = makers[position == 5 and 5 or position % 4 + 1]()
    if position % 100 == 1 then collectgarbage "step" end -- so that addresses are reused
  end
  return list
end

local function report(body)
  return wits
    .load(folder({ ["main.lua"] = "return { report = function() " .. body .. " end }" }).path)
    :report()
end

describe("numbers as keys", function()
  it("are all visited, though the largest integers round to the next float", function()
    local numbers = { -math.huge, math.mininteger, 0.5, math.maxinteger, 2 ^ 63, math.huge }
    assert.same(numbers, keys_of(ordered_next, set_of(numbers)))
    assert.equal("integer", math.type(keys_of(ordered_pairs(set_of(numbers)))[4]))
  end)
end)

describe("objects as keys", function()
  it("are visited in order of creation", function()
    for _, count in ipairs { 3, 32, 33, 2000 } do
      local set = set_of(objects(count))
      for _, keys in ipairs { keys_of(ordered_pairs(set)), keys_of(ordered_next, set) } do
        assert.equal(count, #keys)
        for position, key in ipairs(keys) do
          assert(set[key] == position)
        end
      end
    end
  end)

  it("keep that order among others that come and go", function()
    local kept = {}
    for round = 1, 6 do
      for i, object in ipairs(objects(3000)) do
        if i % (round * round + 1) == 0 then kept[#kept + 1] = object end
      end
      collectgarbage()
    end
    local set = set_of(kept)
    for position, key in ipairs(keys_of(ordered_pairs(set))) do
      assert(set[key] == position)
    end
  end)

  it("go by name if they are the libraries' own", function()
    local result = report [[
      local set = { [{}] = "d", [math.sin] = "c", [math.abs] = "b", [assert] = "a" }
      local text = ""
      for _, letter in next, set do text = text .. letter end
      return { text = text }
    ]]
    assert.equal("abcd", result.text)
  end)
end)

describe("next", function()
  local function pool_of(count)
    local pool = objects(count)
    for number = 1, count do
      table.move({ number, "k" .. number }, 1, 2, #pool + 1, pool)
    end
    return pool
  end

  it("agrees with pairs on a small table, whatever has been added and cleared", function()
    local pool, set = pool_of(10), {}
    math.randomseed(15)
    for _ = 1, 1000 do
      set[pool[math.random(#pool)]] = math.random(2) == 1 or nil
      assert.same(keys_of(ordered_pairs(set)), keys_of(ordered_next, set))
    end
  end)

  it("visits each key of a changing table once, while nested calls look and clear", function()
    local pool, set = pool_of(40), {}
    math.randomseed(16)
    for _ = 1, 400 do
      for _ = 1, math.random(0, 90) do
        set[pool[math.random(#pool)]] = math.random(4) > 1 or nil
        if math.random(9) == 1 then ordered_next(set) end
      end
      local due, share = set_of(keys_of(next, set)), math.random()
      for key in ordered_next, set do
        assert(due[key] and set[key])
        local victim = pool[math.random(#pool)]
        due[key], due[victim], set[victim] = nil, nil, nil
        if math.random() < share then set[key] = nil end
        assert((ordered_next(set) == nil) == (next(set) == nil))
        if math.random(20) == 1 then assert(#keys_of(ordered_next, set) == #keys_of(next, set)) end
      end
      assert.is_nil(next(due))
    end
  end)

  it("serves a large queue that fills as it drains, without searching it each time", function()
    local queue, taken = {}, 0
    assert.is_true(sandbox.call({ seconds = 5, memory = math.huge }, function()
      for job = 1, 60000 do
        queue["job " .. job] = true
        local oldest = ordered_next(queue)
        if job % 3 == 0 then
          queue[oldest], taken = nil, taken + 1
        end
      end
    end))
    assert.same({ 20000, 40000 }, { taken, #keys_of(ordered_next, queue) })
  end)

  it("keeps its order whether or not report has looked", function()
    local scene = folder {
      ["main.lua"] = [[return {
        setup = function(world) world.data.set = {} end,
        update = function(world)
          local set, tick = world.data.set, world:ticks()
          for i = 1, 40 do set[-40 * tick - i] = true end
          if tick == 2 then world.data.first = next(set) end
        end,
        report = function(world) return { first = next(world.data.set) } end,
      }]],
    }
    local watched, unwatched = wits.load(scene.path), wits.load(scene.path)
    for _ = 1, 4 do
      watched:step()
      watched:report()
      unwatched:step()
    end
    assert.is_number(watched.data.first)
    assert.equal(unwatched.data.first, watched.data.first)
  end)

  it("allows nested loops that clear fields", function()
    local set, visited = set_of(objects(40)), {}
    for key, position in ordered_next, set do
      visited[#visited + 1], set[key] = position, nil
      for other, later in ordered_next, set do
        if later == position + 1 then set[other] = nil end
      end
      collectgarbage "step"
    end
    assert.same({ 20, 39 }, { #visited, visited[20] })
  end)

  it("drains a large set, and tests it for emptiness, without searching it each time", function()
    local set = set_of(objects(30000))
    assert.is_true(sandbox.call({ seconds = 5, memory = math.huge }, function()
      for position = 1, 30000 do
        local key, value = ordered_next(set)
        assert(value == position and ordered_next(set) ~= nil)
        set[key] = nil
      end
    end))
    assert.is_nil(ordered_next(set))
  end)

  it("keeps no key of a weak table alive", function()
    local held = objects(50)
    local set = setmetatable(set_of(held), { __mode = "k" })
    assert.equal(#held, #keys_of(ordered_next, set))
    table.move({}, 1, 49, 2, held)
    collectgarbage()
    collectgarbage()
    assert.same(held, keys_of(ordered_next, set))
  end)
end)

it("the iterator of pairs is next for any table and key", function()
  for _, subject in ipairs { { 5, 6, 7 }, { 5, 6, z = 7 } } do
    local iterate = ordered_pairs(subject)
    assert.same({ 1, 5 }, { iterate(subject) })
    assert.same({ "q", true }, { iterate { q = true } })
    assert.same({ 2, 6 }, { iterate(subject, 1) })
    assert.same({ 2, 6 }, { iterate(subject, 1) })
    assert.same({ 1, 5 }, { iterate(subject) })
  end
end)

describe("the text of an object", function()
  it("is the same in every run, however it is asked for", function()
    local body = [[
      local a, b = {}, setmetatable({}, { __name = "Job" })
      assert(tostring(a) == ("%s"):format(a) and tostring(a) == string.format("table: %p", a))
      assert(tostring(a) ~= tostring {} and select(2, pcall(tostring, a)) == tostring(a))
      return { text = ("%d%% %s %20p %s %p %p"):format(1, b, a, print, "text", 1) }
    ]]
    assert.matches("^1%% Job: 0x%x+ +0x%x+ function: 0x%x+ 0x%x+ %(null%)$", report(body).text)
    assert.equal(report(body).text, report(body).text)
  end)

  it("does not depend on what report has shown", function()
    local scene = folder {
      ["main.lua"] = [[return {
        setup = function(world) world.data.job = {} end,
        update = function(world) world.data.text = tostring {} .. tostring(world.data.job) end,
        report = function(world) return { text = tostring(world.data.job) } end,
      }]],
    }
    local watched, unwatched = wits.load(scene.path), wits.load(scene.path)
    watched:report()
    watched:step()
    unwatched:step()
    assert.equal(unwatched.data.text, watched.data.text)
  end)
end)

it("a reload leaves keys in their order", function()
  local scene = folder {
    ["main.lua"] = [[
      local Class = {}
      function Class.greet() return "hello" end
      return {
        setup = function(world) world.data.set = { [Class] = 1, [Class.greet] = 2, [{}] = 3 } end,
        report = function(world)
          local text = Class.greet()
          for _, number in next, world.data.set do text = text .. number end
          return { text = text }
        end,
      }]],
  }
  local world = wits.load(scene.path)
  scene:edit("main.lua", "hello", "hi")
  assert(world:reload())
  assert.equal("hi123", world:report().text)
end)
