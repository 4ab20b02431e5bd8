-- The running Lua API, its annotations and docs/reference.md say the same.
local agree = require "spec.docs.agree"
local classes = require "spec.docs.annotations"
local core = require "wits.core"
local markdown = require "spec.docs.markdown"
local running = require "spec.docs.running"
local tablex = require "pl.tablex"
local wits = require "wits"

-- Each object, as the reference and running.lua name it, and its class.
local OBJECTS = {
  wits = "wits",
  sense = "wits.sense",
  tree = "wits.tree",
  machine = "wits.Machine",
  world = "wits.World",
  agent = "wits.Agent",
  timer = "wits.Timer",
  claim = "wits.Claim",
  link = "wits.Link",
  field = "wits.Distances",
  g = "wits.Canvas",
  map = "wits.Map",
  layer = "wits.MapLayer",
  assert = "luassert.internal",
}

-- Each table of keys as running.lua names it, its class, and its first headers in the reference.
-- With no class, it is the last parameter of the agent's method of that name.
local KEYS = {
  machine_options = { class = "wits.MachineOptions", "Option of `wits.machine`" },
  state = { class = "wits.StateSpec", "Key of a state" },
  edge = { class = "wits.EdgeSpec", "Key of an edge or rule" },
  rule = { class = "wits.RuleSpec", "Key of an edge or rule" },
  options = { class = "wits.Options", "Key of the list of options" },
  option = { class = "wits.Option", "Key of an option" },
  plan = { class = "wits.PlanSpec", "Key of a plan" },
  step = { class = "wits.StepSpec", "Key of a step" },
  scene = { class = "wits.Scene", "Key of a scene" },
  world_options = { class = "wits.WorldOptions", "Option of `wits.world`" },
  load_options = { class = "wits.LoadOptions", "Option of `wits.world`", "Option of `wits.load`" },
  terrain = { class = "wits.TerrainSettings", "Key of a terrain" },
  link_options = { class = "wits.LinkOptions", "Option of `link`" },
  path_options = {
    class = "wits.PathOptions",
    "Option of `path` and `distances`",
    "Further option of `path`",
  },
  distances_options = { class = "wits.DistancesOptions", "Option of `path` and `distances`" },
  perception = { class = "wits.PerceptionSpec", "Key of a perception" },
  memory = { class = "wits.Memory", "Field of a memory" },
  noise_options = { class = "wits.NoiseOptions", "Option of `noise`" },
  pick_options = { class = "wits.PickOptions", "Option of `wits.pick`" },
  fault = { class = "wits.Fault", "Field of a fault" },
  spawn = { class = "wits.SpawnOptions", "Option of `spawn`", "Body setting" },
  set = { class = "wits.Body", "Body setting" },
  get = { class = "wits.Body", "Body setting" },
  transition = { class = "wits.Transition", "Field of a transition" },
  seek = { "Option of `seek`, `pursue` and `go_to`" },
  pursue = { "Option of `seek`, `pursue` and `go_to`" },
  go_to = {
    class = "wits.GoOptions",
    "Option of `seek`, `pursue` and `go_to`",
    "Option of `go_to`",
  },
  follow = { "Option of `follow`" },
  flock = { "Weight of `flock`" },
  object = { class = "wits.MapObject", "Field of an object" },
  shape_style = { class = "wits.ShapeStyle", "Style of a shape" },
  text_style = { class = "wits.TextStyle", "Style of text" },
  hud_style = { class = "wits.HudStyle", "Style of text", "Further style of `g:hud`" },
}

-- Most constructors of senses and nodes take `...`, and read their parameters from these tables.
local KINDS = { sense = core.sense_kinds, tree = core.node_kinds }

local reference = markdown.read "docs/reference.md"

--- Under each object, or else the first header of their table: { parameters, returns, row, colon }.
local documented = {}
for _, rows in ipairs(reference.tables) do
  for _, row in ipairs(rows) do
    for _, span in ipairs(markdown.spans(row[1])) do
      local owner, name, parameters = span:match "^([%w_]*)%f[.:].([%w_]+)(.*)"
      if not owner then
        owner, name, parameters = rows.header[1], span:match "^([%w_]+)(.*)"
      end
      documented[owner] = documented[owner] or {}
      assert(not documented[owner][name], span .. " is in the reference twice")
      documented[owner][name] = { parameters = parameters, row = row, colon = span:find "^%w+:" }
      if rows.header[2] == "Gives" then documented[owner][name].returns = row[2] ~= "" end
    end
  end
end

--- "(a [, b])" gives "a, b?".
local function as_documented(parameters)
  local depth, names = 0, {}
  for before, name in parameters:gmatch "([^%w_.]*)([%w_.]+)" do
    depth = depth + select(2, before:gsub("%[", "")) - select(2, before:gsub("%]", ""))
    table.insert(names, depth > 0 and name .. "?" or name)
  end
  return table.concat(names, ", ")
end

local function names_of(member, is_method)
  local names = tablex.imap(function(parameter) return parameter.name end, member.parameters)
  if is_method and names[1] == "self" then table.remove(names, 1) end
  return names
end

--- Whether an overload is the same call without this parameter.
local function is_left_out(member, name)
  return tablex.find_if(member.overloads, function(overload)
    local fewer, all = names_of(overload, true), tablex.makeset(names_of(member))
    return not tablex.find(fewer, name)
      and #tablex.filter(fewer, function(n) return all[n] end) == #fewer
  end)
end

local function as_annotated(method)
  local names, trailing = names_of(method, true), true
  for position = #names, 1, -1 do
    local parameter = method.parameters[#method.parameters - #names + position]
    trailing = trailing and parameter.optional
    if trailing or is_left_out(method, parameter.name) then
      names[position] = parameter.name .. "?"
    end
  end
  return table.concat(names, ", ")
end

local function compare_function(name, member, entry, value, kind)
  assert.equal(as_annotated(member), as_documented(entry.parameters), name .. "'s parameters")
  if entry.returns ~= nil then assert.equal(member.returns, entry.returns, name .. "'s result") end
  local info = type(value) == "function" and debug.getinfo(value, "Su")
  if kind and info.nparams == 0 and info.isvararg then
    assert.equal(#names_of(member, true), #kind, name .. "'s number of parameters")
  elseif info and info.what == "Lua" then
    local names = names_of(member, true)
    local count = #names + (entry.colon and 1 or 0) - (names[#names] == "..." and 1 or 0)
    assert.equal(count, info.nparams, name .. "'s number of parameters")
  end
end

local function options_of(method)
  local names = {}
  for name in method.parameters[#method.parameters].type:gmatch "([%w_]+)%??:" do
    names[name] = {}
  end
  return names
end

local function without_negatives(assertions)
  local positive = {}
  for name, member in pairs(assertions) do
    if not name:find "^not_" then
      positive[name] = member
      assert.same(member, assertions["not_" .. name], "not_" .. name)
    end
  end
  assert.equal(2 * tablex.size(positive), tablex.size(assertions))
  return positive
end

describe("the API, its annotations and the reference agree on", function()
  for object, class in pairs(OBJECTS) do
    it("the members of " .. object, function()
      local members = object == "assert" and without_negatives(classes[class]) or classes[class]
      agree("the API", running[object], "the annotations", members)
      agree("the API", running[object], "the reference", documented[object])
      for name, member in pairs(members) do
        local entry, value = documented[object][name], running[object][name]
        local is_function = member.parameters ~= nil
        assert.equal(is_function, entry.parameters ~= "", name .. " as a function")
        assert.equal(is_function, type(value) == "function" or object == "assert", name)
        local kind = KINDS[object] and KINDS[object][name]
        if is_function then compare_function(name, member, entry, value, kind) end
      end
    end)
  end

  for subject, place in pairs(KEYS) do
    it("the keys of " .. subject, function()
      local members, entries =
        classes[place.class] or options_of(classes["wits.Agent"][subject]), {}
      for _, header in ipairs(place) do
        tablex.update(entries, documented[header])
      end
      agree("the API", running[subject], "the annotations", members)
      agree("the API", running[subject], "the reference", entries)
      for name, member in pairs(members) do
        local annotated = member.parameters and table.concat(names_of(member), ", ") or ""
        assert.equal(annotated, as_documented(entries[name].parameters), name .. "'s parameters")
      end
    end)
  end

  it("the limits that can be set", function()
    local named = {}
    for name in markdown.read("docs/limits.md").prose:gmatch "`limits%.([%w_]+)`" do
      named[name] = true
    end
    agree("the API", running.limits, "the annotations", classes["wits.Limits"])
    agree("the API", running.limits, "limits.md", named)
  end)

  it("the names of colours, and the places of the HUD", function()
    local colors = markdown.spans(reference.prose:match "or one of (`black`.-)%.")
    agree("the API", running.colors, "the reference", tablex.makeset(colors))
    local places = documented["Further style of `g:hud`"].at.row[3]:gsub('"', "")
    agree("the API", running.places, "the reference", tablex.makeset(markdown.spans(places)))
  end)

  it("the defaults of a body", function()
    local agent = wits.world():spawn()
    for name, entry in pairs(documented["Body setting"]) do
      assert.same(load("return " .. entry.row[2]:gsub("`", ""))(), agent:get(name), name)
    end
  end)
end)

it("no table of the reference, and no class of the annotations, goes unchecked", function()
  local tables, checked = tablex.copy(OBJECTS), tablex.index_map(tablex.values(OBJECTS))
  checked["wits.Limits"], checked["wits.WorldSettings"] = true, true -- a part of WorldOptions
  for _, place in pairs(KEYS) do
    for _, header in ipairs(place) do
      tables[header] = true
    end
    if place.class then checked[place.class] = true end
  end
  agree("the reference", documented, "this spec", tables)
  local with_members = tablex.map(function(members) return next(members) end, classes)
  agree("the annotations", with_members, "this spec", checked)
end)
