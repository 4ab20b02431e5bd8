-- Includes and requires run one way, from the commands down to the core.
local dir = require "pl.dir"
local file = require "pl.file"
local path = require "pl.path"

-- A folder or file may use itself and those in the rows above it.
local LAYERS = {
  { "core/base" },
  { "core/space" },
  { "core/nav" },
  { "core/motion" },
  { "core/brain" },
  { "core/world" },
  { "api" },
  { "lua/base" },
  { "lua" },
  { "wits" },
  { "os", "gfx", "luajit" },
  { "host" },
  { "app/cli" },
  { "app/timeline" },
  { "app/session" },
  { "app/workbench" },
  { "app/check", "app/new", "app/run", "app/sweep", "app/test" },
  { "app/explore", "app/graph", "app/replay" },
  { "app/main.c", "package" },
}

local MODULE_FILES = { "%s.lua", "%s/init.lua", "%s.c", "wits/%s.lua", "wits/%s/init.lua" }

local function layer_of(source)
  for height, row in ipairs(LAYERS) do
    for _, layer in ipairs(row) do
      if (source .. "/"):find("src/" .. layer .. "/", 1, true) == 1 then return layer, height end
    end
  end
end

--- The files of src/ that a file names. A module that has no file of its name is left out.
local function used_by(source)
  local text, names, used = file.read(source), {}, {}
  for header in text:gmatch '#include "(.-)"' do
    table.insert(names, header)
  end
  for module in text:gmatch 'require ?%(?"wits%.([%w_.]+)"' do
    for _, pattern in ipairs(MODULE_FILES) do
      table.insert(names, pattern:format((module:gsub("%.", "/"))))
    end
  end
  for _, name in ipairs(names) do
    if path.isfile("src/" .. name) then table.insert(used, "src/" .. name) end
  end
  return used
end

local function uses_that(is_wrong)
  local found = {}
  for _, source in ipairs(dir.getallfiles "src") do
    for _, used in ipairs(used_by(source)) do
      if is_wrong(source, used) then table.insert(found, source .. " uses " .. used) end
    end
  end
  return table.concat(found, "\n")
end

describe("the source", function()
  it("has no file that uses a layer above or beside its own", function()
    local function is_upward(source, used)
      local from, from_height = layer_of(source)
      local to, to_height = layer_of(used)
      assert(from and to, ("give %s a layer"):format(from and used or source))
      return from ~= to and from_height <= to_height
    end
    assert.equal("", uses_that(is_upward))
  end)

  it("keeps agents and worlds out of os/ and gfx/", function()
    local ALLOWED = { "os/", "gfx/", "core/base/", "lua/base/", "lua/sandbox/", "wits/paths.lua" }
    local function knows_too_much(source, used)
      for _, start in ipairs(ALLOWED) do
        if used:find("src/" .. start, 1, true) then return false end
      end
      return source:find "^src/os/" or source:find "^src/gfx/"
    end
    assert.equal("", uses_that(knows_too_much))
  end)
end)
