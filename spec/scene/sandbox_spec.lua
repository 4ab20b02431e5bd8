local sandbox = require "wits.sandbox"

local LIMITS = { seconds = 0.03, memory = math.huge }

local function run(text, limits)
  local globals = setmetatable({}, { __index = _G })
  for name, fn in pairs(sandbox._G) do
    globals[name] = fn
  end
  for _, name in ipairs { "table", "string", "coroutine" } do
    globals[name] = setmetatable(
      {},
      { __index = function(_, key) return sandbox[name][key] or _G[name][key] end }
    )
  end
  return sandbox.call(
    limits or { seconds = 10, memory = math.huge },
    assert(load(text, "@a.lua", "t", globals))
  )
end

describe("a runaway script", function()
  local SPIN = "function() while true do end end"
  for name, text in pairs {
    ["a bare loop"] = "while true do end",
    ["endless tail calls"] = "local function f() return f() end f()",
    ["a loop round pcall"] = "while true do pcall(SPIN) end",
    ["a pcall in tail position"] = "return pcall(SPIN)",
    ["an xpcall whose handler spins too"] = "while true do xpcall(SPIN, SPIN) end",
    ["a handler that spins after an error"] = "xpcall(error, SPIN)",
    ["a wrapped coroutine"] = "coroutine.wrap(SPIN)()",
    ["a loop round resume"] = "while true do coroutine.resume(coroutine.create(SPIN)) end",
    ["a __close"] = "local _ <close> = setmetatable({}, { __close = SPIN }); (SPIN)()",
    ["a __close in a coroutine"] = "coroutine.wrap(function() local _ <close> = "
      .. "setmetatable({}, { __close = SPIN }); (SPIN)() end)()",
    ["a coroutine being closed"] = "local c = coroutine.create(function() local _ <close> = "
      .. "setmetatable({}, { __close = SPIN }) coroutine.yield() end) "
      .. "coroutine.resume(c) coroutine.close(c)",
    ["a comparison"] = "table.sort({ 1, 2 }, SPIN)",
    ["find"] = "string.find(('a'):rep(3000), '.-.-.-b')",
    ["match"] = "string.match(('a'):rep(50), ('a?'):rep(50) .. ('a'):rep(50) .. 'b')",
    ["gmatch"] = "for _ in string.gmatch('b' .. ('a'):rep(3000), '(%w*)[a-z]*a*b') do end",
    ["gsub"] = "string.gsub(('('):rep(1e6), '%b()', '')",
  } do
    it("is stopped in " .. name, function()
      local ok, message = run(text:gsub("SPIN", SPIN), LIMITS)
      assert.is_false(ok)
      assert.matches("^a.lua:1: script ran too long", message)
      assert.same({ true, 2 }, { run "return 1 + 1" })
    end)
  end

  it("is stopped in an error's __tostring, and the error stands", function()
    local _, message = run(("error(setmetatable({}, { __tostring = %s }))"):format(SPIN), LIMITS)
    assert.equal("a.lua:1: error raised with a table value", message)
  end)

  it("is told the limit and the line", function()
    local _, message = run("local n = 0\nwhile true do n = n + 1 end", LIMITS)
    assert.matches("a.lua:2: script ran too long: over the limit of 0.03 s", message, 1, true)
  end)

  it("cannot restart its clock with calls inside the call", function()
    local function spin()
      while true do
        sandbox.call(LIMITS, os.clock)
      end
    end
    assert.is_false((sandbox.call(LIMITS, spin)))
  end)

  it("leaves no hook behind, and puts back the host's", function()
    local before = { debug.gethook() }
    local function hook() end
    debug.sethook(hook, "r")
    run("while true do end", LIMITS)
    local after = { debug.gethook() }
    debug.sethook(table.unpack(before))
    assert.same({ hook, "r", 0 }, after)
  end)

  for _, text in ipairs {
    "string.rep('x', 1e12)",
    "table.move({}, 1, 1e12, 1)",
    "table.concat({}, '', 1, 1e12)",
    "table.insert(setmetatable({}, { __len = function() return 1e12 end }), 1, 0)",
    "table.remove(setmetatable({}, { __len = function() return 1e12 end }), 1)",
  } do
    it(
      "is refused " .. text,
      function() assert.matches("^a.lua:1: .*the limit is", (select(2, run(text)))) end
    )
  end

  it(
    "repeats nothing at once",
    function() assert.same({ true, "" }, { run "return string.rep('', 1e12)" }) end
  )
end)

describe("the memory limit", function()
  local function limits()
    collectgarbage()
    return { seconds = 20, memory = collectgarbage "count" * 1024 + 8e6 }
  end

  for _, growth in ipairs { "t[#t + 1] = {}", "s = s .. s", "pcall(function() t = { t } end)" } do
    it("stops " .. growth, function()
      local _, message = run("local t, s = {}, 'x'\nwhile true do " .. growth .. " end", limits())
      assert.matches("^a.lua:2: script uses too much memory", message)
    end)
  end

  it("does not count garbage", function()
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    assert.is_true((run("for i = 1, 40 do local _ = ('x'):rep(100):rep(1e4) end", limits())))
  end)
end)

describe("a script's error", function()
  for text, expected in pairs {
    ["error 'x'"] = "a.lua:2: x",
    ["error('x', 0)"] = "a.lua:2: x",
    ["error(7)"] = "a.lua:2: 7",
    ["error()"] = "a.lua:2: error raised with a nil value",
    ["error { message = 'x' }"] = "a.lua:2: x",
    ["error(setmetatable({}, { __tostring = function() return 'x' end }))"] = "a.lua:2: x",
    ["local function f() return 1 + f() end f()"] = "a.lua:2: stack overflow",
  } do
    it(
      "has a file and line after " .. text,
      function() assert.equal(expected, (select(2, run("\n" .. text)))) end
    )
  end

  it("has a traceback of the script's frames alone", function()
    local _, _, traceback = run "local function f() error 'x' end\nf()"
    assert.equal(
      "stack traceback:\n\ta.lua:1: in function 'f'\n\ta.lua:2: in main chunk",
      traceback
    )
  end)
end)

describe("pairs", function()
  local function keys_of(subject, each)
    local keys = {}
    for key in sandbox._G.pairs(subject) do
      keys[#keys + 1] = key
      if each then each(key) end
    end
    return keys
  end

  it("visits numbers, strings, booleans, agents and then the rest", function()
    local world = require("wits").world()
    local order =
      { -1, 0.5, 1, 2, math.maxinteger - 1, math.maxinteger, 2 ^ 63, "", "B", "a", "a\0" }
    table.move({ false, true, world:spawn {}, world:spawn {}, print }, 1, 5, #order + 1, order)
    local subject = {}
    for _, key in ipairs(order) do
      subject[key] = 0
    end
    assert.same(order, keys_of(subject))
  end)

  it("sorts tables of every size", function()
    for count = 0, 70 do
      local subject, expected = {}, {}
      for index = 1, count do
        expected[index] = ("k%03d"):format(index)
        subject[expected[index]] = false
      end
      assert.same(expected, keys_of(subject))
    end
  end)

  it("passes over fields cleared during the loop", function()
    local list, record = { 1, 2, 3, 4 }, { a = 1, b = 2, c = 3 }
    assert.same(
      { 1, 3, 4 },
      keys_of(list, function(key)
        list[key], list[2] = nil, nil
      end)
    )
    assert.same(
      { "a", "c" },
      keys_of(record, function(key)
        record[key], record.b = nil, nil
      end)
    )
  end)

  it("honours __pairs", function()
    assert.same(
      { 1, 2 },
      keys_of(setmetatable({}, { __pairs = function() return ipairs { 5, 6 } end }))
    )
  end)
end)

describe("table.sort", function()
  it("keeps ties in order, at every size", function()
    for count = 0, 70 do
      local list, expected = {}, {}
      for index = 1, count do
        list[index], expected[index] = index, index
      end
      sandbox.table.sort(list, function(a, b) return a * 7 % 5 < b * 7 % 5 end)
      table.sort(expected, function(a, b) return a * 7 % 5 * 100 + a < b * 7 % 5 * 100 + b end)
      assert.same(expected, list)
    end
  end)

  it("loses nothing when a comparison fails", function()
    local list = { 3, 2, 1, "x" }
    assert.has_error(function() sandbox.table.sort(list) end)
    assert.same({ 3, 2, 1, "x" }, list)
  end)
end)

describe("a script's coroutines", function()
  it("pass values and errors as Lua's do", function()
    local _, results = run [[
      local co = coroutine.create(function(a) error(coroutine.yield(a, a + 1), 0) end)
      local first, second = { coroutine.resume(co, 1) }, { coroutine.resume(co, "oops") }
      return { first, second, { coroutine.resume(co) }, { pcall(coroutine.wrap(error), 7) },
        { coroutine.close(coroutine.create(print)) },
        { pcall(coroutine.close, coroutine.running()) } }
    ]]
    assert.same({
      { true, 1, 2 },
      { false, "oops" },
      { false, "cannot resume dead coroutine" },
      { false, 7 },
      { true },
      { false, "cannot close a running coroutine" },
    }, results)
  end)
end)

describe("a long search for a pattern", function()
  it("gives what Lua gives, even if the pattern is malformed", function()
    local pieces = {}
    local all = "a b . %a %S [ab] [^a] []] [a-c] ( ) () %1 %b() %f[a] * + - ? ^ $ % ["
    for piece in all:gmatch "%S+" do
      pieces[#pieces + 1] = piece
    end
    local limits, text, state = { seconds = 20, memory = math.huge }, "ab(a)c] aab", 1
    for _ = 1, 500 do
      local pattern = ""
      for _ = 1, 5 do
        state = state * 16807 % 2147483647
        pattern = pattern .. pieces[state % #pieces + 1]
      end
      pattern = ("z*"):rep(7) .. pattern -- so many choices that it is rehearsed
      local function outcome(gsub)
        local ok, result, count = pcall(gsub, text, pattern, "<%0>")
        return { ok, result, count }
      end
      assert.same(
        { true, outcome(string.gsub) },
        { sandbox.call(limits, outcome, sandbox.string.gsub) }
      )
    end
  end)
end)
