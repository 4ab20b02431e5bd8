-- Lua's own idioms, each run in a scene and under stock Lua.
local failure = require "spec.support.failure"
local folder = require "spec.support.folder"
local process = require "spec.support.process"
local wits = require "wits"

local IDIOMS = {
  [[getmetatable("").__mod = function(a, b) return a:format(b) end return "%d!" % 3]],
  [[getmetatable("").__call = function(s, i) return s:sub(i, i) end return ("abc")(2)]],
  [[getmetatable("").__index = function(s, i) return tonumber(i) and s:sub(i, i) or string[i] end
    return ("abc")[2] .. ("x"):upper()]],
  [[getmetatable("").__concat = function(a, b) return tostring(a) .. tostring(b) end
    return "a" .. nil, true .. "b"]],
  [[return getmetatable("").__index == string, type(getmetatable("").__add), "1" + 1]],
  [[getmetatable("").__unm = string.reverse return -"abc", (pcall(function() return "a" + 1 end))]],
  [[local old = string.lower
    string.lower = function() return "mine" end
    local got = ("A"):lower()
    string.lower = old
    return got, ("A"):lower()]],
  [[local library = string; library.reverse = nil; return ("ab").reverse]],
  [[function string.twice(s) return s .. s end return load("return ('a'):twice()")()]],
  [[return pcall(function() coroutine.wrap(function() error "x" end)() end)]],
  [[return pcall(function() local f = coroutine.wrap(function() end); f(); f() end)]],
  [[return math.randomseed(42)]],
  [[return math.randomseed(1, 2)]],
  [[return select("#", math.randomseed()), (pcall(math.randomseed, "x"))]],
  [[return math.type(math.random "0"), (pcall(math.random, 1, 2, 3))]],
  [[local ok, why = pcall(table.sort, { 3, 1, 2, 5, 4, 7, 6 }, function() return true end)
    return ok, why:match "invalid order function for sorting"]],
  [[return (pcall(table.sort, { 1, 1, 1, 1, 1, 1 }, function(a, b) return a <= b end))]],
  [[return load("return 1", "text", "b")]],
  [[return load("return 1", "text", "bt")(), load("return x", "text", "t", { x = 2 })()]],
  [[return pcall(function() load(nil) end)]],
  [[return collectgarbage "isrunning", (pcall(collectgarbage, "nonsense"))]],
  [[local first = require "fresh"; package.loaded.fresh = nil; return first == require "fresh"]],
  [[package.preload.p = function(...) return table.concat({ ... }, " ") end return (require "p")]],
  [[return debug.getinfo(0, "S").what, debug.getinfo(coroutine.running(), 1, "l").currentline]],
  [[return pcall(function() debug.getinfo() end)]],
}

local MAIN = [==[
local function run_all()
  local lines = {}
  for index, text in ipairs(require "idioms") do
    local results = table.pack(assert(load(text, "=idiom"))())
    for i = 1, results.n do results[i] = tostring(results[i]) end
    lines[index] = table.concat(results, ", ")
  end
  return table.concat(lines, "\n")
end
if arg then print(run_all()) end
return { setup = function() print(run_all()) end }
]==]

-- In a process of its own, since luassert takes any value with a __call for a function.
local function run(scene) return process.wits { "run", scene.path, "--headless", "--ticks", 1 } end

describe("a scene's Lua", function()
  it("gives what stock Lua gives", function()
    local scene = folder {
      ["main.lua"] = MAIN,
      ["fresh.lua"] = "return {}",
      ["idioms.lua"] = "return { [==[" .. table.concat(IDIOMS, "]==], [==[") .. "]==] }",
    }
    local stock = process.run { "env", "-C", scene.path, "LUA_PATH=?.lua", "lua5.4", "main.lua" }
    assert.matches("3!", stock.out)
    assert.equal(stock.out, run(scene).out:sub(1, #stock.out))
  end)

  it("changes the strings of no other scene, nor the host's", function()
    local function scene_with(edit)
      local main = edit
        .. [[ local function try(s)
          return s:upper() .. select(2, pcall(function() return s * 2 end))
        end
        return { report = function() return { try "a" } end }]]
      return wits.load(folder { ["main.lua"] = main }.path)
    end
    local changed = scene_with [[string.upper = string.lower; getmetatable("").__mul = string.rep]]
    assert.same({ "aaa" }, changed:report())
    assert.matches("^Amain.lua:2: attempt to mul", scene_with(""):report()[1])
    assert.same({ "A", 4 }, { ("a"):upper(), "2" * 2 })
    assert.has_error(function() return "a" * 2 end)
  end)

  it("does not pass a string off as a callback by making strings callable", function()
    local main = [[getmetatable("").__call = string.rep
      require("wits").machine("m"):state("a", { enter = "greet" })]]
    assert.matches("must be a function", run(folder { ["main.lua"] = main }).err)
  end)

  it("draws again from the seeds that math.randomseed gave", function()
    local main = [[
      local a, b = math.randomseed(7, 9)
      local first = math.random(0)
      math.randomseed(a, b)
      local again = math.random(0)
      math.randomseed(7, 8)
      assert(first == again and first ~= math.random(0))
      return {}]]
    assert.has_no_error(function() wits.load(folder { ["main.lua"] = main }.path) end)
  end)
end)

describe("a stray character in a script", function()
  for text, expected in pairs {
    ["local\u{A0}x = 1"] = "a no-break space (U+00A0)",
    ["local x = '\u{A9}\u{4E2D}' ..\u{A0}'b' -- \u{B5}"] = "a no-break space (U+00A0)",
    ["local t = { x\u{3000}= 1 }"] = "an ideographic space (U+3000)",
    ["print(\u{201C}hello\u{201D})"] = "'\u{201C}' (U+201C)",
    ["print(1\u{FF0C}2)"] = "'\u{FF0C}' (U+FF0C)",
    ["x = 1\u{202E}"] = "an invisible character (U+202E)",
  } do
    it("is named: " .. expected, function()
      local scene = folder { ["main.lua"] = "-- caf\u{E9}\n" .. text .. "\nreturn { '\u{FC}' }" }
      local message = "main.lua:2: " .. expected .. " cannot stand outside a string or comment"
      assert.equal(message, failure(wits.load, scene.path))
    end)
  end
end)
